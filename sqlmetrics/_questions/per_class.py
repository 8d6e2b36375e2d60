"""`per_class`: each class or tag against the rest."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlmetrics._curves.portable import Levels
from sqlmetrics._errors import Error
from sqlmetrics._inputs.base import Plans
from sqlmetrics._inputs.rows import RawRows
from sqlmetrics._inputs.two_classes import TwoClasses
from sqlmetrics._questions.base import Answer, Asker, Question
from sqlmetrics._request import arguments
from sqlmetrics._request import metrics as metric_names
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import Asked, Metrics

if TYPE_CHECKING:
    from sqlmetrics._run.session import Result, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksPerClass(Asker[Answer]):
    def per_class(
        self,
        metrics: Metrics = None,
        *,
        averages: bool = False,
        by: By = None,
        ci: float | None = None,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """The metrics of each class or tag against the rest.

        It takes metrics of the four counts and of the ranking. `averages` adds the rows micro,
        macro and weighted, and the classes are then text.

        >>> p.per_class(["precision", "recall"], averages=True).round(3)
          class_label     n  weight  precision  recall
        0           0  4891    4891      0.983   0.996
        1           1   109     109      0.574   0.248
        2       micro  5000    5000      0.980   0.980
        3       macro  5000    5000      0.779   0.622
        4    weighted  5000    5000      0.975   0.980
        """
        table = self._table
        asked = metric_names.asked(metrics, ("precision", "recall", "f1"), beta, zero_division)
        for metric in asked:
            if metric.family not in ("counts", "ranking") or metric.needs_amounts:
                remedy = "Set a class against the rest with positive=, and ask metrics()."
                is_of_one = metric.family in ("counts", "probabilities") and not table.is_tagged
                raise Error(
                    "per_class takes metrics of the four counts and of the ranking, not "
                    f"{metric.name.text}. {remedy if is_of_one else 'Ask metrics() for it.'}"
                )
            if metric.needs_scores and not table.score_parts:
                raise Error(f"{metric.name.text} needs a score for each class. Pass score=.")
        if ci is not None and table.cluster and table.is_tagged:
            raise Error("The interval of one tag cannot allow for clusters. Leave out cluster=.")
        scope = self._scope(by, zero_division=zero_division, threshold=None)
        scope["metrics"] = asked
        z = None if ci is None else confidence(ci)
        return self._answer(PerClass(**scope, z=z, averages=arguments.flag("averages", averages)))


@dataclass(frozen=True, kw_only=True)
class PerClass(Question):
    table: RawRows
    averages: bool = False

    @property
    def caveats(self) -> list[str]:
        note = "The averages have no interval here. Ask metrics() for one, as of f1_macro."
        return super().caveats + [note] * bool(self.z and self.averages)

    @property
    def influenced(self) -> list[Asked]:
        ranked = [m for m in self.family("ranking") if self.z and m.has_interval]
        return list(dict.fromkeys([*super().influenced, *ranked]))

    def plans(self, session: Session) -> Plans:
        return [None, Levels()]

    def build(self, sql: Pipeline) -> None:
        ranked = self.family("ranking")
        if ranked or self.influenced:
            sql.share_source(self)
        self.table.add_classes(sql, self, as_text=self.averages)
        each = self._with_two_classes(more_keys=("class_key",))
        if ranked or self.influenced:
            classes = sql.last
            self.table.add_against_rest(sql, self)
            rows = sql.resume(sql.last, self, "against_rest")
            if ranked:
                each.table.add_areas(sql, each, ranked)
                classes = sql.add("beside", each, totals=classes)
            if ranked and self.averages:
                sql.resume(rows, self)
                each.table.add_areas(sql, self._with_two_classes(), ranked)
                classes = sql.add("per_class/beside_pooled", self, classes=classes, metrics=ranked)
            sql.resume(classes, self)
        each.add_intervals(sql)
        sql.result("questions/per_class", self)

    def _with_two_classes(self, more_keys: tuple[str, ...] = ()) -> PerClass:
        """The question as the rows of `add_against_rest` see it."""
        table = replace(self.table.as_kind(TwoClasses), multiclass=False)
        return replace(self, table=table, more_keys=more_keys)

    def add_single_rows(self, sql: Pipeline) -> Question:
        sql.resume("against_rest", self)
        return self

    def kinds_of_result(self, session: Session, result: Result) -> dict[str, str]:
        kinds = super().kinds_of_result(session, result)
        return kinds | {"class_label": "text"} if self.averages else kinds
