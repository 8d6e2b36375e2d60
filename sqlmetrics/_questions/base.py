"""What all questions share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeAlias, TypeVar
from unicodedata import normalize

from sqlmetrics._errors import Error, counted, listing, warn
from sqlmetrics._inputs.base import Input, Plans
from sqlmetrics._inputs.rows import RawRows
from sqlmetrics._inputs.two_classes import TwoClasses
from sqlmetrics._questions import influence
from sqlmetrics._request import metrics as metric_names
from sqlmetrics._request.base import Request
from sqlmetrics._request.groups import By, groups
from sqlmetrics._request.metrics import Asked, Metrics
from sqlmetrics._request.references import Param, Reference, ReferenceLike
from sqlmetrics._request.sources import Reader

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Checks, Result, Session
    from sqlmetrics._sql.pipeline import Pipeline

Answer = TypeVar("Answer")
ThresholdLike: TypeAlias = "float | ReferenceLike | Param | pd.DataFrame | None"
Thresholds: TypeAlias = int | Iterable[float] | None

DEFAULT_METRICS = ("accuracy", "precision", "recall", "f1")
MAX_ROWS = 20_000_000
_UNDECIDED = object()


@dataclass(frozen=True, kw_only=True)
class Question(Request):
    """`build` makes its statement, and `answer` runs it."""

    result_kinds: ClassVar[dict[str, str]] = {}  # of the columns that are no numbers
    stored_columns: ClassVar[tuple[str, ...]] = ()  # what it needs of a rollup, beyond the counts
    keeps_clusters: ClassVar[bool] = False  # even without an interval

    table: Input

    def __post_init__(self) -> None:
        if self.table.values and not any(metric.needs_amounts for metric in self.metrics):
            # Columns that no metric needs are not read.
            object.__setattr__(self, "table", replace(self.table, values=()))
        if self.table.cluster and not (self.z or self.keeps_clusters):
            object.__setattr__(self, "table", replace(self.table, cluster=None))

    @property
    def columns(self) -> dict[str, Reference | Param]:
        return super().columns | self.table.further_columns(self, self.stored_columns)

    @property
    def caveats(self) -> list[str]:
        """What is doubtful about the question itself, whatever the data."""
        found = self.table.caveats(self)
        if self.z and (unbounded := [m for m in self.metrics if not m.entry.interval]):
            found += [f"{metric_names.no_interval_for(unbounded)}, so the bounds are undefined."]
        return found

    @property
    def influenced(self) -> list[Asked]:
        """The metrics whose intervals do not follow from totals, but from single rows."""
        bounded = [metric for metric in self.metrics if self.z and metric.has_interval]
        return [metric for metric in bounded if self.table.cluster or metric.needs_influence]

    def share_source(self, sql: Pipeline) -> None:
        """Totals and intervals must come from the same rows."""
        if self.influenced:
            sql.share_source(self)

    def add_intervals(self, sql: Pipeline) -> None:
        if metrics := self.influenced:
            totals = sql.last
            influence.add_own(sql, self.add_single_rows(sql), metrics)
            sql.add("beside", self, totals=totals)
        if self.z:
            sql.add("intervals/spread", self)
            sql.add("intervals/bounds", self)

    def add_single_rows(self, sql: Pipeline) -> Question:
        """The rows behind `influenced`. Returns the question as it sees them."""
        assert isinstance(self.table, RawRows)
        self.table.add_units(sql, self)
        return self

    def add_beside_clusters(self, sql: Pipeline) -> None:
        """Adds a stage, if it needs more of the clusters' influences than their variance."""

    def prepared(self, ask: Callable[[str, Question], pd.DataFrame]) -> Self:
        """With what it must first learn from one of the call's other `Predictions`."""
        return self

    def plans(self, session: Session) -> Plans:
        return [None]

    def answer(self, session: Session) -> pd.DataFrame:
        result = self.run(session)
        self.vet(session, result.checks)
        return self.finished(session, result)

    def vet_alone(self, session: Session) -> None:
        """Raises and warns of the rows as `answer` would."""
        self.vet(session, self.run(session).checks)

    def trials(self) -> Iterable[Question]:
        """Questions, as cheap as may be, that raise and warn of the rows as this one would."""
        return [self]

    @property
    def vetted_metrics(self) -> tuple[Asked, ...]:
        """Those that bring checks of the rows with them."""
        return tuple(m for m in self.metrics if m.family == "probabilities" or m.needs_amounts)

    def with_metrics(self, metrics: tuple[Asked, ...]) -> Self:
        return replace(self, metrics=metrics)

    def run(self, session: Session) -> Result:
        for plan in self.plans(session):
            result = session.run(self, checked=True, plan=plan)
            if not result.checks.get("gave_up"):
                break
        return result

    def vet(self, session: Session, checks: Checks) -> None:
        self.table.vet(session, self, checks)
        self.table.report_skipped(self, checks)
        influence.report_clusters(self, checks)

    def finished(self, session: Session, result: Result) -> pd.DataFrame:
        """The result with its types, after the warnings that it calls for."""
        from sqlmetrics._run import frames

        frame = frames.typed(result, self.kinds_of_result(session, result))
        if (missing := result.checks.get("no_amount")) and self.lacks_value(frame):
            warn(
                f"An amount in values= is missing in {counted(missing, 'row')}, so value is "
                "undefined wherever it is needed. Fill it in, for example with "
                "sm.expr('COALESCE(amount, 0)')."
            )
        self._report_similar_groups(frame)
        for caveat in (*self.caveats, *result.statement.caveats):
            warn(caveat)
        return frame

    def kinds_of_result(self, session: Session, result: Result) -> dict[str, str]:
        kinds = self.table.result_kinds(session, self, result.checks) | self.result_kinds
        own = [*(m.name.text for m in self.metrics), *(g.name.text for g in self.groups)]
        return {name: kind for name, kind in kinds.items() if name not in own}

    def lacks_value(self, frame: pd.DataFrame) -> bool:
        """A missing amount matters only where its row had that outcome."""
        names = [metric.name.text for metric in self.metrics if metric.needs_amounts]
        return bool(frame.filter(names).isna().any(axis=None))

    def _report_similar_groups(self, frame: pd.DataFrame) -> None:
        """In a file, 'DE' beside 'de ' is more often a slip than two groups."""
        for name in (group.name.text for group in self.groups):
            if isinstance(self.table.source, Reader) and frame[name].dtype.kind == "O":
                alike: dict[str, list[str]] = {}
                for value in frame[name].dropna().astype(str).unique():
                    # pandas writes 1 as 1.0 in a file where the column has a gap.
                    plain = normalize("NFKC", value).strip().casefold().removesuffix(".0")
                    alike.setdefault(plain, []).append(value)
                if twins := next((values for values in alike.values() if len(values) > 1), None):
                    warn(f"The groups {listing(twins)} of {name!r} look alike, but are kept apart.")


