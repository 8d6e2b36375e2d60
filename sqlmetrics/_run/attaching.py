"""Makes a request's sources readable by SQL, and revises that where a guess about a file fails."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sqlmetrics._engines.base import Engine
from sqlmetrics._errors import DatabaseError
from sqlmetrics._files import (
    arrow_tables,
    conversions,
    expressions,
    frames,
    polars_frames,
    quoting,
    scans,
    schemas,
)
from sqlmetrics._files.layout import key
from sqlmetrics._files.reading import Reading
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import Column, Expr
from sqlmetrics._request.sources import Files, InMemory, Reader, Source, TableName, without_secrets
from sqlmetrics._request.table import Table

R = TypeVar("R", bound=Request)
T = TypeVar("T")
_FRAMES = {"pandas": frames.tidied, "polars": polars_frames.tidied, "arrow": arrow_tables.tidied}
_ROLES = ("number", "class", "period", "group", "other")  # a column with two takes the first


class Attachments:
    def __init__(self, engine: Engine, request: Request, *, has_database: bool) -> None:
        self._engine, self._has_database = engine, has_database
        self._sides = request.sides
        self._named: dict[Source, Source] = {}
        self._scans: dict[Source, scans.Scan] = {}
        self._readings: dict[Source, Reading] = {}
        self._originals: dict[Source, Source] = {}

    def attach(self, request: R) -> R:
        return request.with_sources(self._source)

    def original(self, source: Source) -> Source:
        """An attached source as the user gave it."""
        return self._originals.get(source, source)

    @property
    def is_stored(self) -> dict[Source, bool]:
        """For each attached file or frame, whether it holds its rows. A relation may be any query."""
        return {
            source: not isinstance(original, InMemory) or original.library in _FRAMES
            for source, original in self._originals.items()
            if isinstance(source, Reader) or isinstance(original, InMemory)
        }

    def retrying(self, work: Callable[[], T]) -> T:
        """`work` attaches its request anew each time, since a failure revises the guesses."""
        while True:
            try:
                return work()
            except DatabaseError as error:
                failure = error
            if not self._recover(failure):
                # DuckDB repeats the address of a file that it cannot fetch.
                failure.args = (without_secrets(str(failure)),)
                failure.sql = failure.sql and without_secrets(failure.sql)
                raise failure

    def _recover(self, error: DatabaseError) -> bool:
        """Whether to try again after this error."""
        if tripped := conversions.GUARD.search(str(error)):
            list(self._readings.values())[int(tripped[1])].revise(int(tripped[2]), tripped[3])
            return True
        return any([scan.mend(error) for scan in self._scans.values()])

    def _source(self, table: Table) -> Source:
        source = table.source
        if source not in self._named and source not in self._readings:
            self._open(table)
        reading = self._readings.get(source)
        attached = reading.source() if reading else self._named[source]
        self._originals[attached] = source
        return attached

    def _open(self, table: Table) -> None:
        source = files = table.source
        roles, is_complete = self._roles(source)
        if isinstance(source, TableName) and not self._has_database and Path(source.name).exists():
            files = Files(source.name)
        if self._engine.dialect != "duckdb" or not isinstance(files, Files | InMemory):
            self._named[source] = self._engine.attach(source)
            return
        wanted = [column.name for column in roles]
        if isinstance(files, InMemory):
            library, data = files.library, files.data
            if tidied := _FRAMES.get(library):
                data = tidied(data, wanted if is_complete else None)
            named = self._named[source] = self._engine.attach(InMemory(library, data))
            if not isinstance(named, TableName):
                return
            rows = quoting.name(named.name)
            groups = [column.name for column, role in roles.items() if role == "group"]
            sql = library == "polars" and polars_frames.with_enums(files.data, named.name, groups)
            if sql:
                self._named[source], rows = Reader(sql, is_quick=True), f"({sql})"
            # Its other types are declared, but dates are often still text.
            roles = {column: role for column, role in roles.items() if role == "period"}
            if not roles:
                return
            scan = scans.Scan(self._engine, rows, hides_nan=library not in _FRAMES)
            files = Files(repr(source))
        else:
            written = self._expressions(source)
            mentioned = list(expressions.columns_in(written))
            if source not in self._scans:
                scan = self._scans[source] = scans.scan(self._engine, files, wanted)
                expressions.report_subscripts(written, scan.lists)
                schemas.report(scan.merged, [*wanted, *expressions.relied_on(mentioned)])
            scan = self._scans[source]
            # Only a group is sure to keep 1.10 apart from 1.1.
            exact = set(map(key, expressions.matched_with_numerals(mentioned)))
            found = (Column(name.strip()) for _, name in scan.columns if key(name) in exact)
            roles |= {c: "group" for c in found if roles.get(c, "other") == "other"}
        self._readings[source] = Reading(
            self._engine, len(self._readings), scan, files, table, roles
        )

    def _expressions(self, source: Source) -> list[Expr]:
        reads = (read for side in self._sides for read in side.reads if read[0].source == source)
        parts = (part for table, columns in reads for part in (*table.where, *columns.values()))
        return [part for part in parts if isinstance(part, Expr)]

    def _roles(self, source: Source) -> tuple[dict[Column, str], bool]:
        """The part that each named column plays, and whether no other column is needed."""
        found, is_complete = [], True
        reads = ((side, *read) for side in self._sides for read in side.reads)
        for side, table, columns in (read for read in reads if read[1].source == source):
            periods = side.time_parts
            is_complete &= bool(table.label) and not table.where and not side.reads_whole_rows
            numbers = set(side.number_parts)
            for part, column in columns.items():
                if not isinstance(column, Column):
                    is_complete = False
                elif part.endswith("_list") or (table.multilabel and part in table.class_parts):
                    found.append((column, "other"))
                elif part in numbers:
                    found.append((column, "number"))
                elif part.startswith(("label", "prediction")):
                    found.append((column, "class"))
                elif part in periods:
                    found.append((column, "period"))
                elif part.startswith(("group", "pair", "cluster", "item", "tag")):
                    found.append((column, "group"))
                else:
                    found.append((column, "other"))
        roles: dict[Column, str] = {}
        for column, role in sorted(found, key=lambda pair: _ROLES.index(pair[1])):
            roles.setdefault(column, role)
        return roles, is_complete
