"""Class labels, and how a column is matched against them."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from sqlmetrics._errors import Error
from sqlmetrics._request.arguments import is_number, plain
from sqlmetrics._request.references import Text

TRUTH_WORDS = {"true": 1, "t": 1, "yes": 1, "false": 0, "f": 0, "no": 0}
_NUMERAL = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)")
_LARGEST_EXACT_INTEGER = 2**53


@dataclass(frozen=True)
class Label:
    value: bool | int | float | str
    # Python holds 1, 1.0 and True equal, but they must not share a cached statement.
    type_name: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "type_name", type(self.value).__name__)

    @property
    def text(self) -> Text:
        return Text(str(self.value).lower() if isinstance(self.value, bool) else str(self.value))

    @property
    def number(self) -> int | float | None:
        """The number that it spells, if any. '007' is a code, not a number."""
        value = self.value
        if isinstance(value, str):
            if value.lower() in ("true", "false"):
                return TRUTH_WORDS[value.lower()]
            if not _NUMERAL.fullmatch(value):
                return None
            value = float(value)
        if abs(value) >= _LARGEST_EXACT_INTEGER:
            return None
        return int(value) if value == int(value) else value

    @property
    def literal(self) -> Text | str:
        """For a template to print: the value in its own type."""
        if isinstance(self.value, str):
            return self.text
        return repr(self.value).upper()

    def means(self, other: Label) -> bool:
        if self.type_name == other.type_name == "str":
            return self.value == other.value
        return self.text == other.text or (self.number is not None and self.number == other.number)

    def __repr__(self) -> str:
        return repr(self.value)


def label(argument: str, value: object) -> Label:
    value = plain(value)
    if isinstance(value, str):
        return Label(str.__str__(value))
    if isinstance(value, bool):
        return Label(value)
    if isinstance(value, int):
        return Label(int(value))
    if is_number(value) and math.isfinite(number := float(str(value))):
        return Label(number)
    raise Error(f"{argument} must be one label (text, a number or a boolean), not {value!r}.")
