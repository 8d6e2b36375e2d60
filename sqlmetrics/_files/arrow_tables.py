"""Widens Arrow's 16-bit floats. DuckDB refuses a table that has any, even in a column not read."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from sqlmetrics._files.layout import kept


def tidied(table: Any, wanted: Collection[str] | None) -> Any:
    """With `wanted`, only those columns are kept. The user's table is not changed."""
    fields = list(table.schema)
    if all(widened(field.type) == field.type for field in fields):
        return table
    from pyarrow import dataset

    names = set(kept(table.schema.names, wanted))
    fields = [field for field in fields if field.name in names]
    rows = table if isinstance(table, dataset.Dataset) else dataset.dataset(table)
    return rows.scanner({f.name: dataset.field(f.name).cast(widened(f.type)) for f in fields})


def widened(kind: Any) -> Any:
    import pyarrow as pa

    if "halffloat" not in str(kind):
        return kind
    if pa.types.is_struct(kind):
        return pa.struct([part.with_type(widened(part.type)) for part in kind])
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.large_list(widened(kind.value_type))
    return pa.float32() if kind == pa.float16() else kind
