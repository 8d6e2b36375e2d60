"""Folds a stage into the next one wherever that repeats no work, so that few stages remain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from sqlglot import exp

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._request.references import Expr, Param
from sqlmetrics._sql.stage import Stage, calls, is_aggregate, own_columns, tables
from sqlmetrics._sql.trees import Node, bound, nodes, substitute

_CLAUSES = {"expressions", "from_", "where"}
_MOST_CASTS = 4


def uses(stages: Mapping[str, Stage]) -> Counter[str]:
    return Counter(t.name for stage in stages.values() for t in nodes(stage.query, exp.Table))


def fold(
    stages: dict[str, Stage], bindings: Sequence[object], dialect: Dialect, *, always: bool
) -> None:
    used = uses(stages)
    for stage in list(stages.values()):
        for select in stage.selects:
            read = tables(select)
            for table in (t for t in read if t.name in stages and used[t.name] == 1):
                name, inner = table.name, stages[table.name].query
                if not _is_plain(inner, may_join=always):
                    continue
                if _only_passes(inner):
                    _read_instead(select, table, tables(inner)[0].name)
                elif (
                    table is read[0]
                    if always
                    else len(read) == 1 and _fits(inner, select, bindings, dialect)
                ):
                    _merge(inner, select)
                    stage.is_random |= stages[name].is_random
                else:
                    continue
                del stages[name]


def _is_plain(query: Node, *, may_join: bool) -> bool:
    """Whether it only computes columns from each row of one table, and filters."""
    clauses = {name for name, value in query.args.items() if value}
    clauses -= {"joins"} if may_join else set()
    return (
        isinstance(query, exp.Select)
        and {"from_"} <= clauses <= _CLAUSES
        and not any(is_aggregate(c) or nodes(c, exp.Window) for c in query.expressions)
        and not any(calls(c.unalias(), "ROW_ID", "EACH_OF") for c in query.expressions)
    )


def _only_passes(select: Node) -> bool:
    is_stage = isinstance(tables(select)[0].this, exp.Identifier)
    passes = all(isinstance(column, exp.Column) for column in select.expressions)
    return is_stage and passes and not (select.args.get("where") or select.args.get("joins"))


def _read_instead(select: Node, table: Node, name: str) -> None:
    for column in own_columns(select):
        if column.table == table.name:
            column.set("table", exp.to_identifier(name))
    table.set("this", exp.to_identifier(name))


def _fits(inner: Node, outer: Node, bindings: Sequence[object], dialect: Dialect) -> bool:
    is_source = isinstance(tables(inner)[0].this, exp.Placeholder)
    if is_source and not dialect.columns_hide_aliases and any(c.alias for c in outer.expressions):
        return False  # our aliases would capture names in the user's SQL
    counts: Counter[str] = Counter()
    for column in own_columns(outer):
        counts[column.name] += _repeats(column, dialect)
    for column in inner.expressions:
        value, count = column.unalias(), counts[column.alias_or_name]
        if calls(value, "AS_DOUBLE") and count <= _MOST_CASTS:
            count, value = count * _repeats(value.expressions[0], dialect), value.expressions[0]
            if count > _MOST_CASTS:
                return False
        is_name = isinstance(value, exp.Column | exp.Placeholder | exp.Literal)
        if count > 1 and (not is_name or isinstance(bound(value, bindings), Expr | Param)):
            return False
    return True


def _repeats(node: Node, dialect: Dialect) -> int:
    """How often a dialect's spellings of the functions around it will write it."""
    times = 1
    while node.parent and not isinstance(node, exp.Select):
        if isinstance(function := node.parent, exp.Anonymous):
            marks = ["'UTC'"] * len(
                function.expressions
            )  # any text will do, but it may name a zone
            marks[node.index] = "\0"
            times *= dialect.call(function.name, marks).count("\0")
        elif isinstance(node.parent, exp.Case) and node.arg_key == "this":
            times *= len(node.parent.args["ifs"])  # DuckDB and Spark compute it for each branch
        node = node.parent
    return times


def _merge(inner: Node, outer: Node) -> None:
    values = {column.alias: column.this for column in inner.expressions if column.alias}
    joins = [*(inner.args.get("joins") or []), *(outer.args.get("joins") or [])]
    joined = {join.this.alias_or_name for join in joins}
    for column in [c for c in own_columns(outer) if c.table not in joined]:
        column.set("table", None)
        if column.name in values:
            name, value = column.name, values[column.name].copy()
            if column.parent is outer and column.arg_key == "expressions":
                column.replace(value.as_(name, copy=False))
            else:
                substitute(column, value)
    outer.set("from_", inner.args["from_"])
    outer.set("joins", joins or None)
    if where := inner.args.get("where"):
        conditions = [w.this for w in (where, outer.args.get("where")) if w]
        guarded = [exp.Paren(this=c) if isinstance(c, exp.Or) else c for c in conditions]
        outer.set("where", exp.Where(this=exp.and_(*guarded, copy=False, wrap=False)))
