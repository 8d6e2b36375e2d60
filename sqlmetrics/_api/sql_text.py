"""Answers as SQL text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sqlmetrics import _dialects
from sqlmetrics._api import connections
from sqlmetrics._api.in_memory import with_arrays_as_columns
from sqlmetrics._errors import warn
from sqlmetrics._inputs.base import Input
from sqlmetrics._questions import CountQuestions, Questions
from sqlmetrics._questions.base import Question
from sqlmetrics._request import arguments
from sqlmetrics._request.sources import Files, InMemory, Source, TableName
from sqlmetrics._request.table import Table

_STAND_IN_NOTE = "/* The source is not a table here. Load it into the table named below. */\n"


class CountText(CountQuestions[str]):
    """The same methods, each returning one read-only statement."""

    _stand_in = "predictions"

    def __init__(
        self,
        table: Input,
        dialect: str,
        ordered: bool,
        checks: tuple[Mapping[str, Any], ...] = (),
        con: object = None,
    ) -> None:
        self._table, self._checks, self._con = table, checks, con
        self._dialect = _dialects.named(dialect)
        self._ordered = arguments.flag("ordered", ordered)

    def _answer(self, question: Question, **others: Any) -> str:
        from sqlmetrics._sql.compile import statement
        from sqlmetrics._sql.target import Target

        theirs = ((p._table.source, p._place[0]) for p in others.values() if hasattr(p, "_place"))
        connections.report_namesakes([(self._table.source, self._con), *theirs])
        stand_ins: dict[Source, Source] = {}

        def as_table(table: Table) -> Source:
            source = table.source
            if isinstance(source, InMemory) or (isinstance(source, Files) and source.path == "-"):
                name = "labels" if source == self._table.labels else self._stand_in
            elif isinstance(source, Files) and not self._dialect.reads(source):
                name = source.stem
            else:
                return source
            is_taken = TableName(name) in stand_ins.values()
            return stand_ins.setdefault(
                source, TableName(f"{name}_{len(stand_ins) + 1}" if is_taken else name)
            )

        compiled = statement(
            with_arrays_as_columns(question).with_sources(as_table),
            Target(self._dialect, self._ordered),
        )
        for caveat in (*question.caveats, *compiled.caveats):
            warn(caveat)
        return _STAND_IN_NOTE + compiled.sql if stand_ins else compiled.sql

    def __repr__(self) -> str:
        return (
            f"<{self._dialect.name} SQL for {self._table.source!r}: call .metrics(), .sweep(), ...>"
        )


class SqlText(CountText, Questions[str]):
    """The methods of a `Predictions`, each returning one read-only statement."""
