"""What a question may ask of any kind of table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from sqlmetrics._errors import Error
from sqlmetrics._request import thresholds
from sqlmetrics._request.group_thresholds import GroupThresholds
from sqlmetrics._request.groups import Group
from sqlmetrics._request.metrics import Asked
from sqlmetrics._request.references import Column
from sqlmetrics._request.table import OUTCOMES, Decision, Table

if TYPE_CHECKING:
    from sqlmetrics._curves.base import Curve
    from sqlmetrics._request.base import Request
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline

Plans: TypeAlias = "Sequence[Curve | None]"


class Input(Table, ABC):
    outcomes: ClassVar[tuple[str, ...]] = OUTCOMES  # the counts that a result shows
    soundness: ClassVar[str] = "TRUE"  # the condition under which its counts may be used
    has_plain_rows: ClassVar[bool] = True  # each is one of the source's, which fast curves need

    @property
    def answered(self) -> tuple[str, ...]:
        """The measures that add up to the weight of the rows that count."""
        return self.outcomes or ("total",)

    @property
    def has_whole_counts(self) -> bool:
        return not self.weight

    def decision(self, threshold: object, by: tuple[Group, ...] = ()) -> Decision:
        if threshold is not None:
            self.require_score("A threshold")
            self.require_threshold("threshold=")
        chosen = self.threshold if threshold is None else thresholds.threshold(threshold)
        if chosen is not None or self.prediction or (self.many and self.score_parts):
            return Decision(
                chosen.grouped_as(by) if isinstance(chosen, GroupThresholds) else chosen
            )
        if not self.score:
            raise Error(
                "There is nothing to evaluate: pass score= or prediction= as well as label=."
            )
        return Decision(thresholds.DEFAULT_THRESHOLD, is_default=True)

    def require_score(self, what: str) -> None:
        if not self.score:
            raise Error(f"{what} needs scores. Pass score=, the column that holds them.")

    def require_label(self, what: str) -> None:
        if not self.label:
            raise Error(
                f"{what} needs labels. Pass label= (or --label), the column with the true class. "
                "Without one, drift and estimate still work."
            )

    def require_two_classes(self, what: str) -> None:
        """Raises if every class is judged."""

    def require_one_label(self, what: str, instead: str) -> None:
        """Raises if an item has several."""

    def require_groups(self, groups: tuple[Group, ...]) -> None:
        """Raises if it cannot be grouped so."""

    def require_answers(self, what: str) -> None:
        if self.abstain:
            also = "" if self.band else ", prediction=None"
            raise Error(
                f"{what} has no place for abstentions. Ask metrics() for the answered rows and "
                f"their coverage, or use the scores alone: p.replace(abstain=None{also})."
            )

    def require_threshold(self, what: str) -> None:
        if self.band:
            raise Error(
                f"{what} needs one threshold, but abstain= has set two. Use the scores alone, with "
                "p.replace(abstain=None), or ask metrics() for each band that you consider."
            )

    def fitted_elsewhere(self, metric: Asked) -> Asked | None:
        """For the metrics that are the same for any number of classes, or of another kind."""
        name = metric.name.text
        if metric.family == "lists":
            raise Error(
                f"{name} is a metric of ranked lists. Ask ranking(query) for it, or give a check its query."
            )
        if metric.family == "tags" or metric.entry.name == "hamming_loss":
            raise Error(f"{name} is a metric of tags. Describe them with tag= or multilabel=.")
        if metric.family != "answers":
            return None
        if not self.abstain:
            raise Error(f"{name} needs abstain=. For the share with a label, see audit().")
        return metric.without_interval("with cluster=") if self.cluster else metric

    def default_metrics(self, names: Sequence[str]) -> Sequence[str]:
        return names

    def further_columns(self, q: Request, wanted: Sequence[str]) -> dict[str, Column]:
        """The columns that it reads beyond the user's, if the question wants these stored ones."""
        return {}

    def plans(self, session: Session, q: Request) -> Plans:
        """The curves to try for `add_totals`, in order. None is the portable SQL."""
        return [None]

    def caveats(self, q: Request) -> list[str]:
        """What is doubtful about a question, whatever the data."""
        return []

    def result_kinds(self, session: Session, q: Request, checks: Checks) -> dict[str, str]:
        """The types of a result's columns, where they depend on the table."""
        kind = "truth" if session.kinds(q).get("label") == "boolean" else "class"
        return dict.fromkeys(("actual", "predicted", "class_label"), kind)

    @abstractmethod
    def fitted(self, metric: Asked) -> Asked:
        """The metric as it is computed for this kind of table, or an error."""

    @abstractmethod
    def add_totals(self, sql: Pipeline, q: Request) -> None:
        """One row for each of the keys, with `n`, `n_skipped` and what the metrics need."""

    @abstractmethod
    def add_cells(self, sql: Pipeline, q: Request) -> None:
        """One row for each group and cell: `actual`, `predicted`, their keys, `n` and `weight`."""

    def add_occurring_cells(self, sql: Pipeline, q: Request) -> None:
        """The same, but it may leave out cells without rows."""
        self.add_cells(sql, q)

    @abstractmethod
    def vet(self, session: Session, q: Request, checks: Checks) -> None:
        """Turns the check columns of a result into errors and warnings."""

    @abstractmethod
    def report_skipped(self, q: Request, checks: Checks, rows_of: str = "") -> None: ...
