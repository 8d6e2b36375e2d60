"""How the time of a call grows with the size of the request, on small tables."""

import gc
import io
import tempfile
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from measure import header, row, verdict

import sqlmetrics as sm
from sqlmetrics._cli.main import run as command

_rng = np.random.default_rng(0)


def stored(frame: pd.DataFrame, **parts) -> sm.Predictions:
    con = duckdb.connect()
    con.from_df(frame).create("scored")
    return sm.Predictions("scored", con=con, label="y", **parts)


def scored(rows: int = 1_000, **more) -> sm.Predictions:
    columns = {"y": _rng.integers(2, size=rows), "s": _rng.random(rows), **more}
    return stored(pd.DataFrame(columns), score="s")


def class_scores(size: int, rows: int = 10_000) -> sm.Predictions:
    frame = pd.DataFrame(_rng.dirichlet(np.ones(size), rows)).add_prefix("p")
    frame = pd.concat([frame, pd.Series(np.arange(rows) % size, name="y")], axis=1)
    return stored(frame, score={i: f"p{i}" for i in range(size)})


def guesses(size: int, *, listed: bool = True) -> sm.Predictions:
    names = np.array([f"c{i}" for i in range(size)])
    frame = pd.DataFrame({"y": np.tile(names, 3), "guess": _rng.choice(names, 3 * size)})
    return stored(frame, prediction="guess", multiclass=True, classes=names if listed else None)


def categories(size: int) -> dict[str, np.ndarray]:
    return {f"c{i}": _rng.choice(["a", "b", "c"], 1_000) for i in range(size)}


def asks(describe, method: str, *arguments, **options):
    def case(size: int):
        p = describe(size)
        return lambda: getattr(p, method)(*arguments, **options)

    return case


def of_size(method: str, argument):
    return lambda size: asks(lambda _: scored(), method, argument(size))(size)


def refused_confusion(size: int):
    p = guesses(size, listed=False)

    def call() -> None:
        with suppress(sm.Error):
            p.confusion()

    return call


def group_thresholds(size: int):
    groups = [f"shop {i}" for i in range(size)]
    p = scored(3 * size, g=groups * 3)
    tuned = pd.DataFrame({"g": groups, "threshold": _rng.random(size)})
    return lambda: p.metrics(threshold=tuned)


def grouped(size: int):
    p = scored(**(columns := categories(size)))
    return lambda: p.metrics(by=list(columns))


def sliced(size: int):
    p = scored(**(columns := categories(size)))
    return lambda: p.slices(list(columns))


def in_folder(files: dict[str, str], work):
    def call() -> None:
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            work(Path(folder))

    return call


def init(size: int):
    columns = {"label": _rng.integers(2, size=1_000), "score": _rng.random(1_000)}
    text = pd.DataFrame(columns | categories(size)).to_csv(index=False)

    def draft(folder: Path) -> None:
        with redirect_stdout(io.StringIO()):
            command(["init", str(folder / "wide.csv"), "--out", "-"])

    return in_folder({"wide.csv": text}, draft)


def merges(depth: int):
    model = "{source: scored.csv, label: y, score: s}"
    for level in range(depth):
        model = f"{{<<: [&m{level} {model}{f', *m{level}' * 8}]}}"
    text = f"version: 1\nmodels:\n  merged: {model}\n"
    return in_folder({"spec.yml": text}, lambda at: sm.load(at / "spec.yml"))


def greatest(size: int) -> list[sm.Metric]:
    return [sm.Metric("most", f"GREATEST({', '.join(f'tp / (fp + {i})' for i in range(size))})")]


def checks(size: int) -> list[dict]:
    return [{"metric": "recall", "at_least": 0.5, "threshold": i / size} for i in range(size)]


def few_rows(size: int) -> sm.Predictions:
    return class_scores(size, 1_000)


CASES = {
    "Top-5 accuracy, classes": (asks(class_scores, "metrics", "top_5_accuracy"), 500),
    "A score for each class": (asks(class_scores, "metrics"), 500),
    "Log loss, classes": (asks(class_scores, "metrics", "log_loss"), 500),
    "Baselines, classes": (asks(class_scores, "baselines", ["accuracy", "log_loss"]), 500),
    "`roc_auc_ovr`, classes": (asks(few_rows, "metrics", "roc_auc_ovr"), 250),
    "`roc_auc_ovo`, classes": (asks(few_rows, "metrics", "roc_auc_ovo"), 250),
    "`classes=` with predictions": (asks(guesses, "metrics"), 10_000),
    "`per_class`, listed classes": (asks(guesses, "per_class"), 10_000),
    "`confusion` refused, classes": (refused_confusion, 10_000),
    "Thresholds by group, groups": (group_thresholds, 50_000),
    "Listed thresholds": (of_size("sweep", lambda size: np.linspace(0, 1, size)), 1_000),
    "Metrics": (of_size("metrics", lambda size: [f"f{i + 2}" for i in range(size)]), 200),
    "Columns in `by`": (grouped, 50),
    "Columns in `slices`": (sliced, 50),
    "`init`, columns": (init, 200),
    "Arguments of `GREATEST`": (of_size("metrics", greatest), 50),
    "Nested YAML merges": (merges, 40),
    "Checks with their own thresholds": (of_size("check", checks), 200),
}


def cpu_seconds(call) -> float:
    """Of one call, since a second would find its statement in the cache."""
    gc.collect()  # or a short call may pay for the garbage of those before it
    start = time.process_time()
    call()
    return time.process_time() - start


def run(rows: int) -> None:
    scored().metrics()  # loads the templates
    merges(1)()  # and what reads a spec
    header("case", "size", "CPU ms", "at twice the size", "ratio, at most 3")
    for title, (case, size) in CASES.items():
        small, large = (cpu_seconds(case(n)) for n in (size, 2 * size))
        times = (f"{seconds * 1e3:,.0f}" for seconds in (small, large))
        row(title, f"{size:,}", *times, verdict(large / small, at_most=3))
