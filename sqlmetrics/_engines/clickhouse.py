"""ClickHouse, through clickhouse-connect or embedded as chDB."""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from sqlmetrics._engines.base import Schema
from sqlmetrics._engines.remote import Remote
from sqlmetrics._request import types

# Settings that would drop, estimate or round a part of the result, and their harmless values.
_SETTINGS = {
    "limit": "0",
    "offset": "0",
    "additional_result_filter": "",
    "count_distinct_implementation": "uniqExact",
    "date_time_output_format": "simple",
    "empty_result_for_aggregation_by_empty_set": "0",
    "join_default_strictness": "ALL",
    "output_format_float_precision": "0",
    # The user's limits stay, but reaching one is an error.
    **{
        f"{step}_overflow_mode": "throw"
        for step in (
            "read",
            "group_by",
            "sort",
            "result",
            "timeout",
            "set",
            "join",
            "transfer",
            "distinct",
        )
    },
    "read_overflow_mode_leaf": "throw",
    "timeout_overflow_mode_leaf": "throw",
}
_KNOWN = (
    f"SELECT groupArray(name) FROM system.settings WHERE name IN {tuple(_SETTINGS)} "
    "SETTINGS offset = 0, additional_result_filter = ''"
)
_overrides_by_connection: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


class ClickHouse(Remote):
    """Both drivers hand over JSON, which carries the types also when there are no rows."""

    _query_id: str | None = None

    def query(self, sql: str) -> tuple[Schema, Sequence[Any]]:
        reply = self._reply(sql + self._overrides())
        schema = [(column["name"], types.by_name(column["type"])) for column in reply["meta"]]
        columns = map(_parsed, reply["meta"], zip(*reply["data"], strict=True))
        return schema, list(zip(*columns, strict=True))

    def cancel(self) -> None:
        if self._query_id:
            # The client's own session is busy with that query.
            self.connection.raw_query(
                f"KILL QUERY WHERE query_id = '{self._query_id}' ASYNC",
                settings={"session_id": uuid.uuid4().hex},
            )

    def _overrides(self) -> str:
        """An older server lacks some of these settings. A read-only user may repeat a value."""
        if self.connection not in _overrides_by_connection:
            ((known,),) = self._reply(_KNOWN)["data"]
            pairs = (f"{name} = '{_SETTINGS[name]}'" for name in known)
            _overrides_by_connection[self.connection] = f"\nSETTINGS {', '.join(pairs)}"
        return _overrides_by_connection[self.connection]

    def _reply(self, sql: str) -> Any:
        # A reply that breaks off is not valid JSON, so it cannot pass for a result.
        reply = json.loads(self._json(sql), parse_float=str, parse_int=str)
        if "exception" in reply:
            raise RuntimeError(reply["exception"])
        return reply

    def _json(self, sql: str) -> bytes:
        client = self.connection
        if hasattr(client, "raw_query"):
            self._query_id = uuid.uuid4().hex
            with self.cancelled_by_ctrl_c():
                settings = {"query_id": self._query_id}
                return bytes(client.raw_query(sql, settings=settings, fmt="JSONCompact"))
        client = getattr(client, "_conn", None) or client
        return bytes(client.query(sql, "JSONCompact").bytes())


def _parsed(column: dict[str, str], values: Sequence[Any]) -> Sequence[object]:
    real = Decimal if "Decimal" in column["type"] else float
    parsers: dict[object, Callable[[str], object]] = {
        "integer": int,
        "double": float,
        "number": real,
        **dict.fromkeys(types.TIMES, pd.Timestamp),
    }
    parse = parsers.get(types.by_name(column["type"]))
    return [None if value is None else parse(value) for value in values] if parse else values
