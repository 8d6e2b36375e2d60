"""A leaderboard, clusters, ranked lists and tags, each beside its yardstick."""

import numpy as np
import polars as pl
from generated import generate
from measure import OURS, header, race, row, verdict
from sklearn import metrics as sk

import sqlmetrics as sm


def against(title: str, ours, yardstick: str, theirs, at_most: float, tolerance=1e-9) -> None:
    # These are close races, and a first run also pays for memory that the process never touched.
    results = race({OURS: ours, "that": theirs}, tolerance=tolerance, once_above=np.inf)
    a, b = (result.seconds for result in results.values())
    row(
        title,
        f"{a * 1e3:,.0f}",
        yardstick,
        f"{b * 1e3:,.0f}",
        f"{at_most:.2f}",
        verdict(a / b, at_most=at_most),
    )


def run(rows: int) -> None:
    header("question", "ms", "against", "ms", "at most", "ratio")
    d, rng = generate(rows, "logistic"), np.random.default_rng(1)
    y, s, place = d["y"], d["s"], np.arange(rows)
    models = {f"s{i}": 1 / (1 + np.exp(-rng.normal(2 * y - 3, 1.2))) for i in range(5)}
    more = {
        "customer": rng.integers(0, rows // 100, rows),
        "item": place // 100,
        "tag": place % 100,
    }
    d.con.from_arrow(pl.DataFrame({"y": y, "s": s} | models | more).to_arrow()).create("wide")
    p = sm.Predictions("wide", label="y", score="s", con=d.con)
    against(
        "`leaderboard` of five models",
        lambda: p.leaderboard(list(models)),
        "five calls of `metrics`",
        lambda: [p.replace(score=name).metrics() for name in models],
        1,
        None,
    )
    against(
        "ROC AUC with an interval, 100 rows in a cluster",
        lambda: p.replace(cluster="customer").metrics("auc", ci=0.95)["auc"],
        "scikit-learn's ROC AUC",
        lambda: sk.roc_auc_score(y, s),
        1,
    )
    labels, scores = y.reshape(-1, 100), s.reshape(-1, 100)
    judged = labels.any(axis=1)
    against(
        "NDCG at 10 of lists of 100",
        lambda: p.ranking("item", "ndcg_at_10")["ndcg_at_10"],
        "scikit-learn",
        lambda: sk.ndcg_score(labels[judged], scores[judged], k=10),
        1 / 3,
    )
    against(
        "Macro F1 of 100 tags, in long form",
        lambda: p.replace(item="item", tag="tag").metrics("f1_macro")["f1_macro"],
        "scikit-learn",
        lambda: sk.f1_score(labels, scores >= 0.5, average="macro"),
        2,
    )
