"""How long a new process spends on making the SQL of its first call."""

import gc
import subprocess
import sys
import time

from measure import header, row, verdict

CALLS = {
    "`metrics()`": lambda p: p.metrics(),
    "`sweep(101)`": lambda p: p.sweep(101),
    "`top(1000)`": lambda p: p.top(1000),
    "ROC AUC": lambda p: p.metrics("roc_auc"),
    "`best_threshold()`": lambda p: p.best_threshold(),
}


def seconds_on_sql(title: str, *, collects: bool) -> float:
    import duckdb

    import sqlmetrics as sm
    from sqlmetrics._run import session

    spent, compile_statement = [], session.statement

    def timed(*arguments):
        start = time.perf_counter()
        statement = compile_statement(*arguments)
        spent.append(time.perf_counter() - start)
        return statement

    session.statement = timed
    con = duckdb.connect()
    # Enough rows for the plans of a large table.
    con.execute("CREATE TABLE t AS SELECT (i % 20 = 0)::INT y, i / 2e5 s FROM range(200000) r(i)")
    if collects:
        gc.collect()  # else the imports' objects make a full pass fall due at any moment
    CALLS[title](sm.Predictions("t", label="y", score="s", con=con))
    return sum(spent)


def run(rows: int) -> None:
    header("first call, seconds on SQL", "after `gc.collect()` (at most 0.2)", "without it")
    for title in CALLS:
        commands = ([sys.executable, __file__, title, way] for way in ("collected", "as it is"))
        alone, raw = (min(float(subprocess.check_output(c)) for _ in range(3)) for c in commands)
        row(title, verdict(alone, at_most=0.2), f"{raw:.2f}")


if __name__ == "__main__":
    print(seconds_on_sql(sys.argv[1], collects=sys.argv[2] == "collected"))
