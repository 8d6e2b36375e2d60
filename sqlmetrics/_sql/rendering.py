"""Renders a template as a syntax tree. The user's names and values become placeholders."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import is_dataclass
from functools import cache

import jinja2
import sqlglot
from jinja2.bccache import Bucket

from sqlmetrics._request.labels import TRUTH_WORDS
from sqlmetrics._request.references import Name, Text
from sqlmetrics._request.table import OUTCOMES
from sqlmetrics._sql import formulas
from sqlmetrics._sql.loader import TEMPLATES
from sqlmetrics._sql.trees import Node, balanced
from sqlmetrics._version import __version__

_bindings: ContextVar[list[object]] = ContextVar("bindings")


class Keys(tuple[str, ...]):
    """The columns that tell groups apart. Printed, each is followed by a comma."""

    def __str__(self) -> str:
        return "".join(f"{key}, " for key in self)

    def plus(self, *more: str) -> Keys:
        return Keys((*self, *more))

    @property
    def partition(self) -> str:
        return f"PARTITION BY {', '.join(self)}" if self else ""

    def match(self, left: str, right: str) -> str:
        return " AND ".join(f"SAME_GROUP({left}.{key}, {right}.{key})" for key in self) or "TRUE"


def parsed(template: str, context: Mapping[str, object], bindings: list[object]) -> Node:
    """The placeholder :p7 stands for `bindings[7]`."""
    token = _bindings.set(bindings)
    try:
        return sqlglot.parse_one(_environment().get_template(f"{template}.sql").render(context))
    finally:
        _bindings.reset(token)


def _placeholder(value: object) -> object:
    if not is_dataclass(value):
        return value
    bindings = _bindings.get()
    bindings.append(value)
    return f":p{len(bindings) - 1}"


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """In the user's private folder under the temporary one. It saves a process 0.1 s."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # the disk is full, or the folder has been cleared away
            super().dump_bytecode(bucket)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        finalize=_placeholder,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):  # there is no such folder to be had
        environment.bytecode_cache = _CompiledTemplates(pattern=f"sqlmetrics-{__version__}-%s")
    environment.filters["chained"] = balanced
    environment.globals.update(
        zip=zip,
        text=Text,
        alias=Name,
        outcomes=OUTCOMES,
        truth_words=TRUTH_WORDS,
        formula=formulas.formula,
        formula_on_one_row=formulas.formula_on_one_row,
        slope=formulas.slope,
        aggregates=formulas.aggregates,
        from_aggregates=formulas.from_aggregates,
        counts_in_denominator=formulas.counts_in_denominator,
    )
    return environment
