"""Whether several tables are in one database."""

from __future__ import annotations

import os
from collections.abc import Iterable

from sqlmetrics._errors import warn
from sqlmetrics._request.references import Query
from sqlmetrics._request.sources import Source, TableName


def are_same(con: object, other: object) -> bool:
    by_name = isinstance(con, str | os.PathLike) and isinstance(other, str | os.PathLike)
    return con is other or (by_name and str(con) == str(other))


def report_namesakes(sources: Iterable[tuple[Source, object]]) -> None:
    """Each source with its connection, which SQL text cannot name."""
    first: dict[Source, object] = {}
    for source, con in sources:
        is_in_database = con is not None and isinstance(source, TableName | Query)
        if is_in_database and not are_same(first.setdefault(source, con), con):
            warn(
                f"Two models read {source!r} on different connections, but the SQL runs on one, "
                "where both read the same rows. Give each a table of its own there."
            )
