"""What `drift` and `estimate` share: rows in the bins of a reference, matched by group."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from sqlmetrics._errors import Error
from sqlmetrics._inputs import data_checks
from sqlmetrics._inputs.base import Plans
from sqlmetrics._inputs.two_classes import TwoClasses
from sqlmetrics._questions.base import Asker, Question
from sqlmetrics._questions.quantiles import Quantiles
from sqlmetrics._request import arguments
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import ArrayColumn
from sqlmetrics._request.sources import NoTable

if TYPE_CHECKING:
    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline

_MOST_BINS = 200  # each edge takes three columns, and engines limit those


@dataclass(frozen=True, kw_only=True)
class Scores(Question):
    """One table's rows, with the sum of their scores."""

    sums_scores = True

    table: TwoClasses

    @property
    def matching(self) -> list[str]:
        """The keys that a reference has too. It is pooled over periods."""
        return [key for key, group in zip(self.keys, self.groups, strict=True) if not group.period]


@dataclass(frozen=True, kw_only=True)
class Referring(Scores):
    reference: Scores | None
    bins: int | tuple[float, ...]  # so many quantile bins, or their inner edges

    def __post_init__(self) -> None:
        super().__post_init__()
        theirs, source = self.reference, self.table.source
        if not theirs or (theirs.table.source == source and not isinstance(source, NoTable)):
            return
        own = (*theirs.table.columns.values(), theirs.table.threshold)
        for column in theirs.columns.values():
            if isinstance(column, ArrayColumn) and column not in own:
                raise Error(
                    f"The array given as {column.name} says nothing of the reference's rows. Put "
                    "it in each table as a column, and give that column's name."
                )

    @property
    def size(self) -> int:
        return self.bins if isinstance(self.bins, int) else len(self.bins) + 1

    @property
    def quantiles(self) -> Quantiles | None:
        if not (self.reference and isinstance(self.bins, int) and self.bins > 1):
            return None
        table, groups = self.reference.table.without_labels, self.reference.groups
        return Quantiles(table=table, groups=groups, bins=self.bins)

    @property
    def sides(self) -> tuple[Request, ...]:
        return (self, self.reference) if self.reference else (self,)

    def with_tables(self, change: Callable[[Any], Any]) -> Self:
        reference = self.reference and self.reference.with_tables(change)
        return replace(self, table=change(self.table), reference=reference)

    def trials(self) -> list[Question]:
        """One bin, and no group, is enough to vet a reference."""
        pooled = self.reference and replace(self.reference, groups=())
        return [replace(self, groups=(), reference=pooled, bins=1)]

    def plans(self, session: Session) -> Plans:
        if self.reference:
            self._vet_reference(session, self.reference)
        return self.quantiles.plans(session) if self.quantiles else [None]

    def add_tallies(self, sql: Pipeline, *, by_decision: bool = False) -> str:
        """Our rows, tallied by bin. Returns the stage with the reference's bins."""
        reference, quantiles, edges = self.reference, self.quantiles, None
        assert reference

        def add_edges(sql: Pipeline) -> None:
            assert quantiles
            quantiles.add_bins(sql)
            sql.add("reference/edges", quantiles)

        edges = sql.nested(add_edges) if quantiles else None
        binned = partial(sql.add, "reference/binned", edges=edges, bins=self.bins, size=self.size)
        reference.table.add_rows(sql, reference, "decisions", partial(binned, reference))
        cells = sql.add("reference/cells", reference, "reference", by_decision=by_decision)
        sql.has_parts = True
        self.table.add_rows(sql, self, "decisions", partial(binned, self))
        return cells

    def _vet_reference(self, session: Session, reference: Scores) -> None:
        table = reference.table
        # Our own rows have drawn any warning about the threshold.
        decision = reference.decision and replace(reference.decision, is_default=False)
        checks = data_checks.alone(session, reference := replace(reference, decision=decision))
        table.vet(session, reference, checks)
        if not checks["used"]:
            needs = "a score and a label that can be trusted" if table.label else "a score"
            raise Error(
                f"The reference is empty: it has no row with {needs}. Check its source and where=."
            )
        table.report_skipped(reference, checks, " of the reference")


def reference_table(given: object, what: str) -> TwoClasses:
    if not isinstance(given, Asker) or not isinstance(given._table, TwoClasses):
        raise Error(
            f"The reference of {what} must be a Predictions of two classes, such as "
            f"p.replace(where=...) for the training period, not {given!r}."
        )
    given._table.require_score("The reference")
    given._table.require_answers("A reference")
    return given._table


def bins(given: int | Iterable[float]) -> int | tuple[float, ...]:
    if arguments.is_number(given):
        return arguments.whole_number("bins", given, at_least=1, at_most=_MOST_BINS)
    return edges(given)


def edges(given: object) -> tuple[float, ...]:
    found = sorted({arguments.number("Each edge in bins", e) for e in arguments.one_or_many(given)})
    if len(found) >= _MOST_BINS:
        raise Error(f"bins may list at most {_MOST_BINS - 1} edges, not {len(found):,}.")
    return tuple(found)
