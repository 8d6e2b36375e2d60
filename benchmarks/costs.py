"""What one question costs against another."""

import tempfile
from pathlib import Path

from generated import generate
from measure import header, race, row, verdict
from sklearn import metrics as sk

import sqlmetrics as sm


def against(title: str, call, yardstick: str, other, at_most: float) -> None:
    ours, theirs = race({"this": call, "that": other}, tolerance=None).values()
    times = (f"{result.seconds * 1e3:,.1f}" for result in (ours, theirs))
    row(
        title,
        next(times),
        yardstick,
        next(times),
        at_most,
        verdict(ours.seconds / theirs.seconds, at_most=at_most),
    )


def run(rows: int) -> None:
    header("question", "ms", "against", "ms", "at most", "ratio")
    d = generate(rows, wide=True)
    p = d.p
    ranking = ["roc_auc", "average_precision", "gini", "ks"]

    def auc():
        return p.metrics("roc_auc")

    against("101 thresholds", lambda: p.sweep(101), "one threshold", p.metrics, 5)
    against(
        "Four ranking metrics",
        lambda: p.metrics(ranking),
        "average precision",
        lambda: p.metrics("ap"),
        1.3,
    )
    against("Four ranking metrics", lambda: p.metrics(ranking), "ROC AUC", auc, 2)
    against("`best_threshold`", p.best_threshold, "ROC AUC", auc, 3)
    against("DeLong interval", lambda: p.metrics("roc_auc", ci=0.95), "ROC AUC", auc, 3)
    week, reference = sm.period("t", "week"), p.replace(where="t < '2025-04-01'")
    for title, call in {
        "`drift` by week, against the first quarter": lambda: p.drift(reference, by=week),
        "`estimate` by week": lambda: p.estimate(by=week),
        "The same with that reference": lambda: p.estimate(reference=reference, by=week),
    }.items():
        against(title, call, "`metrics` by week", lambda: p.metrics(by=week), 6)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scored.csv"
        d.con.execute(f"COPY (SELECT y, s, g FROM scored) TO '{path}'")
        typed = f"""SELECT count_if(y = 1 AND s >= 0.5), count_if(s >= 0.5), count_if(y = 1)
            FROM read_csv('{path}', header = true, columns = {{y: 'INT', s: 'DOUBLE', g: 'INT'}})"""
        against(
            "Metrics of a CSV file",
            p.replace(source=path).metrics,
            "DuckDB's typed read",
            lambda: d.con.sql(typed).fetchall(),
            1.5,
        )
        report = Path(folder) / "report.html"
        against(
            "The report",
            lambda: p.report(report),
            "scikit-learn's ROC AUC and average precision",
            lambda: (sk.roc_auc_score(d["y"], d["s"]), sk.average_precision_score(d["y"], d["s"])),
            1,
        )
        size = report.stat().st_size / 1e6
        row("The report's size", f"{size:.2f} MB", "2 MB", "", 1, verdict(size / 2, at_most=1))
    small = generate(1_000)
    sql = small.p.sql("duckdb").metrics()
    against(
        "`metrics()` on 1,000 rows",
        small.p.metrics,
        "its bare SQL",
        lambda: small.con.sql(sql).df(),
        3,
    )
