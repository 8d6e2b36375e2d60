"""Carries the Polars types that are lost or refused on the way through Arrow to DuckDB."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from sqlmetrics._files import quoting
from sqlmetrics._files.layout import key

_WIDE = re.compile(r"U?Int128")


def tidied(frame: Any, wanted: Collection[str] | None) -> Any:
    """With `wanted`, only those columns are kept. The user's frame is not changed."""
    schema = frame.lazy().collect_schema()
    if wanted is not None and (keys := set(map(key, wanted))) <= set(map(key, schema)):
        frame = frame.drop([name for name in schema if key(name) not in keys])
    kinds = {name: repr(kind) for name, kind in frame.lazy().collect_schema().items()}
    if halves := {name: float for name, kind in kinds.items() if kind == "Float16"}:
        frame = frame.cast(halves)
    wide = [name for name, kind in kinds.items() if _WIDE.search(kind)]
    if not wide:
        return frame
    frame = frame.lazy().collect()
    return frame.with_columns(_narrowed(frame[name]) for name in wide)


def _narrowed(values: Any) -> Any:
    """In the first type that holds every value."""
    import polars as pl

    def with_type(kind: Any, narrow: Any) -> Any:
        if isinstance(kind, pl.List | pl.Array):
            return pl.List(with_type(kind.inner, narrow))
        if isinstance(kind, pl.Struct):
            return pl.Struct({part.name: with_type(part.dtype, narrow) for part in kind.fields})
        return narrow if _WIDE.fullmatch(repr(kind)) else kind

    for narrow in (pl.Int64, pl.Decimal(38, 0)):
        try:
            return values.cast(with_type(values.dtype, narrow))
        except pl.exceptions.PolarsError:
            continue
    return values.cast(with_type(values.dtype, pl.String))


def with_enums(frame: Any, view: str, groups: Collection[str]) -> str | None:
    """A query in which groups of type Enum have their own order again, if there are any."""
    casts = [
        f"CAST({quoting.name(name)} AS ENUM({quoting.strings(kind.categories)})) "
        f"AS {quoting.name(name)}"
        for name, kind in frame.lazy().collect_schema().items()
        if type(kind).__name__ == "Enum" and len(kind.categories) and key(name) in map(key, groups)
    ]
    return f"SELECT * REPLACE ({', '.join(casts)}) FROM {quoting.name(view)}" if casts else None
