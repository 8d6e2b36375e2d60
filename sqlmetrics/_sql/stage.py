"""One named SELECT of a statement, and what later stages need to know about its columns."""

from __future__ import annotations

from dataclasses import dataclass, field

from sqlglot import exp

from sqlmetrics._request.types import Kind
from sqlmetrics._sql.trees import Node, nodes

CHECK = "check_"  # begins the name of a column by which Python vets the rows
_SUMS = ("SUM_WHERE", "COUNT_WHERE")
_AGGREGATES = (*_SUMS, "ANY_BITS", "NTH_HIGHEST")


@dataclass
class Stage:
    query: Node
    kinds: dict[str, Kind | None] = field(default_factory=dict)  # of the user's own values
    constants: dict[str, Node] = field(default_factory=dict)
    merges: dict[str, str] = field(default_factory=dict)  # each measure's SUM, MIN or MAX
    is_view: bool = False  # it reads what may be a view of the user's
    is_random: bool = False  # a second read would give other rows

    @property
    def selects(self) -> list[Node]:
        """The branches of a union, or the one SELECT."""
        if isinstance(self.query, exp.Select):
            return [self.query]
        return nodes(self.query, exp.Select, outside=exp.Select)


def tables(select: Node) -> list[Node]:
    parts = [select.args.get("from_"), *(select.args.get("joins") or [])]
    return [part.this for part in parts if part]


def own_columns(select: Node) -> list[Node]:
    """The references to columns, apart from those in subqueries."""
    return [c for c in nodes(select, exp.Column, outside=exp.Select) if not c.is_star]


def is_series(table: Node) -> bool:
    """NUMBERS(n), whose one column `i` counts from 0."""
    return isinstance(table.this, exp.Anonymous)


def calls(node: Node, *functions: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.partition("(")[0] in functions


def is_null_test(node: Node) -> bool:
    return isinstance(node, exp.Is) and isinstance(node.expression, exp.Null)


def is_aggregate(node: Node) -> bool:
    return any(isinstance(n, exp.AggFunc) or calls(n, *_AGGREGATES) for n in nodes(node, exp.Func))


def merge_of(value: Node) -> str | None:
    """How the results of an aggregate over parts of the rows make that over all."""
    while isinstance(value, exp.Cast):
        value = value.this
    if isinstance(value, exp.Sub) and merge_of(value.this) == merge_of(value.expression) == "SUM":
        return "SUM"
    if isinstance(value, exp.Min | exp.Max):
        return str(value.key.upper())
    return "SUM" if isinstance(value, exp.Sum | exp.Count) or calls(value, *_SUMS) else None
