"""Ranked lists, against scikit-learn's NDCG and against every order of the ties."""

from itertools import permutations, product

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm
from tests.support.influence import Z
from tests.support.oracle import assert_rows, grouped

AT_DEPTH = ["precision_at_3", "recall_at_3", "hit_rate_at_2", "ndcg_at_3", "precision_at_20"]
EVERY = [*AT_DEPTH, "ndcg", "map", "mrr"]


def results(seed):
    rng = np.random.default_rng(seed)
    query = rng.integers(0, 14, 80)
    y = rng.choice([0, 0, 0, 1, 3], 80) * (query != 5)
    s = [None if rng.random() < 0.08 else score for score in (rng.random(80) + y / 9).round(1)]
    own = {"w": 1 + query % 3 / 2, "g": query % 2}
    return {"q": [f"q{i:02}" for i in query], "id": range(80), "y": y, "s": s} | own


def of_list(y, s):
    """Items whose score is NaN are in no list."""
    listed, relevant = ~np.isnan(s), (y > 0).sum()
    if not relevant:
        return dict.fromkeys(EVERY)
    ties = [y[s == level] for level in np.unique(s[listed])[::-1]]
    orders = [np.concatenate([[], *order]) for order in product(*map(permutations, ties))]
    worst = np.concatenate([[], *map(np.sort, ties)]) > 0

    def hits(k):
        return np.mean([(order[:k] > 0).sum() for order in orders])

    def dcg(grades, k):
        return grades[:k] @ (1 / np.log2(np.arange(len(grades[:k])) + 2))

    found = {"precision_at_3": hits(3) / 3, "precision_at_20": hits(20) / 20}
    found |= {"recall_at_3": hits(3) / relevant, "hit_rate_at_2": float(worst[:2].any())}
    for name, k in (("ndcg_at_3", 3), ("ndcg", 99)):
        found[name] = np.mean([dcg(order, k) for order in orders]) / dcg(np.sort(y)[::-1], k)
        if listed.all() and len(y) > 1:
            assert found[name] == pytest.approx(sk.ndcg_score([y], [s], k=k))
    found["map"] = worst.any() and sk.average_precision_score(y[listed] > 0, s[listed])
    found["map"] *= worst.sum() / relevant
    return found | {"mrr": 1 / (worst.argmax() + 1) if worst.any() else 0.0}


def each_query(table, by=()):
    for rows in grouped(table, [*by, "q"], needs=("y",)):
        yield rows, of_list(rows["y"], rows["s"])


def means(lists, names, weight=None):
    judged = [(rows[weight][0] if weight else 1, f) for rows, f in lists if f["map"] is not None]
    row = {"n_queries": len(lists), "n_without_relevant": len(lists) - len(judged)}
    weights = [w for w, _ in judged]
    return row | {n: np.average([f[n] for _, f in judged], weights=weights) for n in names}


@pytest.mark.parametrize("names", [EVERY, AT_DEPTH[:4]], ids=["whole", "short"])
def test_each_query_agrees_with_brute_force(on, seed, names):
    table = results(seed)
    expected = [{"q": rows.key[0]} | {n: f[n] for n in names} for rows, f in each_query(table)]
    assert_rows(on(table).ranking("q", names, per_query=True), expected)


def test_lists_without_ties_agree_with_trec_eval(on, seed):
    trec = pytest.importorskip("pytrec_eval")
    table = results(seed)
    table["s"] = [None if s is None else s + i / 1e4 for i, s in enumerate(table["s"])]
    judged, run = {}, {}
    for query, item, grade, score in zip(*(table[n] for n in ("q", "id", "y", "s")), strict=True):
        judged.setdefault(query, {})[str(item)] = int(grade)
        run.setdefault(query, {}).update({} if score is None else {str(item): score})
    measures = ["P_3", "recall_3", "success_2", "ndcg_cut_3", "P_20", "ndcg", "map", "recip_rank"]
    theirs = trec.RelevanceEvaluator(judged, measures).evaluate(run)
    # It gives 0 where nothing is relevant, and we give no figure.
    expected = [
        {"q": query}
        | {
            name: theirs[query][measure] if any(grades.values()) else None
            for name, measure in zip(EVERY, measures, strict=True)
        }
        for query, grades in sorted(judged.items())
    ]
    assert_rows(on(table).ranking("q", EVERY, per_query=True), expected)


def test_means_have_groups_weights_and_intervals(on):
    table = results(0)
    lists = list(each_query(table, ["g"]))
    expected = [means([one for one in lists if one[0].key[0] == g], EVERY, "w") for g in (0, 1)]
    assert_rows(on(table, weight="w").ranking("q", EVERY, by="g"), expected)
    values = [f["map"] for _, f in lists if f["map"] is not None]
    low = np.mean(values) - Z * np.std(values, ddof=1) / np.sqrt(len(values))
    assert_rows(on(table).ranking("q", "map", ci=0.95), [{"map_low": low}])
    found = on(table).check({"metric": "map", "query": "q", "at_least": 0.1, "ci": 0.95})
    assert_rows(found, [{"passed": True, "observed": low, "n": len(values)}])


