"""One table, saved in many ways, gives one answer."""

import csv
import gzip
import io
import json
import random
import re
import sys
from datetime import datetime, timedelta

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

import sqlmetrics as sm
from tests.support import oracle
from tests.support.oracle import assert_rows, grouped
from tests.support.shared import shared_file

LABELS = [
    ("0", "1"),
    ("0.0", "1.0"),
    ("false", "TRUE"),
    ("f", "t"),
    ("No", "yes"),
    ("-1", "+1"),
    ("ham", "Spam"),
]
DATES = [
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M:%SZ",
    "%d.%m.%Y %H:%M",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y/%m/%d",
]


def table(rng, size=40):
    return {
        "y": [None if i == 7 else rng.randint(0, 1) for i in range(size)],
        "p": [rng.randint(0, 1) for _ in range(size)],
        "s": [None if i == 9 else rng.randint(0, 100) / 100 for i in range(size)],
        "w": [rng.randint(1, 9_000_000) + 0.25 for _ in range(size)],
        "g": [rng.choice(["NA", "007", "Côte, d'Or", 'a "b"']) for _ in range(size)],
        "t": [datetime(2024, 1, 1, 9) + timedelta(days=i) for i in range(size)],
    }


def saved_carelessly(data, rng, path):
    delimiter = rng.choice(",;\t|")
    marks = str.maketrans(".,", ",.") if rng.random() < 0.5 else {}
    labels, date, percent = rng.choice(LABELS), rng.choice(DATES), rng.random() < 0.3
    missing = rng.choice(["", "NA", "N/A", "NaN", "NULL", "None", "#N/A"])

    def careless(text):
        return rng.choice([text, text.upper(), f"{text.lower()} "])

    def label(value):
        return missing if value is None else careless(labels[value])

    rows = [[careless(name) for name in data]]
    for y, p, s, w, g, t in zip(*data.values(), strict=True):
        score = missing if s is None else (f"{s:.0%}" if percent else repr(s).translate(marks))
        rows.append([label(y), label(p), score, f"{w:,}".translate(marks), g, t.strftime(date)])
    if rng.random() < 0.3:
        rows = [[str(number or ""), *row] for number, row in enumerate(rows)]
    if rng.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    for filler in ([], [""] * len(rows[0])):
        if rng.random() < 0.3:
            rows.insert(rng.randint(1, len(rows)), filler)
    text = io.StringIO()
    end = rng.choice(["\n", "\r\n", "\r"])
    text.write(
        rng.choice(["", "", f"sep={delimiter}{end}", f"Export, March{end}{end}", f"# note{end}"])
    )
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(rows)
    content = text.getvalue().encode(
        rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
    )
    path.write_bytes(gzip.compress(content) if rng.random() < 0.2 else content)
    return {"positive": "spam"} if "ham" in labels else {}


def check(source, data, **arguments):
    p = sm.Predictions(source, label="y", score="s", prediction="p", weight="w", **arguments)
    with pytest.warns(sm.DataWarning) as caught:
        frame = p.metrics("brier", by=["g", sm.period("t", "month")])
    *others, last = (str(w.message) for w in caught if w.category is sm.DataWarning)
    assert "2 of 40 rows skipped" in last
    assert all(re.search("Windows-1252|holds 'None'", message) for message in others)
    months = data | {"t": [datetime(t.year, t.month, 1) for t in data["t"]]}
    expected = [
        {"g": rows.key[0], "t": rows.key[1], "n": len(rows), "n_skipped": rows.skipped}
        | oracle.counts(rows.y, rows["p"], rows.w)
        | {"brier": oracle.probability_metrics(rows.y, rows["s"], rows.w)["brier"]}
        for rows in grouped(months, ["g", "t"], weight="w")
    ]
    assert_rows(frame, expected)


@pytest.mark.parametrize("number", range(60))
@pytest.mark.slow
def test_random_combinations_of_forms_give_one_answer(number, tmp_path):
    rng = random.Random(number)
    data = table(rng)
    check(tmp_path / "t.csv", data, **saved_carelessly(data, rng, tmp_path / "t.csv"))


@pytest.mark.parametrize(
    "form", ["json", "jsonl", "jsonl.gz", "xlsx", "parquet", "folder", "stdin"]
)
def test_other_formats(form, tmp_path, monkeypatch):
    data = table(random.Random(0))
    frame, path = pd.DataFrame(data), tmp_path / f"scores [1].{form}"
    if form == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(["Notes"])
        sheet = book.create_sheet("Data")
        for row in [["A title"], [], list(data), *zip(*data.values(), strict=True)]:
            sheet.append(row)
        book.save(path)
    elif form == "parquet":
        frame.rename(columns={"s": " S "}).to_parquet(path)
    elif form == "folder":
        data["g"] = [g if g == "007" else "NA" for g in data["g"]]
        frame.assign(g=data["g"]).to_parquet(path, partition_cols=["g"])
        (path / "_SUCCESS").touch()
    elif form == "stdin":
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(frame.to_csv().encode())))
        path = "-"
    else:
        frame.to_json(path, orient="records", lines=form != "json", date_format="iso")
    check(path, data)


