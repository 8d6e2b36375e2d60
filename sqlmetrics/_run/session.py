"""Runs requests on one open engine, and remembers what it has learned about the tables."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from sqlglot import exp

from sqlmetrics import _engines
from sqlmetrics._engines.base import Engine, Schema
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import Param, Reference
from sqlmetrics._request.sources import Reader, Source, TableName
from sqlmetrics._request.types import Kind
from sqlmetrics._run.attaching import Attachments
from sqlmetrics._sql import names, rereading
from sqlmetrics._sql.compile import CARRIER, CHECK_PREFIX, Statement, statement
from sqlmetrics._sql.target import Target

# Each check's total over the result's rows; for a MIN or a MAX, the set of its values.
Checks: TypeAlias = dict[str, Any]
Place: TypeAlias = tuple[object, str | None]  # con and dialect
R = TypeVar("R", bound=Request)
T = TypeVar("T")


@dataclass(frozen=True)
class Result:
    frame: pd.DataFrame
    checks: Checks
    statement: Statement


class Session:
    def __init__(self, engine: Engine, attachments: Attachments) -> None:
        self.engine, self.dialect = engine, engine.spelling()
        self.original = attachments.original
        self.inspected: dict[tuple[Source, Reference | Param], Kind | None] = {}
        self._is_stored = attachments.is_stored

    def kinds(self, request: Request) -> dict[str, Kind | None]:
        return self.target().kinds(request)

    def target(self, *, checked: bool = False, plan: object = None) -> Target:
        stored = frozenset(source for source, is_stored in self._is_stored.items() if is_stored)
        inspected = frozenset(self.inspected.items())
        return Target(self.dialect, checked=checked, plan=plan, inspected=inspected, stored=stored)

    def is_stored(self, source: Source) -> bool:
        """Whether it is known to hold its rows, unlike a view or a query."""
        test = self.dialect.view_test
        if source not in self._is_stored and isinstance(source, TableName) and test:
            parts = names.table_parts(source, self.dialect)
            path = ".".join(names.identifier(part).sql(self.dialect.sqlglot) for part in parts)
            given = (path, parts[-1].lower(), "".join(parts[-2:-1]))
            texts = (self.dialect.string(exp.Literal.string(text)) for text in given)
            sql = test.format(*(text.sql(self.dialect.sqlglot) for text in texts))
            self._is_stored[source] = not self.engine.rows(sql)
        return self._is_stored.get(source, False)

    def is_steady(self, request: Request) -> bool:
        """Whether a second read must give the same rows, unless someone writes in between."""
        return (
            not request.table.labels
            and self.is_stored(request.table.source)
            and rereading.is_repeatable(request, self.dialect, views_may_hide=True)
        )

    def can_rescan(self, request: Request) -> bool:
        """Whether a second read is also cheap. Text files are slow to read, and warehouses bill."""
        source = request.table.source
        is_slow = isinstance(source, Reader) and not source.is_quick
        is_slow |= not getattr(request.table, "has_plain_rows", True)
        return bool(self.dialect.view_test) and not is_slow and self.is_steady(request)

    def run(
        self, request: Request, *, checked: bool = False, plan: object = None, is_long: bool = False
    ) -> Result:
        compiled = statement(request, self.target(checked=checked, plan=plan))
        frame = (self.engine.fetch_long if is_long else self.engine.fetch)(compiled.sql)
        # Engines fold, shorten or rename aliases, so names go by position.
        frame.columns = pd.Index(compiled.columns)
        return Result(*_without_checks(frame, compiled.checks), compiled)

    def fetch(self, request: Request) -> pd.DataFrame:
        return self.run(request).frame

    def first_row(self, request: Request) -> tuple[Any, ...]:
        return self.engine.rows(statement(request, self.target()).sql)[0]

    def describe(self, request: Request) -> Schema:
        return self.engine.describe(statement(request, Target(self.dialect)).sql)


def with_session(request: R, place: Place, work: Callable[[Session, R], T]) -> T:
    """Calls `work` with the request's sources attached; again, if a guess about a file fails."""
    with _engines.opened(*place, request.table.anchor) as engine:
        attachments = Attachments(engine, request, has_database=place[0] is not None)

        def attempt() -> T:
            attached = attachments.attach(request)
            return work(Session(engine, attachments), attached)

        return attachments.retrying(attempt)


def _without_checks(frame: pd.DataFrame, merges: dict[str, str]) -> tuple[pd.DataFrame, Checks]:
    if not merges:
        return frame, {}
    checks: Checks = {}
    for name, merge in merges.items():
        values = frame[name].to_numpy()  # a Series would take longer than a small statement
        known = values[pd.notna(values)]
        found = int(known.astype("float64").sum()) if merge == "SUM" else set(known.tolist())
        checks[name.removeprefix(CHECK_PREFIX)] = found
    answer = frame.iloc[:, : frame.columns.get_loc(next(iter(merges)))]  # the checks come last
    if CARRIER in frame.columns:
        answer = answer[frame[CARRIER].to_numpy() == 0].reset_index(drop=True)
    return answer, checks
