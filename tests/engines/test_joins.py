"""No join compares each pair of groups, or each pair of rows."""

import json
import re

import pytest

import sqlmetrics as sm
from tests.support.plans import nodes, postgres_plan
from tests.support.tables import random_table

JOINING = {
    "interval": lambda sql, p: sql.metrics("average_precision", ci=0.9, by="g"),
    "each class": lambda sql, p: sql.per_class("roc_auc", by="g"),
    "paired": lambda sql, p: sql.compare("s2", "average_precision", by="g"),
    "estimate": lambda sql, p: sql.estimate(reference=p.replace(where="id < 50"), by="g"),
}
pytestmark = pytest.mark.parametrize("question", JOINING)


def text(site, question, *, is_typed):
    p = sm.Predictions(site.load(random_table(0)), label="y", score="s", con=site.con)
    p = p.typed() if is_typed else p
    return JOINING[question](p.sql(site.dialect), p)


@pytest.mark.only("postgres")
@pytest.mark.parametrize("is_typed", [False, True])
def test_postgres_can_hash_the_groups(site, question, is_typed):
    sql = text(site, question, is_typed=is_typed)
    joins = [n for n in postgres_plan(site, sql, "enable_nestloop = off") if "Join Type" in n]
    assert any(
        re.search(r"ARRAY|COALESCE", j.get("Hash Cond", j.get("Merge Cond", ""))) for j in joins
    )
    assert not any(re.search(r"ARRAY|DISTINCT|''::text", j.get("Join Filter", "")) for j in joins)


@pytest.mark.only("trino")
def test_trino_hashes_typed_groups(site, question):
    sql = text(site, question, is_typed=True)
    plan = json.loads(site.by_hand(f"EXPLAIN (TYPE LOGICAL, FORMAT JSON) {sql}").iloc[0, 0])
    joins = [
        n["descriptor"] for n in nodes(plan, "children") if n["name"] in ("LeftJoin", "InnerJoin")
    ]
    assert joins
    assert all(join["criteria"] and "filter" not in join for join in joins)


@pytest.mark.only("sqlite")
def test_sqlite_looks_rows_up_in_an_index(site, question):
    plan = site.execute(f"EXPLAIN QUERY PLAN {text(site, question, is_typed=False)}")
    steps = [
        step
        for *_, step in plan
        if re.search(r"^S\w+ (this_curve|other_curve|subset|edges|theirs)\b", step)
    ]
    assert steps
    assert all(step.startswith("SEARCH") for step in steps)


@pytest.mark.only("mysql")
def test_mysql_indexes_a_group_of_text(site, question):
    ((plan,),) = site.execute(f"EXPLAIN FORMAT=TREE {text(site, question, is_typed=True)}")
    lookups = re.findall(r"lookup on \w+ using <auto_key\d+> \((.*?)\)", plan)
    assert lookups
    assert all(re.search(r"\b(g|group_1|reference_1) ?=", keys) for keys in lookups)
