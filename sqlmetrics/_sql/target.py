"""What a statement is written for, and what is known there about the user's tables."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import Column, Param, Reference
from sqlmetrics._request.sources import Files, Reader, Source
from sqlmetrics._request.table import Table
from sqlmetrics._request.types import Kind
from sqlmetrics._sql import names


@dataclass(frozen=True)
class Target:
    dialect: Dialect
    ordered: bool = True
    checked: bool = False  # with the columns that let Python vet the rows
    plan: Any = None  # the curve that a call has chosen
    # What an engine has reported. Generated SQL knows only the declared types.
    inspected: frozenset[tuple[tuple[Source, Reference | Param], Kind | None]] | None = None
    stored: frozenset[Source] = frozenset()  # those that are known to be no view

    def may_hide_nan(self, source: Source) -> bool:
        if isinstance(source, Files):
            return source.format not in ("csv", "json")
        return source.hides_nan if isinstance(source, Reader) else source not in self.stored

    def kinds(self, request: Request) -> dict[str, Kind | None]:
        """The kind of each column that a request reads, by the part that it plays."""
        found: dict[str, Kind | None] = {}
        for table, columns in request.reads:
            found |= self.kinds_in(table, columns)
        return request.table.as_read(found)

    def kinds_in(
        self, table: Table, columns: dict[str, Reference | Param]
    ) -> dict[str, Kind | None]:
        if self.inspected is None:
            return {part: self.declared(table, column) for part, column in columns.items()}
        known = dict(self.inspected)
        return {part: known.get((table.source, column)) for part, column in columns.items()}

    def declared(self, table: Table, column: Reference | Param) -> Kind | None:
        if not isinstance(column, Column) or not table.types:
            return None
        name, types = names.folded(column.name, self.dialect, exact=column.exact), dict(table.types)
        alike = [kind for other, kind in table.types if other.lower() == name.lower()]
        kind = types.get(name) or (alike[0] if len(alike) == 1 else None)
        return self.dialect.stores(kind)
