"""Faults of keys and times that no check among the tallies can see."""

from __future__ import annotations

from dataclasses import replace

from sqlmetrics._errors import Error, warn
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import Param, Reference
from sqlmetrics._request.table import Table
from sqlmetrics._request.types import Kind
from sqlmetrics._run.probes import SourceProbe, keys_in, repeated_keys
from sqlmetrics._run.session import Session


def vet_sources(session: Session, q: Request) -> None:
    _report_rounded_keys(session, q)
    _report_keys_without_zone(session, q)
    _reject_repeated_labels(session, q)
    if any(group.is_zoned for side in q.sides for group in side.all_groups):
        session.engine.vet_zones()
    if not session.dialect.is_typed:
        _report_unread_times(session, q)


def _join_keys(
    session: Session, q: Request, *kinds: Kind
) -> list[tuple[str, Table, Reference | Param]]:
    """Those of some kinds, each with its table. Keys that meet have the same part."""
    return [
        (part, table, key)
        for side in q.sides
        for table, columns in side.reads
        for part, key in columns.items()
        if part.startswith("pair") and session.inspected[table.source, key] in kinds
    ]


def _report_rounded_keys(session: Session, q: Request) -> None:
    """One missing value is enough for pandas to store long ids as floats."""
    keys = ((replace(table, ages=None), key) for _, table, key in _join_keys(session, q, "double"))
    for table, key in dict.fromkeys(keys):
        search = SourceProbe(table=table, template="rounded_keys", read=(("key", key),))
        if len(found := session.fetch(search)):
            warn(
                f"The key {key!r} in {session.original(table.source)!r} holds floats too large to "
                f"keep every digit: {keys_in(found)}. Rows may be matched wrongly. Load the keys "
                "again, as integers or text."
            )


def _report_keys_without_zone(session: Session, q: Request) -> None:
    zoned = {part for part, _, _ in _join_keys(session, q, "timestamptz")}
    for part, table, key in dict.fromkeys(_join_keys(session, q, "timestamp", "date")):
        if part in zoned:
            warn(
                f"The key {key!r} in {session.original(table.source)!r} has no time zone, but the "
                "other table's has one. Which rows match then depends on the connection's zone. "
                "Give both the same type, with sm.query(...)."
            )


def _reject_repeated_labels(session: Session, q: Request) -> None:
    for search in dict.fromkeys(repeated_keys(side) for side in q.sides if side.table.labels):
        if len(found := session.fetch(search)):
            raise Error(
                f"The labels table has duplicate keys, which would double rows: {keys_in(found)}. "
                "Keep one row for each key, as with labels=sm.query(...), or add columns to on=."
            )


def _report_unread_times(session: Session, q: Request) -> None:
    """Where columns have no types, only the values can tell."""
    times = [
        (replace(side.reads[0][0], ages=None), column)  # a range of ages would hide them
        for side in q.sides
        for part, column in side.columns.items()
        if part in side.time_parts
    ]
    for table, column in dict.fromkeys(times):
        search = SourceProbe(table=table, template="unread_times", read=(("time", column),))
        if len(found := session.fetch(search)):
            warn(
                f"{column!r} holds values that SQLite misreads, or reads as no time: "
                f"{keys_in(found)}. It knows text such as '2024-01-15 10:00:00+00:00', Unix seconds "
                "and Julian days. Convert the column with sm.expr(...)."
            )
