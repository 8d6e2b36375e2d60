"""Narrows a new stage to what is known: the types of the user's columns, and constants."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from sqlglot import exp

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._request.types import Kind, is_partly_text
from sqlmetrics._sql.stage import (
    CHECK,
    Stage,
    calls,
    is_aggregate,
    is_null_test,
    merge_of,
    own_columns,
    tables,
)
from sqlmetrics._sql.trees import Node, call, nodes, replaced

_ONE = exp.Literal.number(1)
_KEY_FUNCTIONS = ("GROUP_KEY", "PARTITION_KEY", "SORT_KEY", "MATCHABLE")


def narrow(stage: Stage, stages: Mapping[str, Stage], dialect: Dialect) -> None:
    first, *others = [_Narrowing(s, stages, dialect).apply(stage) for s in reversed(stage.selects)]
    # In a union, a column is constant only if each branch gives it that value.
    stage.constants = {n: c for n, c in first.items() if all(o.get(n) == c for o in others)}


def common_form(kinds: Iterable[Kind | None]) -> str:
    """The function that lets columns of these kinds meet, in a join or a union.

    An engine would read text as a number: '007' as 7, and in MySQL any word as 0.
    """
    return "AS_TEXT" if is_partly_text(kinds) else "MATCHABLE"


class _Narrowing:
    def __init__(self, select: Node, stages: Mapping[str, Stage], dialect: Dialect) -> None:
        self._select, self._dialect = select, dialect
        self._read = {t.alias_or_name: stages[t.name] for t in tables(select) if t.name in stages}
        self._kinds = {n: k for s in reversed(self._read.values()) for n, k in s.kinds.items()}

    def apply(self, stage: Stage) -> dict[str, Node]:
        """Returns the columns that are constant."""
        select, is_grouped = self._select, bool(self._select.args.get("group"))
        first = next(iter(self._read.values()), None)
        constants = dict(first.constants) if first else {}
        kinds = dict(self._kinds)
        for column in (c for c in select.expressions if not c.is_star):
            name, value = column.alias_or_name, column.unalias()
            kinds.pop(name, None)
            kinds |= zip([name], self._kind_of(value), strict=False)
            column.meta["is_key"] = is_grouped and not is_aggregate(value)
            if merge := merge_of(value) or ("SUM" if name.startswith(CHECK) else None):
                stage.merges[name] = merge
        for column in own_columns(select) if constants else ():
            if column.name in constants and not column.table and column.parent is not select:
                column.replace(constants[column.name].copy())
        for window in nodes(select, exp.Window):
            keys = window.args.get("partition_by") or []
            window.set("partition_by", [call("PARTITION_KEY", key) for key in keys])
        replaced(select, lambda node: simplified(self._typed(node)))
        if is_grouped and not select.is_star:
            constants = {}
        for column in (c for c in select.expressions if c.alias):
            constants.pop(column.alias, None)
            if isinstance(column.this, exp.Boolean) or column.this in (_ONE, exp.Literal.number(0)):
                constants[column.alias] = column.this
        stage.kinds = kinds | stage.kinds
        return constants

    def _kind_of(self, node: Node) -> list[Kind | None]:
        """Empty unless it is a value of the user's, whose kind may be unknown."""
        if isinstance(node, exp.Column):
            kinds = self._read[node.table].kinds if node.table in self._read else self._kinds
            return [kinds[node.name]] if node.name in kinds else []
        if isinstance(node, exp.Case):
            return self._kind_of(node.args["ifs"][0].args["true"])
        if isinstance(node, exp.Min | exp.Max | exp.Paren):
            return self._kind_of(node.this)
        if calls(node, "MATCHABLE"):
            return self._kind_of(node.expressions[0])
        if isinstance(node, exp.Anonymous) and node.name.startswith("START_OF_"):
            return ["period"]
        return ["text"] if calls(node, "AS_TEXT") else []

    def _typed(self, node: Node) -> Node:
        if not isinstance(node, exp.Anonymous) or not node.expressions:
            return node
        if node.name in ("SAME_GROUP_ACROSS", "SAME_KEY_ACROSS"):
            self._make_comparable(node)
        first = node.expressions[0]
        if not (kind := self._kind_of(first)):
            # Our own keys are numbers, and never NULL.
            if node.name in ("SAME_VALUE", "SAME_GROUP", "SAME_GROUP_ACROSS"):
                return exp.EQ(this=first, expression=node.expressions[1])
            if node.name in _KEY_FUNCTIONS:
                return first
        node.set("this", self._dialect.variant(node.name, next(iter(kind), None)))
        spelling = self._dialect.spelled.get(node.name)
        if spelling in ("TRUE", "FALSE"):
            return exp.Boolean(this=spelling == "TRUE")
        return first if spelling == "{0}" and kind else node

    def _make_comparable(self, match: Node) -> None:
        sides = match.expressions
        form = common_form(kind for side in sides for kind in self._kind_of(side))
        match.set("expressions", [self._typed(call(form, side)) for side in sides])


def simplified(node: Node) -> Node:
    """One node without what a constant makes needless. Its children are simplified already."""
    if isinstance(node, exp.Paren) and isinstance(node.this, exp.Boolean | exp.Column | exp.Paren):
        return node.this
    if isinstance(node, exp.Paren) and isinstance(node.this, exp.Predicate):
        return node.this if isinstance(node.parent, exp.Connector | exp.Alias | exp.If) else node
    if isinstance(node, exp.Not) and isinstance(node.this, exp.Boolean):
        return exp.Boolean(this=not node.this.this)
    if isinstance(node, exp.And | exp.Or):
        for constant, other in ((node.this, node.expression), (node.expression, node.this)):
            if isinstance(constant, exp.Boolean):
                return other if constant.this == isinstance(node, exp.And) else constant
    if isinstance(node, exp.Mul) and node.this == _ONE:
        return node.expression
    if isinstance(node, exp.Case) and not node.this and len(node.args["ifs"]) == 1:
        (branch,) = node.args["ifs"]
        if isinstance(branch.this, exp.Boolean):
            return branch.args["true"] if branch.this.this else node.args.get("default") or node
    if calls(node, "SUM_WHERE") and node.expressions[0] == _ONE:
        return exp.cast(_count(node.expressions[1]), "double", copy=False)
    if calls(node, "SUM_WHERE") and node.expressions[1] == exp.true():
        return exp.Coalesce(this=exp.Sum(this=node.expressions[0]), expressions=[exp.convert(0)])
    if calls(node, "COUNT_WHERE") and node.expressions[0] == exp.true():
        return exp.Count(this=exp.Star(), big_int=True)
    if isinstance(node, exp.Select):
        _drop_idle_conditions(node)
    return node


def _count(condition: Node) -> Node:
    """COUNT itself tells NULL apart, more quickly than any test."""
    test, is_null = condition, True
    while isinstance(test, exp.Not | exp.Paren):
        test, is_null = test.this, is_null != isinstance(test, exp.Not)
    if not is_null_test(test):
        return simplified(call("COUNT_WHERE", condition))
    rows, known = (exp.Count(this=what, big_int=True) for what in (exp.Star(), test.this))
    return exp.Sub(this=rows, expression=known) if is_null else known


def _drop_idle_conditions(select: Node) -> None:
    if (where := select.args.get("where")) and where.this == exp.true():
        where.pop()
    for join in select.args.get("joins") or []:
        if join.args.get("on") == exp.true():
            join.replace(exp.Join(this=join.this, kind="CROSS"))
