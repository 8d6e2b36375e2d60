"""Ten times the rows, from Parquet, with DuckDB held to 1 GB. NumPy checks the answers."""

import tempfile
from pathlib import Path

import duckdb
import numpy as np
from generated import generate
from measure import header, once, row, shown, verdict

import sqlmetrics as sm

QUESTIONS = {
    "Metrics": lambda p: p.metrics(),
    "Sweep over 101 thresholds": lambda p: p.sweep(101),
    "`best_threshold()`": lambda p: p.best_threshold(),
    "`top(1000)`": lambda p: p.top(1000),
    "ROC AUC, `exact=False`": lambda p: p.metrics("roc_auc", exact=False),
    "Exact sweep thinned to 200 rows": lambda p: p.sweep(max_points=200),
    "Exact ROC AUC": lambda p: p.metrics("roc_auc"),
}

SPILLING = ("Exact sweep thinned to 200 rows", "Exact ROC AUC")


def write(rows: int, path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Returns the sorted scores of the positives and of the negatives."""
    d = generate(rows)
    d.con.execute(f"COPY scored TO '{path}'")
    d.con.close()
    return np.sort(d["s"][d["y"] == 1]), np.sort(d["s"][d["y"] == 0])


def verify(frame, positives: np.ndarray, negatives: np.ndarray) -> None:
    thresholds = frame.get("threshold", [0.5])
    for column, scores in [("tp", positives), ("fp", negatives)]:
        np.testing.assert_array_equal(frame[column], len(scores) - scores.searchsorted(thresholds))
    if "roc_auc" in frame:
        wins = sum(negatives.searchsorted(positives, side).sum() for side in ("left", "right")) / 2
        low, high = (frame.get(f"roc_auc_{end}", frame["roc_auc"])[0] for end in ("min", "max"))
        assert low - 1e-12 <= wins / len(positives) / len(negatives) <= high + 1e-12
    if "feasible" in frame:
        tp, fp = (len(scores) - scores.searchsorted(positives) for scores in (positives, negatives))
        np.testing.assert_allclose(frame["f1"], np.max(2 * tp / (tp + fp + len(positives))), 1e-12)


def measure(rows: int, folder: Path) -> list:
    path, spill = folder / f"{rows}.parquet", folder / "spill"
    truth = write(rows, path)
    results = []
    for title, ask in QUESTIONS.items():
        # Without a folder to spill to, a question that outgrows the memory fails.
        limits = {"memory_limit": "1GB", "temp_directory": str(spill) if title in SPILLING else ""}
        with duckdb.connect(config=limits) as con:
            con.execute("SET enable_progress_bar = false")
            p = sm.Predictions(path, label="y", score="s", con=con)
            ask(p.replace(where="false"))  # loads the templates
            results.append(once(lambda ask=ask, p=p: ask(p)))
        verify(results[-1].answer, *truth)
        assert not list(spill.glob("*"))
    return results


def run(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = measure(rows, Path(folder)), measure(10 * rows, Path(folder))
    header("question", f"{rows:,} rows", f"{10 * rows:,} rows", "at most", "ratio")
    for title, a, b in zip(QUESTIONS, small, large, strict=True):
        limit = 20 if title in SPILLING else 13
        row(title, shown(a), shown(b), limit, verdict(b.seconds / a.seconds, at_most=limit))