@pytest.mark.parametrize("form", ["object", "nullable", "arrow", "categorical"])
def test_kinds_of_pandas_columns(form):
    data = table(random.Random(0))
    frame = pd.DataFrame(data, dtype=object).assign(t=[t.strftime("%d/%m/%Y") for t in data["t"]])
    if form == "categorical":
        frame = frame.astype(dict.fromkeys("ypgs", "category"))
    elif form != "object":
        frame = frame.infer_objects().convert_dtypes(
            dtype_backend="pyarrow" if form == "arrow" else "numpy_nullable"
        )
    check(frame, data)


@pytest.mark.parametrize("dtype", [None, "string[python]", "string[pyarrow]"])
def test_a_missing_value_in_a_text_column_stays_missing(dtype):
    texts = pd.DataFrame({"y": ["no", "yes", None], "g": ["a", None, "a"]}, dtype=dtype)
    p = sm.Predictions(texts.assign(s=[0.2, 0.7, 0.1]), label="y", score="s")
    with pytest.warns(sm.DataWarning):
        found = p.metrics(by="g")
    assert found["g"].isna().tolist() == [False, True]
    assert found[["tn", "tp", "n_skipped"]].to_numpy().tolist() == [[1, 0, 1], [0, 1, 0]]


@pytest.mark.filterwarnings("ignore::sqlmetrics.DataWarning")
def test_the_value_beneath_a_missing_float_is_not_read():
    frame = pd.DataFrame({"y": [1, 1], "s": pd.array([0.9, 0.1], "Float64")})
    frame.loc[1, "s"] = pd.NA
    assert sm.Predictions(frame, label="y", score="s").metrics()["n_skipped"][0] == 1


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (pd.Timestamp("2024-03-31 00:30", tz="Asia/Tokyo"), object),
        (pd.Timestamp("2024-03-31 00:30", tz="Asia/Tokyo"), "category"),
        (pd.Timedelta(days=1), "timedelta64[s]"),
    ],
)
def test_a_group_of_times_keeps_its_value(value, dtype):
    frame = pd.DataFrame({"y": [1], "s": [0.9], "g": pd.Series([value], dtype=dtype)})
    assert sm.Predictions(frame, label="y", score="s").metrics(by="g")["g"][0] == value


def test_an_object_column_is_not_typed_from_a_sample():
    scores = np.array([0] * 5000, dtype=object)
    scores[1234] = 0.4
    frame = pd.DataFrame({"y": [1] * 5000, "s": scores})
    assert sm.Predictions(frame, label="y", score="s").metrics(threshold=0.3)["tp"][0] == 1


def test_late_rows_revise_every_guess_and_spare_a_transaction(tmp_path):
    path = tmp_path / "t.csv"
    late = "1.0,0.4,007,2.5,é\r\n,,,,\nyes,NA,7,1,x\n".encode("cp1252")
    path.write_bytes(b"y,s,g,k,note\n" + b"0,0,7,1,x\n" * 40_000 + late)
    con = duckdb.connect()
    con.execute("BEGIN; CREATE TABLE unsaved AS SELECT 1")
    with pytest.warns(sm.DataWarning, match="1 of 40,002|Windows-1252"):
        frame = sm.Predictions(
            path, label="y", score="s", where="k < 2.6 AND note <> ''", con=con
        ).metrics(by="g", threshold=0.3)
    assert_rows(frame, {"g": ["007", "7"], "tp": [1, 0], "tn": [0, 40_000]})
    assert con.sql("FROM unsaved").fetchall() == [(1,)]


def test_a_percentage_is_the_same_double_as_its_decimal(tmp_path):
    (tmp_path / "t.csv").write_text("y,s\n1,0.07%\n1,57.9 %\n")
    assert_rows(
        sm.Predictions(tmp_path / "t.csv", label="y", score="s").sweep(),
        {"threshold": [0.579, 0.0007]},
    )


def test_many_classes_keep_their_case_and_a_named_class_is_never_missing(tmp_path):
    (tmp_path / "t.csv").write_text("y,p\na,A\nt,t\nNone,None\n")
    p = sm.Predictions(
        tmp_path / "t.csv", label="y", prediction="p", classes=["a", "A", "t", "None"]
    )
    assert_rows(p.metrics("accuracy"), [{"n": 3, "accuracy": 2 / 3}])
    with pytest.warns(sm.DataWarning, match="'A', 'a'"):
        p.replace(
            source=sm.file(tmp_path / "t.csv", missing=[]), classes=None, multiclass=True
        ).metrics()


@pytest.mark.parametrize(
    "name",
    "clean.csv excel_europe.csv unicode_text.txt title_and_gaps.csv typed_by_hand.csv percent.csv from_r.csv workbook.xlsx".split(),
)
def test_the_reference_files(cli, name):
    line = [
        "metrics",
        shared_file(f"files/{name}"),
        "--label=label",
        "--score=score",
        "--metrics=roc_auc",
        "--format=json",
    ]
    result = cli(*line)
    assert_rows(
        pd.DataFrame(json.loads(result.out)),
        [{"tp": 3, "fp": 1, "fn": 1, "tn": 5, "roc_auc": 0.875}],
    )
    assert bool(result.err) == (name in ("from_r.csv", "excel_europe.csv"))
    groups = pd.DataFrame(json.loads(cli(*line, "--by=region").out))
    assert_rows(groups, {"region": ["Côte", "DE", "NA"], "n": [2, 5, 3]})
