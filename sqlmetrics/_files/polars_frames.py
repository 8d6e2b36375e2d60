"""Carries the Polars types that are lost or refused on the way through Arrow to DuckDB."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from sqlmetrics._errors import Error
from sqlmetrics._files import arrow_tables, quoting
from sqlmetrics._files.layout import kept, key

_WIDE = re.compile(r"U?Int128")


def tidied(frame: Any, wanted: Collection[str] | None) -> Any:
    """As Arrow. With `wanted`, only those columns are kept. The user's frame is not changed."""
    names = frame.lazy().collect_schema().names()
    frame = frame.lazy().drop(set(names) - set(kept(names, wanted))).collect()
    wide = [name for name, kind in frame.schema.items() if _WIDE.search(repr(kind))]
    try:
        table = frame.with_columns(_narrowed(frame[name]) for name in wide).to_arrow()
    except ImportError:
        raise Error("Reading a Polars table needs pyarrow: pip install pyarrow") from None
    return arrow_tables.tidied(table, None)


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
