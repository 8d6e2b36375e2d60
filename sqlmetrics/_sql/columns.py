"""Gives each stage just the columns that later ones use, so that no template passes any on.

A plain stage hands a column through. One that groups merges it, if it is a measure, or with
`SELECT *` groups by it too. One that repeats rows says which copy `is_first_copy`, and only that
keeps what is added up later. A branch of a union that lacks a measure adds nothing to it.
"""

from __future__ import annotations

from collections.abc import Mapping

from sqlglot import exp

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._sql.stage import Stage, is_series, own_columns, tables
from sqlmetrics._sql.trees import Node, call, nodes

_FIRST_COPY = "is_first_copy"


class Columns:
    def __init__(self, stages: Mapping[str, Stage], dialect: Dialect) -> None:
        self._stages, self._dialect = stages, dialect
        # For each stage, the columns that are wanted of it, and whether each is added up later.
        self._wanted: dict[str, dict[str, bool]] = {}
        self._selects = {name: stage.selects for name, stage in stages.items()}
        self._defined = {
            name: {column.alias for select in selects for column in select.expressions}
            for name, selects in self._selects.items()
        }
        self._origins: dict[tuple[str, str], str | None] = {}

    def complete(self, last: str, added_up: Mapping[str, bool]) -> dict[str, Stage]:
        """The stages that `last` needs for these columns, itself included."""
        self._wanted[last] = dict(added_up)
        for name in reversed(list(self._stages)):
            if name in self._wanted:
                self._complete(name)
        return {name: stage for name, stage in self._stages.items() if name in self._wanted}

    def merge(self, stage: str, column: str) -> str | None:
        origin = self._origin(stage, column)
        return self._stages[origin].merges.get(column) if origin else None

    def _origin(self, name: str, column: str) -> str | None:
        """The stage that computes a column, if it can reach this one."""
        if name not in self._stages or column in self._defined[name]:
            return name if name in self._stages else None
        if (name, column) not in self._origins:
            branches = self._selects[name]
            select = next((s for s in branches if self._owner(s, column)), branches[0])
            table = self._owner(select, column)
            found = table and (name if is_series(table) else self._origin(table.name, column))
            is_lost = (
                select.args.get("group")
                and not select.is_star
                and column not in select.named_selects
                and not (found and column in self._stages[found].merges)
            )
            self._origins[name, column] = None if is_lost else found
        return self._origins[name, column]

    def _owner(self, select: Node, column: str) -> Node | None:
        read = tables(select)
        counters = [t for t in read if column == "i" and (is_series(t) or t.meta.get("counts"))]
        return next(iter(counters or (t for t in read if self._origin(t.name, column))), None)

    def _complete(self, name: str) -> None:
        wanted, selects = self._wanted[name], self._selects[name]
        for column in wanted:
            self._origin(name, column)  # before the stage changes
        stated = [c.alias_or_name for c in selects[0].expressions if _is_kept(c, wanted)]
        passed = [column for column in wanted if column not in stated]
        names = passed + stated if selects[0].is_star else stated + passed
        for select in selects:
            own = {column.alias_or_name: column for column in select.expressions}
            first_copy = own.get(_FIRST_COPY)
            columns = [
                own.get(n) or self._passed(name, select, n, wanted[n], first_copy) for n in names
            ]
            is_grouped = select.args.get("group")
            filler = exp.Count(this=exp.Star()) if is_grouped else exp.Literal.number(1)
            select.set("expressions", columns or [filler.as_("unused")])
            if is_grouped:
                self._group(select, self._stages[name])
            self._drop_idle_lookups(select)
            for inner in nodes(select, exp.Select):
                self._demand(name, inner)

    def _passed(self, stage: str, select: Node, name: str, is_added: bool, first: Node) -> Node:
        table = self._owner(select, name)
        if not table:
            merge = self.merge(stage, name)
            assert merge, f"No stage gives {name} to {stage}."
            return (exp.Literal.number("0.0") if merge == "SUM" else exp.null()).as_(name)
        value: Node = exp.column(name)
        merge, is_grouped = self.merge(table.name, name), bool(select.args.get("group"))
        merges = is_grouped and not select.is_star
        value.meta["is_added"] = merge == "SUM" and (is_added or merges)
        value.meta["is_key"] = is_grouped and not merges
        if merge == "SUM" and is_added and first:
            value = exp.case().when(first.this.copy(), value, copy=False).else_("0", copy=False)
        if merges:
            assert merge, f"{name} is no measure, so {stage} cannot merge it."
            value = getattr(exp, merge.title())(this=value)
        may_be_empty = merges and not any(c.meta.get("is_key") for c in select.expressions)
        if merge == "SUM" and (may_be_empty or table.parent.args.get("side")):
            value = exp.Coalesce(this=value, expressions=[exp.Literal.number(0)])
        return value if isinstance(value, exp.Column) else value.as_(name, copy=False)

    def _group(self, select: Node, stage: Stage) -> None:
        """Spells out GROUP BY ALL."""
        keys: list[Node] = []
        for position, column in enumerate(select.expressions, 1):
            name, value = column.alias_or_name, column.unalias()
            if not column.meta.get("is_key") or not value.find(exp.Column):
                continue
            exact = self._dialect.variant("GROUP_KEY", stage.kinds.get(name))
            if name in stage.kinds and self._dialect.spelling(exact) != "{0}":
                keys.append(call(exact, value.copy()))
            elif self._dialect.groups_by_position:
                keys.append(exp.Literal.number(position))
            else:
                keys.append(value.copy())
        select.set("group", exp.Group(expressions=keys) if keys else None)

    def _drop_idle_lookups(self, select: Node) -> None:
        """A stage that is joined as `lookup` has one row for each of ours, and may be of no use."""
        for join in (j for j in select.args.get("joins") or [] if j.this.alias == "lookup"):
            used = (c for c in own_columns(select) if c.find_ancestor(exp.Join) is not join)
            if not any(self._owner(select, column.name) is join.this for column in used):
                join.pop()

    def _demand(self, stage: str, select: Node) -> None:
        read = {table.alias_or_name: table for table in tables(select)}
        for table in read.values():
            self._wanted.setdefault(table.name, {})
        is_join = sum(not is_series(table) for table in read.values()) > 1
        for column in own_columns(select):
            table = read[column.table] if column.table else self._owner(select, column.name)
            assert table, f"No stage gives {column.name} to {stage}."
            wanted = self._wanted[table.name]
            wanted[column.name] = wanted.get(column.name) or column.meta.get("is_added", False)
            if is_join:
                column.set("table", exp.to_identifier(table.alias_or_name))


def _is_kept(column: Node, wanted: Mapping[str, bool]) -> bool:
    name = column.alias_or_name
    return name in wanted or (name not in ("*", _FIRST_COPY) and column.meta.get("is_key", False))
