"""Sorting only the top of each ranked list gives what sorting all of it gives."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm
from sqlmetrics._curves import planning
from sqlmetrics._engines.duckdb_version import DUCKDB
from tests.conformance.test_ranked_lists import AT_DEPTH, each_query, means, results
from tests.support.influence import Z
from tests.support.oracle import assert_rows

pytestmark = [
    pytest.mark.only("duckdb"),
    pytest.mark.skipif(DUCKDB < (1, 1), reason="DuckDB 1.0 cannot keep the n highest scores"),
]
SHALLOW = AT_DEPTH[:4]


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr(planning, "wants_shortlist", lambda *_: True)


def test_each_query_agrees_with_brute_force(on, always, seed):
    table = results(seed)
    expected = [{n: found[n] for n in SHALLOW} for _, found in each_query(table)]
    assert_rows(on(table).call("ranking", "q", SHALLOW, per_query=True), expected)


def test_means_keep_their_weights_groups_and_intervals(on, always):
    table = results(0)
    lists = list(each_query(table, ["g"]))
    expected = [means([one for one in lists if one[0].key[0] == g], SHALLOW, "w") for g in (0, 1)]
    assert_rows(on(table, weight="w").call("ranking", "q", SHALLOW, by="g"), expected)
    values = [found["ndcg_at_3"] for _, found in lists if found["ndcg_at_3"] is not None]
    low = np.mean(values) - Z * np.std(values, ddof=1) / np.sqrt(len(values))
    found = on(table, cluster="q").call("ranking", "q", "ndcg_at_3", ci=0.95)
    assert_rows(found, [{"ndcg_at_3_low": low}])


def test_rows_below_the_cut_are_still_vetted(on, always):
    table = {"q": [1] * 3, "y": [1, 0, 0], "s": [0.9, 0.5, 0.1], "w": [1, 1, 2]}
    with pytest.raises(sm.Error, match="A query has one weight"):
        on(table, weight="w").call("ranking", "q", "ndcg_at_1")


@pytest.mark.parametrize(("length", "is_short"), [(100, True), (10, False)])
def test_only_long_lists_are_cut(monkeypatch, length, is_short):
    chosen, wants = [], planning.wants_shortlist
    monkeypatch.setattr(
        planning, "wants_shortlist", lambda *given: chosen.append(wants(*given)) or chosen[-1]
    )
    rng, shape = np.random.default_rng(0), (planning.FEW_ROWS // length, length)
    y = rng.choice([0] * 8 + [1, 3], shape)
    s = (rng.random(shape) + y / 9).round(2)
    rows = pd.DataFrame({"q": np.arange(y.size) // length, "y": y.ravel(), "s": s.ravel()})
    found = sm.Predictions(rows, label="y", score="s").ranking("q", "ndcg_at_5")
    judged = y.any(axis=1)
    assert_rows(found, [{"ndcg_at_5": sk.ndcg_score(y[judged], s[judged], k=5)}])
    assert chosen == [is_short]