@pytest.mark.parametrize("where", [None, "1 = 1"])
def test_judgements_in_a_second_table_count_what_was_never_scored(on, site, where):
    table = results(1)
    table["s"] = [None if q == "q03" else s for q, s in zip(table["q"], table["s"], strict=True)]

    def part(names, is_kept):
        return {n: [v for i, v in enumerate(table[n]) if is_kept(i)] for n in names}

    run = part(["q", "id", "s"], lambda i: table["s"][i] is not None)
    judged = site.load(part(["q", "id", "y"], lambda i: table["y"][i] > 0 or i % 2))
    lists = [
        (r, f)
        for r, f in each_query(table)
        if r.key[0] in run["q"] or (f["map"] == 0 and not where)
    ]
    p = on(run, labels=judged, on=["q", "id"], where=where)
    assert_rows(p.ranking("q", EVERY), [means(lists, EVERY)])
    assert p.warnings == []


@pytest.mark.parametrize(
    ("changes", "arguments", "message"),
    [
        ({"id": [7, 7]}, {"item": "id"}, r"listed twice for one query: \(1, 7\)"),
        ({"y": [1, -1]}, {}, "grade of 0 or more, but 'y' holds '-1'"),
        ({"w": [1, 2]}, {"weight": "w"}, "A query has one weight"),
    ],
)
def test_bad_lists_are_errors(on, changes, arguments, message):
    with pytest.raises(sm.Error, match=message):
        on({"q": [1, 1], "y": [1, 0], "s": [0.9, 0.1]} | changes, **arguments).call("ranking", "q")


def test_a_named_label_is_the_relevant_one(on):
    p = on(
        {"q": [1, 1, None], "y": ["skip", "click", "click"], "s": [0.9, 0.1, 0.5]}, positive="click"
    )
    assert_rows(p.ranking("q", "mrr"), [{"n_queries": 1, "mrr": 0.5}])
    assert p.warned("1 of 3 rows skipped")


def test_a_group_among_the_keys_has_its_own_judgements(on, site):
    run = {"m": ["us", "us", "de", "de"], "q": [7] * 4, "d": [1, 2] * 2, "s": [0.9, 0.1, 0.1, 0.9]}
    judged = site.load({"m": ["us", "de", "de"], "q": [7] * 3, "d": [1, 2, 3], "y": [1] * 3})
    p = on(run, labels=judged, on=["m", "q", "d"])
    for per_query in (False, True):
        found = p.ranking("q", "recall_at_2", by="m", per_query=per_query)
        assert_rows(found, {"m": ["de", "us"], "recall_at_2": [0.5, 1]})
    (p := p.replace(where="m = 'us'")).call("ranking", "q")
    assert p.warned("not narrowed by 'm'")
    assert_rows(p.ranking(["m", "q"], "recall_at_2"), {"recall_at_2": [1]})
    assert not p.warnings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"item": "d", "on": "k"}, "Add 'd' to on="),
        ({"on": ["k", "d"], "positive": "hit"}, "more than two classes"),
    ],
)
def test_judgements_that_would_be_miscounted_are_errors(on, site, arguments, message):
    judged = {"k": [1] * 3, "d": [1, 2, 9], "y": ["hit", "miss", "Hit"]}
    judged = judged if "positive" in arguments else {"k": [1], "y": [1]}
    p = on({"k": [1, 1], "d": [1, 2], "s": [0.9, 0.1]}, labels=site.load(judged), **arguments)
    with pytest.raises(sm.Error, match=message):
        p.call("ranking", "k")


def test_keys_that_never_match_draw_a_warning(on, site):
    keys = {"q": list(range(20))}
    judged = site.load(keys | {"d": ["a"] * 20, "y": [1] * 20})
    p = on(keys | {"d": ["b"] * 20, "s": [0.1] * 20}, labels=judged, on=["q", "d"])
    p.call("ranking", "q")
    assert p.warned("No row has a label")
    (p := p.replace(missing_label="negative")).call("metrics")
    assert p.warned("No row has a label")


def test_rows_without_a_query_are_skipped_whatever_their_weights(on):
    rows = {"q": [1, 1, None, None], "y": [1, 0, 0, 1], "s": [0.9, 0.1] * 2, "w": [1, 1, 2, 3]}
    p = on(rows, weight="w")
    assert_rows(p.ranking("q", "precision_at_1"), [{"n_queries": 1, "precision_at_1": 1}])
    assert p.warned("2 of 4 rows skipped for a missing query")


@pytest.mark.only("duckdb", "postgres", "clickhouse")
def test_nan_is_no_query(on):
    p = on({"q": [1.0, 1.0, np.nan, np.nan], "y": [1, 0, 0, 1], "s": [0.9, 0.1] * 2})
    assert_rows(p.call("ranking", "q", "mrr"), [{"n_queries": 1, "mrr": 1}])
    assert p.warned("2 of 4 rows skipped")


def test_nan_is_no_query_in_parquet_or_among_judgements(tmp_path):
    rows = {"q": [1.0, 1.0, np.nan, np.nan], "d": [1, 2] * 2, "s": [0.9, 0.1] * 2}
    pq.write_table(pa.table(rows | {"y": [1, 0, 0, 1]}), path := tmp_path / "lists.parquet")
    for more in ({}, {"labels": path, "on": ["q", "d"]}):
        with pytest.warns(sm.DataWarning, match="2 of 4 rows skipped"):
            found = sm.Predictions(path, label="y", score="s", **more).ranking("q", "mrr")
        assert_rows(found, [{"n_queries": 1, "mrr": 1}])
