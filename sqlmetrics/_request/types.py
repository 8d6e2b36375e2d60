"""From the engines' many type names to the few kinds that matter here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal, TypeAlias, get_args

from sqlmetrics._errors import Error, listing
from sqlmetrics._request.references import text_argument

# "number" is any that is not known to be a double. "symbol" is an enum or padded text, "time" a
# date or a timestamp of either kind, and "period" the start of one that we have computed.
Kind: TypeAlias = Literal[
    "boolean", "integer", "double", "number", "text", "symbol",
    "date", "timestamp", "timestamptz", "time", "period", "nested",
]  # fmt: skip
TEXTS = ("text", "symbol")
NUMBERS = ("integer", "double", "number")
TIMES = ("date", "timestamp", "timestamptz", "time")

_WRAPPER = re.compile(r"^((nullable|lowcardinality)\(|simpleaggregatefunction\(\w+, )+")
_PATTERNS: dict[str, Kind] = {
    r".*\]$|(array|struct|map|row|record|tuple|union|list|nested|vector)\b": "nested",
    r"bool(ean)?\b": "boolean",
    r"u?((tiny|small|medium|big|huge|byte)?int\d*|integer|long|(small|big)?serial)\b": "integer",
    r"(double|float8|float64)\b": "double",
    r"(b?float|real|decimal|(big)?numeric|number)": "number",
    r"(n?varchar|character varying|string|(tiny|medium|long)?text)": "text",
    r"(n?char|bpchar|citext|fixedstring|enum|symbol)": "symbol",
    r"date(32)?\b": "date",
    r"timestamp(_?l?tz|.* with time zone)|datetimeoffset": "timestamptz",
    r"(timestamp|(small)?datetime)": "timestamp",
}
_GENERIC = ("boolean", "integer", "number", "text", "date", "timestamp", "timestamptz")


@cache
def by_name(type_name: object) -> Kind | None:
    name = _WRAPPER.sub("", str(type_name).strip().lower())
    return next((k for pattern, k in _PATTERNS.items() if re.match(pattern, name, re.S)), None)


def by_code(**codes: tuple[int, ...]) -> dict[object, Kind]:
    """For drivers that number their types: each kind with its numbers."""
    return {code: kind for kind in get_args(Kind) for code in codes.get(kind, ())}


def declared(argument: str, given: object) -> tuple[tuple[str, Kind], ...]:
    if not isinstance(given, Mapping):
        raise Error(f"{argument} must map columns to types, as in {{'score': 'number'}}.")
    found = []
    for column, name in given.items():
        if not (kind := by_name(text_argument(f"The type of {column!r}", name))):
            raise Error(
                f"The type {name!r}, given for {column!r}, is not one that we can use. Leave that "
                f"column out of {argument}, or choose from {listing(_GENERIC)}."
            )
        found.append((text_argument(f"A column in {argument}", column), kind))
    return tuple(found)


def is_partly_text(kinds: Iterable[Kind | None]) -> bool:
    return len({kind in TEXTS for kind in kinds if kind}) > 1
