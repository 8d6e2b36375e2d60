"""Puts the arrays of a question into its in-memory source, so that all its columns are names."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from itertools import count
from typing import Any, TypeVar

from sqlmetrics._errors import Error
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import ArrayColumn, Column
from sqlmetrics._request.sources import InMemory, NoTable, Source, index_of
from sqlmetrics._request.table import Table

R = TypeVar("R", bound=Request)


def with_arrays_as_columns(request: R) -> R:
    given: dict[Source, dict[ArrayColumn, None]] = {}
    parts: list[Request] = [request, *request.sides]
    for table, columns in (read for part in parts for read in part.reads):
        own = [column for column in columns.values() if isinstance(column, ArrayColumn)]
        if own or isinstance(table.source, NoTable):
            _require_matching_rows(table.source, own)
            given.setdefault(table.source, {}).update(dict.fromkeys(own))
    if not given:
        return request
    sources: dict[Source, Source] = {}
    names: dict[tuple[Source, ArrayColumn], Column] = {}
    for source, own_arrays in given.items():
        sources[source], named = _widened(source, own_arrays)
        names |= {(source, array): Column(name, exact=True) for array, name in named.items()}

    def change(value: object, source: Source | None) -> object:
        if isinstance(value, ArrayColumn):
            return names.get((source, value), Column(value.name))  # type: ignore[arg-type]
        return sources.get(value, value) if isinstance(value, InMemory | NoTable) else value

    changed: R = _rebuilt(request, change, None)
    return changed


def _require_matching_rows(source: Source, own: list[ArrayColumn]) -> None:
    if (size := getattr(source, "size", None)) is None:
        raise Error(
            f"The array given as {own[0].name} needs rows in memory to pair with, and {source!r} "
            "has no row order. Name one of its columns, or pass a DataFrame as the source."
        )
    for array in (array for array in own if len(array.values.series) != size):
        raise Error(
            f"The array given as {array.name} has {len(array.values.series):,} values, but there "
            f"are {size:,} rows. Give one value for each row, or the name of a column."
        )
    index_of(source, own)


def _widened(source: Any, given: Iterable[ArrayColumn]) -> tuple[InMemory, dict[ArrayColumn, str]]:
    import pandas as pd

    if isinstance(source, NoTable):
        source = InMemory("pandas", pd.DataFrame(index=pd.RangeIndex(source.size)))
    data, names, added = source.data, {}, {}
    own = source.column_names
    taken = {str(name).lower() for name in own}
    for array in given:
        series = array.values.series
        is_theirs = source.library == "pandas" and own.count(array.name) == 1
        if is_theirs and data[array.name].equals(series):
            names[array] = array.name
            continue
        options = (array.name + (f"_{n}" if n > 1 else "") for n in count(1))
        names[array] = name = next(option for option in options if option.lower() not in taken)
        taken.add(name.lower())
        added[name] = series
    if source.library == "pandas":
        more = pd.DataFrame({n: s.array for n, s in added.items()}, index=data.index, copy=False)
        return InMemory("pandas", pd.concat([data, more], axis="columns")), names
    import pyarrow as pa

    from sqlmetrics._files.frames import tidied

    added = {name: tidied(pd.DataFrame({name: s.array}), None)[name] for name, s in added.items()}
    if source.library == "polars":
        import polars as pl

        columns = (pl.Series(name, pa.array(series)) for name, series in added.items())
        return InMemory("polars", data.with_columns(*columns)), names
    data = pa.table(data)
    for name, series in added.items():
        data = data.append_column(name, pa.array(series))
    return InMemory("arrow", data), names


def _rebuilt(value: Any, change: Callable[[object, Any], object], source: Source | None) -> Any:
    """A copy of nested dataclasses and tuples. Each part is changed with the source that it reads."""
    if (changed := change(value, source)) is not value or isinstance(value, InMemory):
        return changed
    if isinstance(value, tuple):
        return tuple(_rebuilt(item, change, source) for item in value)
    if not is_dataclass(value):
        return value
    source = value.table.source if isinstance(value, Request) else source
    twin = copy.copy(value)
    for name in (field.name for field in fields(value)):
        is_label = isinstance(value, Table) and name == "label" and value.labels
        own = value.labels if is_label else source  # type: ignore[union-attr]
        object.__setattr__(twin, name, _rebuilt(getattr(value, name), change, own))
    return twin
