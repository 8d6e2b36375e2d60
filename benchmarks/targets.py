"""The questions that count in blocks, beside their fastest peers, on three shapes of scores."""

from math import inf

import ordinary
import polars as pl
from generated import Data, generate
from measure import OURS, header, race, row, verdict
from rapidstats import metrics as rs

SHAPES = ["logistic", "piled up", "far outliers"]


def best_f1(d: Data):
    found = rs.confusion_matrix_at_thresholds(d.frame["y"], d.frame["s"], metrics=["fbeta"])
    return found["value"].fill_nan(0).max()


def bounded_auc(d: Data):
    found = d.p.metrics("roc_auc", exact=False).iloc[0]
    assert found["roc_auc_max"] - found["roc_auc_min"] < 0.002
    return found["roc_auc"]


def contests(d: Data) -> list[tuple]:
    """A title, our call, the peer's name and call, the most that our share of its time may be,
    and how closely the answers agree (None where they are different things)."""
    table, p = d.frame.to_pandas(), d.p
    # Calibration needs probabilities.
    is_raw = d["s"].min() < 0
    money = p.replace(values={"tp": "amount", "fp": -5})

    def best():
        return p.best_threshold()["f1"]

    def pandas(function):
        return lambda: function(table, None, [])

    return [
        ("`best_threshold()`", best, "rapidstats", lambda: best_f1(d), 1 / 3, 1e-9),
        (
            "The same with weights",
            p.replace(weight="w").best_threshold,
            "ours without",
            best,
            2,
            None,
        ),
        (
            "The same for `value`",
            lambda: money.best_threshold("value"),
            "ours for F1",
            best,
            2,
            None,
        ),
        ("`ks`", lambda: p.metrics("ks"), "rapidstats' best F1", lambda: best_f1(d), 1 / 3, None),
        (
            "`top(1000)`",
            lambda: p.top(1000)["tp"],
            "Polars' `top_k`",
            lambda: d.frame.select("y", "s").top_k(1000, by="s").select(pl.col("y").sum()).item(),
            1,
            1e-9,
        ),
        (
            "Quantile calibration",
            None if is_raw else lambda: p.calibration(strategy="quantile")["positive_rate"],
            "scikit-learn",
            pandas(ordinary.quantile_calibration),
            1 / 1.5,
            1e-9,
        ),
        (
            "`compare` on ROC AUC",
            lambda: p.compare("s2", "roc_auc")["difference"],
            "DeLong with SciPy",
            pandas(ordinary.delong),
            1 / 2.5,
            1e-9,
        ),
        (
            "ROC AUC, `exact=False`",
            lambda: bounded_auc(d),
            "rapidstats, exact",
            lambda: rs.roc_auc(d.frame["y"], d.frame["s"]),
            1 / 6,
            1e-3,
        ),
        ("`errors()`", lambda: p.errors()["s"], "pandas", pandas(ordinary.errors), 2, 1e-9),
    ]


def run(rows: int) -> None:
    lines: dict[tuple, list[str]] = {}
    for shape in SHAPES:
        for title, ours, peer, theirs, most, tolerance in contests(
            generate(rows, shape, wide=True)
        ):
            cells = lines.setdefault((title, peer, f"{most:.2f}"), [])
            if not ours:
                cells += ["", ""]
                continue
            # These are close races. A first run also pays for memory that was never touched.
            turns = 3 if "compare" in title else 21
            results = race(
                {OURS: ours, peer: theirs}, tolerance=tolerance, once_above=inf, turns=turns
            )
            a, b = (result.seconds for result in results.values())
            cells += [f"{a * 1e3:,.0f} / {b * 1e3:,.0f}", verdict(a / b, at_most=most)]
    shapes = (f"{shape}: {cell}" for shape in SHAPES for cell in ("ms", "ratio"))
    header("question", "against", "at most", *shapes)
    for start, cells in lines.items():
        row(*start, *cells)
