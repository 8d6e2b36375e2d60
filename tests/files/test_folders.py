"""Several files as one table: partitions, files that differ, and what is left out."""

from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import sqlmetrics as sm
from tests.support.oracle import assert_rows

ROWS = {"y": [1, 0], "s": [0.9, 0.1]}
each_format = pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])


def save(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        pd.DataFrame(ROWS | columns).to_csv(path, index=False)
    elif path.suffix == ".jsonl":
        pd.DataFrame(ROWS | columns).to_json(path, orient="records", lines=True)
    else:
        parquet.write_table(pa.table(ROWS | columns), path)
    return path


def counted(source, by=None, **options):
    return sm.Predictions(source, label="y", score="s", **options).metrics("recall", by=by)


@each_format
@pytest.mark.parametrize(
    ("folders", "values"),
    [
        (["1"], [1]),
        (["10", "9"], [9, 10]),
        (["007", "7"], ["007", "7"]),
        (["New%20York", "__HIVE_DEFAULT_PARTITION__"], ["New York", None]),
    ],
)
def test_folders_are_columns(tmp_path, ending, folders, values):
    for folder in folders:
        save(tmp_path / f"_g={folder}" / f"part.{ending}")
    assert_rows(counted(tmp_path, "_g"), {"_g": values, "n": [2] * len(values)})


@each_format
@pytest.mark.parametrize("outer", ["", "run=3"])
def test_a_folder_does_not_replace_a_stored_column(tmp_path, ending, outer):
    path = save(tmp_path / outer / "split=test" / f"part.{ending}", Split=["test", "train"])
    for source in (path, tmp_path):
        assert_rows(counted(source, where="split = 'test'"), {"n": [1]})
    if outer:
        assert_rows(counted(tmp_path, "run"), {"run": [3], "n": [2]})


def test_a_json_file_without_rows_lacks_no_column(tmp_path):
    save(tmp_path / "a.jsonl")
    (tmp_path / "b.json").write_text("[]")
    assert_rows(counted(tmp_path), {"n": [2]})


def test_a_recoded_json_file_keeps_its_partition(tmp_path):
    path = save(tmp_path / "g=a" / "part.jsonl")
    path.write_text(path.read_text(), encoding="utf-16")
    assert_rows(counted(tmp_path, "g"), {"g": ["a"], "n": [2]})


@each_format
@pytest.mark.parametrize("where", ["version = '1.10'", "VERSION IN ('1.10')", "'1.1' <> version"])
def test_a_number_in_quotes_is_matched_as_text(tmp_path, ending, where):
    save(tmp_path / "version=1.1" / f"part.{ending}", s=[0.1, 0.9])
    save(tmp_path / "version=1.10" / f"part.{ending}")
    assert_rows(counted(tmp_path, where=where), {"n": [2], "recall": [1]})
    assert_rows(counted(tmp_path, where="version > 1"), {"n": [4]})


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_a_column_that_one_file_lacks_draws_a_warning_if_it_is_used(tmp_path, ending):
    save(tmp_path / f"old.{ending}")
    save(tmp_path / f"new.{ending}", split=["test", "train"])
    for use in ({"where": "split <> 'train'"}, {"by": "split"}):
        with pytest.warns(sm.DataWarning, match=f"old.{ending}' has no column 'split'"):
            counted(tmp_path, **use)
    assert_rows(counted(tmp_path), {"n": [4]})
    assert_rows(counted(tmp_path, where="COALESCE(split, '') <> 'train'"), {"n": [3]})


@pytest.mark.parametrize(
    ("first", "second", "is_lossy"),
    [
        (pa.array([1, 2]), pa.array([1, 2], pa.float32()), True),
        ([date(2024, 1, 1)] * 2, [datetime(2024, 1, 1, 12)] * 2, True),
        (*(pa.array([Decimal(1)] * 2, pa.decimal128(38, n)) for n in (2, 18)), True),
        (*(pa.array([Decimal(1)] * 2, pa.decimal128(20, n)) for n in (2, 18)), False),
        ([1, 2], [1.0, 2.5], False),
    ],
)
def test_types_that_merge_with_loss_draw_a_warning(tmp_path, recwarn, first, second, is_lossy):
    save(tmp_path / "a.parquet", g=first)
    save(tmp_path / "b.parquet", g=second)
    counted(tmp_path, "g")
    assert any("Merging these types" in str(w.message) for w in recwarn) == is_lossy


@pytest.mark.parametrize("name", ["000000_0", "b.parq", "b.parquet.gzip", "link"])
def test_what_a_folder_leaves_out_draws_a_warning(tmp_path, name):
    folder = save(tmp_path / "scored" / "a.parquet").parent
    save(folder / "_temporary" / "a.parquet")
    (folder / "_SUCCESS").touch()
    if name == "link":
        (folder / name).symlink_to(save(tmp_path / "other" / "b.parquet").parent)
    else:
        save(folder / name)
    with pytest.warns(sm.DataWarning, match=f"Left out.*'{name}'"):
        assert_rows(counted(folder), {"n": [2]})
    assert_rows(counted(folder / "**" / "*"), {"n": [4]})


def test_notes_and_a_link_within_a_folder_draw_no_warning(tmp_path):
    (tmp_path / "latest").symlink_to(save(tmp_path / "2024" / "a.parquet").parent)
    (tmp_path / "README.md").write_text("Scores")
    assert_rows(counted(tmp_path), {"n": [2]})


def test_a_folder_without_data_says_so(tmp_path):
    with pytest.raises(sm.Error, match="has no file that ends in"):
        counted(tmp_path)


@pytest.mark.parametrize("pattern", ["", "*/*.parquet"])
def test_a_delta_table_draws_a_warning(tmp_path, pattern):
    save(tmp_path / "g=a" / "part.parquet")
    (tmp_path / "_delta_log").mkdir()
    with pytest.warns(sm.DataWarning, match="is a Delta table"):
        counted(tmp_path / pattern)


def test_a_group_that_one_file_writes_as_a_float_draws_a_warning(tmp_path):
    save(tmp_path / "a.csv", g=[1, 1])
    save(tmp_path / "b.csv", g=[1, None])
    with pytest.warns(sm.DataWarning, match="'1', '1.0' of 'g' look alike"):
        counted(tmp_path, "g")


def test_a_reader_that_was_used_up_draws_a_warning():
    reader = pa.table(ROWS).to_reader()
    assert_rows(counted(reader), {"n": [2]})
    with pytest.warns(sm.DataWarning, match="only once"):
        sm.Predictions(reader, label="y", score="s")
