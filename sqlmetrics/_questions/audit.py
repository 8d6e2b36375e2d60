"""`audit`: how many rows are used, and why the others are not."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmetrics._inputs import data_checks
from sqlmetrics._inputs.rows import RawRows
from sqlmetrics._questions.base import Answer, Asker, Question
from sqlmetrics._request.groups import By

if TYPE_CHECKING:
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksAudit(Asker[Answer]):
    def audit(self, *, by: By = None) -> Answer:
        """How many rows there are, how many are used, and why the others are not.

        >>> p.audit()[["n_rows", "n_used", "missing_label", "positives"]]
           n_rows  n_used  missing_label  positives
        0    5000    5000              0        109
        """
        predicts = self._table.score_parts or self._table.prediction
        decided: dict[str, Any] = {"threshold": None} if predicts else {}
        return self._answer(Audit(**self._scope(by, needs_label=self._table.many, **decided)))


class Audit(Question):
    counts_first_cause: ClassVar[bool] = False

    table: RawRows

    def trials(self) -> list[Question]:
        return [replace(self, groups=())]

    @property
    def expected_range(self) -> None:
        return None

    @property
    def caveats(self) -> list[str]:
        return []

    def build(self, sql: Pipeline) -> None:
        self.table.add_rows(sql, self, keeps_weightless=True)
        sql.add("rows/invalid", self)
        sql.result("questions/audit", self)

    def vet(self, session: Session, checks: Checks) -> None:
        data_checks.reject_bad_rows(session, self, checks)


class Reasons(Audit):
    """A row that is left out counts under one cause only, so that the causes add up."""

    counts_first_cause = True


class InvalidRows(Question):
    """One row if the table holds any that make a call raise, and that generated SQL skips."""

    table: RawRows

    def build(self, sql: Pipeline) -> None:
        self.table.add_rows(sql, self)
        sql.add("rows/invalid", self)
        sql.result("probes/invalid_rows", self)
