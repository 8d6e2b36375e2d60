"""Reads the formulas in templates/metrics/, and writes them out for the templates."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from functools import cache

import sqlglot
from sqlglot import exp

from sqlmetrics._request.metrics import Asked
from sqlmetrics._sql import derivatives, own_formulas
from sqlmetrics._sql.loader import TEMPLATES
from sqlmetrics._sql.trees import Node, replaced, wrapped

_USUAL = {"tie_share": "0.5", "all_negatives": "SUM(negatives)", "is_present": "tp + fp + fn > 0"}


@cache
def _family(name: str) -> dict[str, Node]:
    text = (TEMPLATES / "metrics" / f"{name}.sql").read_text(encoding="utf-8")
    select = sqlglot.parse_one(text)
    for node in select.walk():
        node.comments = None
    return {column.alias: column.this for column in select.expressions}


@cache
def _written_out(family: str, name: str) -> Node:
    """A formula may use those above it in its file."""
    formulas = _family(family)
    above = list(formulas)[: list(formulas).index(name)]
    used = {column.name for column in formulas[name].find_all(exp.Column)}.intersection(above)
    return substituted(formulas[name], {other: _written_out(family, other) for other in used})


def tree(metric: Asked | str) -> Node:
    """A metric's formula. Text names one as `file.formula`."""
    if isinstance(metric, str):
        file, _, name = metric.partition(".")
        return _written_out(file, name)
    if metric.own_formula:
        own = own_formulas.parse(metric.name.text, metric.own_formula)
        return substituted(own, {"n": _written_out("counts", "n")})
    given = {"beta": metric.beta, metric.entry.parameter: metric.argument}
    numbers = {name: exp.Literal.number(repr(value)) for name, value in given.items() if name}
    known = {name: sqlglot.parse_one(sql) for name, sql in metric.known}
    return substituted(_written_out(metric.family, metric.entry.stem), numbers | known)


def substituted(formula: Node, columns: Mapping[str, Node]) -> Node:
    def fill(node: Node) -> Node:
        if isinstance(node, exp.Column) and node.name in columns:
            value = columns[node.name].copy()
            return wrapped(value) if isinstance(node.parent, exp.Binary | exp.Neg) else value
        return node

    return replaced(formula.copy(), fill)


def written(formula: Node, columns: Mapping[str, str]) -> str:
    columns = {**_USUAL, **columns}
    used = {column.name for column in formula.find_all(exp.Column)} & columns.keys()
    return str(substituted(formula, {k: sqlglot.parse_one(columns[k]) for k in used}).sql())


def formula(metric: Asked | str, **columns: str) -> str:
    """A formula as SQL, with other SQL in place of some of its columns."""
    return written(tree(metric), columns)


def formula_on_one_row(metric: Asked | str, **columns: str) -> str:
    """An aggregate formula over a single row, where each aggregate is just its argument."""
    bare = replaced(
        tree(metric).copy(), lambda n: wrapped(n.this) if isinstance(n, exp.AggFunc) else n
    )
    return written(bare, {"all_negatives": columns.get("negatives", "negatives"), **columns})


def slope(metric: Asked, count: str, **columns: str) -> str:
    """How fast a metric changes with one of the four counts."""
    return written(
        derivatives.derivative(tree(metric), count) or exp.Literal.number("0.0"), columns
    )


def counts_in_denominator(metric: Asked) -> list[str]:
    return [column.name for column in tree(metric).expression.find_all(exp.Column, bfs=False)]


def aggregates(texts: Iterable[str]) -> dict[str, str]:
    """Those in some formulas, each under the name by which `from_aggregates` reads it."""
    found = (node for text in texts for node in sqlglot.parse_one(text).find_all(exp.AggFunc))
    return {_name_of(node): node.sql() for node in found}


def from_aggregates(text: str, count: str | None = None) -> str:
    """A formula over classes, or its slope in one class's count, with columns for its aggregates."""
    parsed = sqlglot.parse_one(text)
    node = derivatives.derivative(parsed, count) or exp.Literal.number("0.0") if count else parsed
    return str(
        replaced(node, lambda n: exp.column(_name_of(n)) if isinstance(n, exp.AggFunc) else n).sql()
    )


def _name_of(aggregate: Node) -> str:
    return f"{aggregate.key}_{zlib.crc32(aggregate.sql().encode()):08x}"
