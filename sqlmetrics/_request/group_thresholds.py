"""Thresholds that were tuned for each group, from the result of `best_threshold`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from itertools import product
from typing import Any, TypeAlias

from sqlmetrics._errors import Error, listing
from sqlmetrics._request import arguments, labels
from sqlmetrics._request.ages import on_utc_clock
from sqlmetrics._request.groups import Group
from sqlmetrics._request.labels import Label
from sqlmetrics._request.references import Column, Expr, Name, Period
from sqlmetrics._request.types import Kind

_ATTRIBUTE = "sqlmetrics_groups"
Key: TypeAlias = Label | datetime | None


@dataclass(frozen=True)
class GroupThresholds:
    groups: tuple[Group, ...]
    rows: tuple[tuple[tuple[Key, ...], float], ...]  # the groups' values, and their threshold
    knows_groups: bool = False  # how they were defined, and not only their names

    @property
    def forms(self) -> list[str]:
        """Whether each group's values are compared as a "time", a "number" or "text"."""
        columns = zip(*(keys for keys, _ in self.rows), strict=True)
        return [_form([value for value in column if value is not None]) for column in columns]

    @property
    def key_names(self) -> list[str]:
        return [f"key_{i}" for i in range(len(self.groups))]

    def by_key(self, kinds: Sequence[Kind | None]) -> dict[tuple[str | float | None, ...], float]:
        """The groups' values in their forms. Of two that then agree, the first counts."""
        forms, found = self.forms, dict[tuple[str | float | None, ...], float]()
        for keys, threshold in self.rows:
            found.setdefault(tuple(map(_in_form, keys, forms)), threshold)
        for values, threshold in list(found.items()):
            for spelling in product(*map(_spellings, values, kinds)):
                found.setdefault(spelling, threshold)
        return found

    def grouped_as(self, by: tuple[Group, ...]) -> GroupThresholds:
        """A group that the frame only names means what it means in the call: a period, say."""
        named = {} if self.knows_groups else {group.name: group for group in by}
        groups = tuple(named.get(group.name, group) for group in self.groups)
        rows = tuple(
            (
                tuple(
                    _start(k, g.period) if g.period else k
                    for k, g in zip(keys, groups, strict=True)
                ),
                value,
            )
            for keys, value in self.rows
        )
        return GroupThresholds(groups, rows, knows_groups=True)


def remembered(groups: tuple[Group, ...]) -> dict[str, Any]:
    """What a result's `attrs` keep of its groups. It is plain data, since pandas stores it as JSON."""
    return {
        _ATTRIBUTE: {
            g.name.text: [asdict(g.column), g.period and [g.period.unit, g.period.timezone]]
            for g in groups
        }
    }


def _recalled(name: str, fields: dict[str, Any], period: list[str] | None) -> Group:
    column = Expr(**fields) if "sql" in fields else Column(**fields)
    return Group(Name(name), column, Period(column, *period) if period else None)


def from_frame(frame: Any) -> GroupThresholds | float:
    names = [str(name) for name in frame.columns]
    if "threshold" not in names:
        raise Error(
            "A DataFrame of thresholds needs a `threshold` column, as best_threshold gives."
        )
    names = names[: names.index("feasible" if "feasible" in names else "threshold")]
    cells = frame.astype(object).where(frame.notna(), None)
    keys = [tuple(_key(row[name]) for name in names) for row in cells.to_dict("records")]
    if len(set(keys)) < len(keys):
        raise Error(
            f"The thresholds have several rows for one group of {listing(names) or 'all rows'}."
        )
    rows = tuple(
        (key, arguments.number("Each threshold", value))
        for key, value in zip(keys, cells["threshold"], strict=True)
        if value is not None
    )
    if not rows:
        raise Error("The DataFrame holds no threshold: none was feasible. Relax the constraints.")
    if not names:
        return rows[0][1]
    known = frame.attrs.get(_ATTRIBUTE, {})
    groups = (_recalled(n, *known[n]) if n in known else Group(Name(n), Column(n)) for n in names)
    return GroupThresholds(tuple(groups), rows, knows_groups=known.keys() >= set(names))


def comparable(value: object) -> tuple[str, str | float | None]:
    """The form in which a column is compared with one value, and the value in that form."""
    key = _key(value)
    form = _form([] if key is None else [key])
    return form, _in_form(key, form)


def _form(values: list[Label | datetime]) -> str:
    if values and all(isinstance(value, datetime) for value in values):
        return "time"
    named = [v for v in values if isinstance(v, Label) and v.type_name != "str"]
    is_numeric = values and len(named) == len(values)
    return "number" if is_numeric and all(v.number is not None for v in named) else "text"


def _key(value: object) -> Key:
    value = arguments.plain(value)
    if isinstance(value, date):
        return on_utc_clock(datetime.fromisoformat(value.isoformat()))
    is_plain = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return None if value is None else labels.label("A group", value if is_plain else str(value))


def _in_form(key: Key, form: str) -> str | float | None:
    if isinstance(key, Label):
        return key.number if form == "number" else key.text.text
    return key.isoformat(" ") if key else None


def _spellings(value: str | float | None, kind: Kind | None) -> list[str | float | None]:
    """What SQL may make of a value that a driver gave as this one."""
    if kind == "symbol" and isinstance(value, str):
        return [value, value.rstrip(" \0")]  # a cast to text drops the padding
    if kind in ("number", None) and isinstance(value, float):
        from numpy import float32

        # A 32-bit 0.1 is widened to 0.10000000149 in some places, and not in others.
        if value in (both := [float(float32(value)), float(str(float32(value)))]):
            return [*both]
    return [value]


def _start(key: Key, period: Period) -> datetime | None:
    """Thresholds of days must not pass for thresholds of weeks."""
    if key is None:
        return None
    with suppress(ValueError):
        time = (
            on_utc_clock(datetime.fromisoformat(key.text.text)) if isinstance(key, Label) else key
        )
        midnight = time.hour == 0
        first = midnight and time.day == 1
        starts = {"hour": True, "day": midnight, "week": midnight and not time.weekday()}
        starts |= {
            "month": first,
            "quarter": first and time.month % 3 == 1,
            "year": first and time.month == 1,
        }
        if starts[period.unit] and not (time.minute or time.second):
            return time
    raise Error(
        f"{key}, in the thresholds, starts no {period.unit}. Group by the period that they were tuned by."
    )