class Asker(ABC, Generic[Answer]):
    _table: Input

    @abstractmethod
    def _answer(self, question: Question, **others: object) -> Answer:
        """`others` are the further `Predictions` that the call was given."""

    @property
    def _rows(self) -> RawRows:
        assert isinstance(self._table, RawRows)
        return self._table

    def _paired_rows(self, what: str) -> RawRows:
        self._table.require_label(what)
        self._table.require_one_label(what, "metrics(ci=0.95) of each model")
        return self._rows

    def _two_classes(self, what: str) -> TwoClasses:
        self._table.require_two_classes(what)
        assert isinstance(self._table, TwoClasses)
        return self._table

    def _scope(
        self,
        by: By,
        metrics: Metrics = (),
        default: Sequence[str] = (),
        beta: float = 1.0,
        zero_division: object = None,
        threshold: object = _UNDECIDED,
        exact: bool = True,
        needs_label: bool = True,
        fitted_to: Input | None = None,
    ) -> dict[str, Any]:
        """The fields that most questions share."""
        table, by_groups = self._table, groups(by, self._table)
        table.require_groups(by_groups)
        if needs_label:
            table.require_label("This question")
        asked = metric_names.asked(metrics, table.default_metrics(default), beta, zero_division)
        asked = asked if exact else tuple(map(metric_names.banded, asked))
        return {
            "table": table,
            "groups": by_groups,
            "decision": None if threshold is _UNDECIDED else table.decision(threshold, by_groups),
            "metrics": tuple(map((fitted_to or table).fitted, asked)),
            "zero_division": metric_names.zero_division(zero_division),
        }


def require_count_metrics(metrics: Iterable[Asked]) -> None:
    for metric in metrics:
        if metric.family != "counts":
            raise Error(
                f"{metric.name.text} does not depend on a threshold. Ask metrics() for it, or "
                "choose a metric of the four counts, such as precision, recall or f1."
            )


def require_direction(metric: Asked) -> None:
    if metric.entry.better is None:
        raise Error(
            f"{metric.name.text} is neither better high nor better low. "
            "Choose a metric such as f1, recall or value."
        )
