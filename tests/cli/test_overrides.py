"""Flags beside a spec, and tables that SQL text could not tell apart."""

import json
import re
from pathlib import Path

import pytest
import yaml

import sqlmetrics as sm

MODEL = {"source": "t.csv", "label": "y", "score": "s", "threshold": 0.5}
DRIFT = {"checks": [{"metric": "psi", "at_most": 9, "reference": "a"}]}


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("y,s,s2,p,t\n1,0.9,0.6,0,2024-01-31 20:00\n1,0.6,0.1,0,2024-01-01\n")

    def write(**models):
        models = {name: MODEL | changes for name, changes in models.items()}
        Path("m.yml").write_text(yaml.safe_dump({"version": 1, "models": models}))
        return "m.yml"

    return write


def found(done, column):
    assert not done.err
    return [row[column] for row in json.loads(done.out)]


@pytest.mark.parametrize(
    ("flags", "recalls"),
    [
        ([], [1, 0.5]),
        (["--threshold=0.7"], [0.5, 0]),
        (["--threshold=0.6", "--strict"], [0.5, 0]),
        (["new.csv"], [0, 0]),
    ],
)
def test_flags_apply_to_each_model_of_a_leaderboard(cli, spec, flags, recalls):
    Path("new.csv").write_text("y,s,s2\n1,0.1,0.1\n")
    line = ["--spec", spec(a={}, b={"score": "s2"}), "--models=a,b", "--metrics=recall"]
    assert found(cli("leaderboard", *flags, *line, "--format=json"), "value") == recalls


def test_a_prediction_sets_the_spec_s_threshold_aside(cli, spec):
    line = ["metrics", "--spec", spec(a={}), "--prediction=p", "--format=json"]
    assert found(cli(*line), "recall") == [0]
    assert found(cli(*line, "--threshold=0.7"), "recall") == [0.5]


def test_a_new_score_beside_the_spec_s_prediction_draws_a_warning(cli, spec):
    line = ["metrics", "--spec", spec(a={"prediction": "p", "threshold": None}), "--format=json"]
    assert "the spec's prediction 'p'" in cli(*line, "--score=s2").err
    assert found(cli(*line, "--score=s2", "--threshold=0.5"), "recall") == [0.5]
    assert found(cli(*line, "--score=s"), "recall") == [0]


@pytest.mark.parametrize("command", ["rollup", "metrics"])
def test_a_timezone_without_a_period_in_a_flag_draws_a_warning(cli, spec, command):
    line = [command, "--spec", spec(a={"time": "t"}), "--timezone=Asia/Tokyo", "--format=json"]
    assert "--timezone has no effect" in cli(*line).err
    assert not cli(*line, "--by=day=t:day").err


def test_and_where_narrows_the_reference_of_a_check(cli, spec):
    line = ["check", spec(a={}, b=DRIFT), "--and-where=s > 0.7", "--format=json"]
    assert found(cli(*line), "observed") == [0]


def test_a_period_in_another_zone_than_the_spec_s_draws_a_warning(cli, spec):
    path = spec(a={"time": {"column": "t", "timezone": "Asia/Tokyo"}})
    line = ["metrics", "--spec", path, "--by=t:month", "--format=json"]
    assert "--timezone Asia/Tokyo" in cli(*line).err
    assert found(cli(*line, "--timezone=Asia/Tokyo"), "n") == [1, 1]


@pytest.mark.parametrize(
    ("a", "b", "flags", "words"),
    [
        (
            {"source": "t", "con": "a.db"},
            {"source": "t", "con": "b.db"},
            [],
            "different connections",
        ),
        ({"source": "old/t.csv"}, {"source": "new/t.csv"}, [], "both be the table 't'"),
        ({"source": "old.t"}, {"source": "new.t"}, ["--ref=t"], "become ref('t')"),
    ],
)
def test_an_export_warns_where_two_tables_become_one(cli, spec, a, b, flags, words):
    line = ["export", spec(a=a, b=b), "--to=dbt", "--dialect=postgres", "--out=out"]
    assert words in cli(*line, *flags).err
    if flags:
        assert words not in cli(*line, "--ref=new.t").err


def test_generated_sql_warns_of_one_name_on_two_connections():
    p = sm.Predictions("t", label="y", score="s", con="a.duckdb")
    with pytest.warns(sm.DataWarning, match="different connections"):
        p.sql().drift(p.replace(con="b.duckdb"))
    assert p.sql().drift(p.replace(con="b.duckdb", source="other"))


def test_the_place_of_the_positive_class_in_a_list_is_part_of_a_rollup_s_definition(cli, spec):
    ids = set()
    for classes in (["a", "b", "c"], ["b", "a", "c"]):
        model = {"source": "t", "time": "t", "positive": "a", "types": {"s": "DOUBLE[]"}}
        cli(
            "export",
            spec(m=model | {"classes": classes}),
            "--to=dbt",
            "--dialect=duckdb",
            "--out=o",
        )
        text = Path("o/models/sqlmetrics/m_rollup.sql").read_text()
        ids.add(re.search(r"int != (\d+)", text)[1])
    assert len(ids) == 2


@pytest.mark.usefixtures("spec")
def test_init_takes_neither_a_prediction_for_the_label_nor_the_other_class_s_score(cli):
    Path("t.csv").write_text("prediction_label,true_label,prob_0,prob_1\n1,1,0.1,0.9\n")
    (model,) = yaml.safe_load(cli("init", "t.csv", "-o", "-").out)["models"].values()
    assert (model["label"], model["score"]) == ("true_label", "prob_1")
