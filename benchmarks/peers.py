"""sqlmetrics beside the in-memory libraries."""

import numpy as np
import polars as pl
import polars_ds as pds
from generated import Data, generate
from measure import OURS, header, race, row, shown, verdict
from rapidstats import metrics as rs
from sklearn import metrics as sk

import sqlmetrics as sm

PEERS = ["rapidstats", "polars-ds", "Polars", "scikit-learn"]
IS_POSITIVE, FLAGGED = pl.col("y") == 1, pl.col("s") >= 0.5


def counts(d: Data) -> dict:
    def scikit_learn():
        flagged = d["s"] >= 0.5
        tp = sk.confusion_matrix(d["y"], flagged)[1, 1]
        return tp, sk.precision_recall_fscore_support(d["y"], flagged, average="binary")[2]

    def rapidstats():
        matrix = rs.confusion_matrix(d.frame["y"], d.frame["s"] >= 0.5)
        return matrix.tp, matrix.fbeta

    def polars_ds():
        found = d.frame.select(pds.query_confusion_matrix("y", "s", 0.5, all_metrics=True)).item()
        return found["tp"], found["f1"]

    return {
        OURS: lambda: d.p.metrics()[["tp", "f1"]].to_numpy()[0],
        "rapidstats": rapidstats,
        "polars-ds": polars_ds,
        "scikit-learn": scikit_learn,
    }


def each_group(d: Data, metric) -> list:
    return [metric(part["y"], part["s"]) for part in d.frame.sort("g").partition_by("g")]


def grouped_counts(d: Data) -> dict:
    tp = (IS_POSITIVE & FLAGGED).sum()
    f1 = 2 * tp / (IS_POSITIVE.sum() + FLAGGED.sum())
    return {
        OURS: lambda: d.p.metrics(by="g")["f1"],
        "Polars": lambda: d.frame.group_by("g").agg(n=pl.len(), f1=f1).sort("g")["f1"],
        "scikit-learn": lambda: each_group(d, lambda y, s: sk.f1_score(y, s >= 0.5)),
    }


def grid(d: Data) -> dict:
    def polars():
        band = (pl.col("s") * 100).floor().cast(pl.Int32).alias("band")
        bands = d.frame.group_by(band).agg(pl.len(), pl.col("y").sum())
        return bands.sort("band", descending=True)["y"].cum_sum()

    return {OURS: lambda: d.p.sweep(101)["tp"][1:], "Polars": polars}


def auc(d: Data) -> dict:
    return {
        OURS: lambda: d.p.metrics("roc_auc")["roc_auc"][0],
        "rapidstats": lambda: rs.roc_auc(d.frame["y"], d.frame["s"]),
        "polars-ds": lambda: d.frame.select(pds.query_roc_auc("y", "s")).item(),
        "scikit-learn": lambda: sk.roc_auc_score(d["y"], d["s"]),
    }


def average_precision(d: Data) -> dict:
    return {
        OURS: lambda: d.p.metrics("average_precision")["average_precision"][0],
        "rapidstats": lambda: rs.average_precision(d.frame["y"], d.frame["s"]),
        "scikit-learn": lambda: sk.average_precision_score(d["y"], d["s"]),
    }


def grouped_auc(d: Data) -> dict:
    value = pds.query_roc_auc("y", "s").alias("auc")
    return {
        OURS: lambda: d.p.metrics("roc_auc", by="g")["roc_auc"],
        "polars-ds": lambda: d.frame.group_by("g").agg(value).sort("g")["auc"],
        "scikit-learn": lambda: each_group(d, sk.roc_auc_score),
    }


def exact_sweep(d: Data) -> dict:
    def rapidstats():
        names = ["tp", "fp", "fn", "tn"]
        long = rs.confusion_matrix_at_thresholds(d.frame["y"], d.frame["s"], metrics=names)
        return long.filter(pl.col("metric") == "tp")["value"].sum()

    return {
        OURS: lambda: d.p.sweep()["tp"].sum(),
        "rapidstats": rapidstats,
        "scikit-learn": lambda: np.sum(sk.confusion_matrix_at_thresholds(d["y"], d["s"])[3]),
    }


def ten_classes(d: Data) -> dict:
    y = d["g"] % 10
    guess = np.where(d["s"] < 0.7, y, (y + d["g"] // 10) % 10)
    d.con.from_arrow(pl.DataFrame({"y": y, "guess": guess}).to_arrow()).create("classified")
    p = sm.Predictions("classified", label="y", prediction="guess", multiclass=True, con=d.con)

    def scikit_learn():
        report = sk.classification_report(y, guess, output_dict=True)
        return [report[str(label)]["f1-score"] for label in range(10)]

    return {OURS: lambda: p.per_class()["f1"], "scikit-learn": scikit_learn}


# Title, scores, the calls, the peer to beat (None: the fastest), and by how much.
WORKLOADS = [
    ("Counts, precision, recall, F1", "uniform", counts, None, 1.5),
    ("The same by 1,000 groups", "uniform", grouped_counts, "Polars", 1),
    ("Sweep over 101 thresholds", "uniform", grid, "Polars", 1),
    ("Exact ROC AUC", "uniform", auc, None, 2),
    ("Exact average precision", "uniform", average_precision, None, 2),
    ("ROC AUC by 1,000 groups", "uniform", grouped_auc, None, 1.5),
    ("Exact sweep into a DataFrame", "uniform", exact_sweep, "scikit-learn", 2),
    ("Report on 10 classes", "uniform", ten_classes, "scikit-learn", 20),
    ("Exact ROC AUC, piled-up scores", "piled up", auc, None, 2),
    ("Exact ROC AUC, 4 decimals", "4 decimals", auc, None, 2),
]


def run(rows: int) -> None:
    header("workload", OURS, *PEERS, "aim, times as fast", "times as fast", "against scikit-learn")
    data, loaded = None, None
    for title, scores, calls, rival, target in WORKLOADS:
        if scores != loaded:
            data, loaded = generate(rows, scores), scores
        results = race(calls(data))
        speedups = {n: r.seconds / results[OURS].seconds for n, r in results.items() if n != OURS}
        row(
            title,
            *(shown(results.get(name)) for name in [OURS, *PEERS]),
            f"{target} x {rival or 'fastest'}",
            verdict(speedups[rival] if rival else min(speedups.values()), at_least=target),
            f"{speedups['scikit-learn']:.1f}" if "scikit-learn" in speedups else "",
        )
