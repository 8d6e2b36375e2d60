"""What `by=` asks for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlmetrics._errors import Error
from sqlmetrics._request import arrays
from sqlmetrics._request.arguments import one_or_many
from sqlmetrics._request.references import (
    Column,
    Expr,
    Name,
    Period,
    Reference,
    ReferenceLike,
    reference,
    text_argument,
)

_MOST_NAMES = 100
_NAMED = Column | Expr | Period
_Key: TypeAlias = ReferenceLike | Period
By: TypeAlias = _Key | Sequence[_Key | Mapping[str, _Key]] | Mapping[str, _Key] | None


@dataclass(frozen=True)
class Group:
    name: Name
    column: Reference
    period: Period | None = None

    @property
    def is_zoned(self) -> bool:
        return self.period is not None and self.period.timezone != "UTC"


def groups(by: object, table: Any = None) -> tuple[Group, ...]:
    """`table` tells an array of values from one of column names."""
    found: list[Group] = []
    for item in [] if by is None else listed(by, table):
        if isinstance(item, Mapping):
            found += [_group(key, text_argument("A group's name", n)) for n, key in item.items()]
        else:
            found.append(_group(item, None))
    return tuple(found)


def listed(by: Any, table: Any) -> list[Any]:
    if not arrays.is_array(by):
        return one_or_many(by)
    source = getattr(table, "source", None)
    has_rows = getattr(source, "size", None) == len(by)
    if (names := arrays.column_names(by)) is not None:
        return [by[name] if has_rows else name for name in names]
    if len(by) > _MOST_NAMES or not all(isinstance(name, str | _NAMED) for name in by):
        return [by]
    if not has_rows:
        return list(by)
    columns = {str(name).lower() for name in source.column_names}  # type: ignore[union-attr]
    return list(by) if len(by) and all(str(name).lower() in columns for name in by) else [by]


def _group(key: object, name: str | None) -> Group:
    period = key if isinstance(key, Period) else None
    column = (
        period.column if period else reference("by" if not arrays.is_array(key) else "group", key)
    )
    if name is None:
        if not isinstance(column, Column):
            raise Error(f"A group by an expression needs a name: by={{'my_group': {key!r}}}.")
        name = column.name
    return Group(Name(name), column, period)
