"""The flags and spec keys of several models, tags, ranked lists and abstentions."""

import json

import pytest

import sqlmetrics as sm

ROWS = "doc,topic,y,s,y2,s2\n1,a,1,0.9,0,0.2\n1,b,0,0.6,1,0.7\n2,a,0,0.2,1,0.1\n2,b,1,0.4,1,0.8\n"


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS)
    return tmp_path / "rows.csv"


@pytest.mark.parametrize(
    ("line", "column", "expected"),
    [
        ("leaderboard --label y2 --models s,s2 --metrics auc", "model", ["s2", "s"]),
        ("disparities --score s --column doc --reference 2", "difference", [1.0, 0.0]),
        ("gains --label y --score s --bins 2", "positives", [1.0, 1.0]),
        ("ranking --label y2 --score s --query doc --metrics mrr --per-query", "mrr", [0.5, 1.0]),
        ("per-class --label y --score s --item doc --tag topic", "recall", [1.0, 0.0]),
        ("metrics --tag-labels a=y,b=y2 --class-scores a=s,b=s2", "subset_accuracy", [0.25]),
        ("metrics --label y --score s --abstain 0.3,0.7 --metrics coverage", "coverage", [0.5]),
        ("calibration --label y --score s --bins 0.3,0.7 --ci 0.9", "n", [1, 2, 1]),
    ],
)
def test_each_is_a_command(cli, rows, line, column, expected):
    command, *flags = line.split()
    result = cli(command, rows, *flags, "--format=json")
    assert [row[column] for row in json.loads(result.out)] == expected
    assert cli(command, rows, *flags).status == 0


@pytest.mark.parametrize("half", [".5", "0.5", "0.50"])
def test_an_abstention_is_a_number_however_it_is_written(cli, tmp_path, half):
    (path := tmp_path / "rows.csv").write_text("y,p\n1,1\n0,0\n1,0.5\n0,1\n")
    flags = ["--label=y", "--prediction=p", "--metrics=coverage", "--format=json"]
    assert json.loads(cli("metrics", path, *flags, "--abstain", half).out)[0]["coverage"] == 0.75


def test_a_spec_describes_checks_and_exports_them(cli, rows, tmp_path):
    (spec := tmp_path / "m.yml").write_text("""
version: 1
models:
  tags: {source: rows.csv, label: y, score: s, item: doc, tag: topic, checks: [{metric: f1_micro, at_least: 0.5}]}
  wide: {source: rows.csv, label: {a: y, b: y2}, score: {a: s, b: s2}}
  search: {source: rows.csv, label: y, score: s, checks: [{metric: mrr, query: doc, at_least: 1}]}
  careful: {source: rows.csv, label: y, score: s, abstain: [0.3, 0.7], cluster: doc}
""")
    result = cli("check", spec, "--format=json")
    assert (result.status, result.out.count('"passed": true')) == (0, 2)
    assert sm.load(spec)["careful"].metrics("coverage")["coverage"][0] == 0.5
    assert cli("export", spec, "--dialect=duckdb", "--to=views", "-o", tmp_path / "v").status == 0
    names = {path.stem.partition("_")[2] for path in (tmp_path / "v").rglob("*.sql")}
    assert names == {
        "tags_metrics",
        "tags_checks",
        "wide_metrics",
        "search_checks",
        "careful_metrics",
    }
