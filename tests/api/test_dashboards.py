"""Open parameters and filters, filled in as each tool documents, and then run."""

import re
from datetime import date
from types import SimpleNamespace

import jinja2.sandbox
import pytest

import sqlmetrics as sm
from tests.support import oracle
from tests.support.oracle import assert_rows, grouped
from tests.support.tables import Typed, random_table

pytestmark = pytest.mark.only("duckdb", "postgres", "sqlite")
HOSTILE = "x') OR 1=1 --"


def quoted(value):
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


def in_superset(sql, filters=(), span=(None, None), **url):
    environment = jinja2.sandbox.SandboxedEnvironment(undefined=jinja2.DebugUndefined)
    environment.filters["where_in"] = lambda values: f"({', '.join(map(quoted, values))})"
    return environment.from_string(sql).render(
        get_filters=lambda name, **_: [{"op": op, "val": v} for n, op, v in filters if n == name],
        filter_values=lambda name: [v for n, _, values in filters if n == name for v in values],
        get_time_filter=lambda *_, **__: SimpleNamespace(from_expr=span[0], to_expr=span[1]),
        url_param=url.get,
    )


def in_metabase(sql, **chosen):
    def optional(match):
        return match[1] if re.search(r"{{(\w+)}}", match[1])[1] in chosen else ""

    return re.sub(r"{{(\w+)}}", lambda m: chosen[m[1]], re.sub(r"\[\[(.*?)]]", optional, sql))


def in_grafana(sql, **chosen):
    sql = re.sub(r"\$__timeFilter\((.*?)\)", r"\1 >= '2025-01-02'", sql)
    return re.sub(r"\${(\w+):sqlstring}", lambda m: ",".join(map(quoted, chosen[m[1]])), sql)


@pytest.fixture
def rows(site):
    table = random_table(0)
    table["day"] = [1 + i % 3 for i in table["id"]]
    table["t"] = Typed("date", [date(2025, 1, day) for day in table["day"]])
    source = site.load(table)

    def text(style):
        where = ["id >= 0", sm.filters(style, "t", ["g", "h"])]
        p = sm.Predictions(source, label="y", score="s", where=where)
        return p.sql(site.dialect).metrics(threshold=sm.param("cut", style, default=0.3))

    def agree(sql, keep=lambda frame: frame["id"] >= 0, cut=0.3):
        (used,) = grouped(table)
        kept = keep(used.frame).to_numpy(bool)
        expected = oracle.counts(used.y[kept], used["s"][kept] >= cut, used.w[kept])
        assert_rows(site.by_hand(sql), [expected])

    return SimpleNamespace(text=text, agree=agree)


def test_superset(rows, site):
    sql = rows.text("superset")
    rows.agree(in_superset(sql))
    rows.agree(in_superset(sql, [("cut", "IN", [0])]), cut=0)
    span = ("2025-01-02 00:00:00", "2025-01-03 00:00:00")
    rows.agree(in_superset(sql, span=span, cut="0.6"), lambda f: f["day"] == 2, 0.6)
    for filters, keep in [
        ([("g", "IN", ["a", HOSTILE]), ("h", ">", 0)], lambda f: (f["g"] == "a") & (f["h"] > 0)),
        ([("g", "IN", ["B", None])], lambda f: (f["g"] == "B") | f["g"].isna()),
        ([("g", "NOT IN", [None])], lambda f: f["g"].notna()),
        ([("g", "NOT IN", ["a", None])], lambda f: (f["g"] != "a") & f["g"].notna()),
        ([("g", "==", "c")], lambda f: f["g"] == "c"),
    ]:
        rows.agree(in_superset(sql, filters), keep)
    for typed in ("nan", "-inf", "1e999", HOSTILE):
        assert site.by_hand(in_superset(sql, cut=typed))["n"][0] == 0
    assert "not_supported" in (odd := in_superset(sql, [("g", HOSTILE, "a")]))
    assert HOSTILE not in odd


def test_metabase(rows):
    sql = rows.text("metabase")
    rows.agree(in_metabase(sql))
    rows.agree(in_metabase(sql, cut="0.6", g="g = 'a'"), lambda f: f["g"] == "a", 0.6)


def test_grafana(rows, site):
    sql = rows.text("grafana")
    rows.agree(in_grafana(sql, cut=[""], g=[""], h=[""]), lambda f: f["day"] >= 2)
    rows.agree(
        in_grafana(sql, cut=["0.6"], g=["a", HOSTILE], h=["1"]),
        lambda f: (f["day"] >= 2) & (f["g"] == "a") & (f["h"] == 1),
        0.6,
    )
    assert site.by_hand(in_grafana(sql, cut=[HOSTILE], g=[""], h=[""]))["n"][0] == 0


def test_names_and_labels_stay_text_in_superset(site):
    source = site.load({"y": ["{{ 1 }}", "{% no"], "s": [0.9, 0.1], "{# g": ["a", "a"]})
    where = sm.filters("superset", columns="{# g")
    p = sm.Predictions(source, label="y", score="s", positive="{{ 1 }}", where=where)
    sql = in_superset(p.sql(site.dialect).metrics(by="{# g"), [("{# g", "IN", ["a"])])
    assert_rows(site.by_hand(sql), [{"{# g": "a", "tp": 1, "tn": 1}])


@pytest.mark.parametrize(("dialect", "label"), [("mysql", "é{{"), ("spark", "\\{{")])
def test_a_label_in_hexadecimal_is_not_escaped_for_superset(dialect, label):
    where = sm.filters("superset", columns="g")
    p = sm.Predictions("t", label="y", score="s", positive=label, where=where)
    assert f"X'{label.encode().hex()}'" in in_superset(p.sql(dialect).metrics())


def test_a_call_cannot_fill_in_filters(example, cli):
    p = sm.Predictions(example, label="is_fraud", score="score")
    with pytest.raises(sm.Error, match=r"sm\.filters.*only in a dashboard"):
        p.replace(where=sm.filters("superset", "scored_at")).metrics()
    with pytest.raises(sm.Error, match="time=, columns= or both"):
        sm.filters("grafana")
    open_ended = p.replace(where=sm.filters("grafana", "scored_at", ["country", "channel"]))
    flags = [
        "--where=filters:grafana:scored_at:country,channel",
        "--threshold=param:cut:grafana:0.3",
    ]
    result = cli("metrics", example, "--label=is_fraud", "--score=score", "--sql=duckdb", *flags)
    assert result.out.strip() == open_ended.sql().metrics(threshold=sm.param("cut", "grafana", 0.3))
