"""Faults of keys and times that no check among the tallies can see. Each costs a statement."""

from __future__ import annotations

from dataclasses import replace

from sqlmetrics._errors import Error, warn
from sqlmetrics._request.base import Request
from sqlmetrics._run.probes import SourceProbe, keys_in, repeated_keys
from sqlmetrics._run.session import Session


def vet_sources(session: Session, q: Request) -> None:
    _report_rounded_keys(session, q)
    _reject_repeated_labels(session, q)
    if not session.dialect.is_typed:
        _report_unread_times(session, q)


def _report_rounded_keys(session: Session, q: Request) -> None:
    """One missing value is enough for pandas to store long ids as floats."""
    searches = [
        SourceProbe(table=replace(table, ages=None), template="rounded_keys", read=(("key", key),))
        for side in q.sides
        for table, columns in side.reads
        for part, key in columns.items()
        if part.startswith("pair") and session.inspected[table.source, key] == "double"
    ]
    for search in dict.fromkeys(searches):
        if len(found := session.fetch(search)):
            warn(
                f"The key {search.columns['key']!r} in {session.original(search.table.source)!r} "
                f"holds floats too large to keep every digit: {keys_in(found)}. Rows may be "
                "matched wrongly. Load the keys again, as integers or text."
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
