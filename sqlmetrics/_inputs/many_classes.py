"""Any number of classes, each judged against the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from sqlmetrics._curves import grids, portable
from sqlmetrics._errors import Error, listing
from sqlmetrics._inputs import class_columns, lookups, matchups, rows
from sqlmetrics._inputs.base import Plans
from sqlmetrics._request.catalog import ALSO_FOR_MANY, AVERAGED
from sqlmetrics._request.labels import Label
from sqlmetrics._request.metrics import Asked
from sqlmetrics._request.references import reference

if TYPE_CHECKING:
    from sqlmetrics._request.base import Request
    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline

_FEW_SCORES = 5
_OF_ALL_SCORES = ("brier", "d2_brier", "hinge_loss")


class ManyClasses(rows.RawRows):
    outcomes = ()
    used = "actual IS NOT NULL"
    checks = "many_class_checks"

    def require_two_classes(self, what: str) -> None:
        raise Error(f"{what} needs two classes. Set one against the rest with positive=.")

    def require_score(self, what: str) -> None:
        self.require_two_classes(what)

    def scored_by(self, given: object) -> Self:
        """A column for each class, or one column of the kind that this model has."""
        bare = self.without_predictions
        if not class_columns.are_several(given):
            column = reference("other", given)
            if self.class_list:
                return replace(bare, class_list=column)
            return replace(bare, prediction=column, abstain=self.abstain)
        if not self.classes:
            raise Error("Scores for each class need the classes in their order: pass classes=.")
        return replace(bare, class_scores=class_columns.matched(self.classes, given))

    def place_of(self, label: Label) -> int | None:
        """A class's position in `classes`, where those are given."""
        alike = (self._places.get(spelling, []) for spelling in (label.text, label.number))
        places = sorted(i for found in alike for i in found if self.classes[i].means(label))
        if self.classes and not places:
            raise Error(f"{label!r} is not among the classes {listing(self.classes)}.")
        return places[0] if places else None

    @cached_property
    def _places(self) -> dict[object, list[int]]:
        """The classes by their text and by their number."""
        found: dict[object, list[int]] = {}
        for i, label in enumerate(self.classes):
            for spelling in {label.text, label.number} - {None}:
                found.setdefault(spelling, []).append(i)
        return found

    def default_metrics(self, names: Sequence[str]) -> Sequence[str]:
        return [f"{name}_macro" if name in AVERAGED else name for name in names]

    def fitted(self, metric: Asked) -> Asked:
        if elsewhere := self.fitted_elsewhere(metric):
            return elsewhere
        name, asked_as = metric.entry.name, metric.name.text
        if metric.entry.is_ordinal and not self.classes:
            raise Error(f"{name} needs the classes in their order: classes=['low', 'mid', 'high'].")
        if metric.family != "classes" and name not in ALSO_FOR_MANY:
            instead = {"roc_auc": "roc_auc_ovr", "average_precision": "average_precision_macro"}
            instead |= dict.fromkeys(AVERAGED, f"{asked_as}_macro")
            options = [f"ask for {instead[name]}, "] if name in instead else []
            options += (
                ["use per_class(), "]
                if metric.family != "probabilities" and name != "value"
                else []
            )
            raise Error(
                f"{asked_as} is a metric of two classes. With many, {''.join(options)}"
                f"{'or ' if options else ''}set one class against the rest with positive=."
            )
        if metric.needs_scores and not self.score_parts:
            raise Error(f"{asked_as} needs a score for each class: score={{class: column}}.")
        if metric.family != "counts":
            return metric
        entry = replace(metric.entry, family="classes", interval=ALSO_FOR_MANY[name])
        return replace(metric, entry=entry)

    def add_rows(self, sql: Pipeline, q: Request, tallies: bool = False, **options: Any) -> None:
        rows.add_weighed(sql, q, **options)
        tallies = tallies and not self.score_parts and sql.dialect.groups_exactly
        if tallies:
            sql.add("rows/tallies", q)
        is_numeric = sql.reading(q).numeric
        keys = [(c.number if is_numeric else c.text.text,) for c in self.classes]
        places = {key: i for i, key in reversed(list(enumerate(keys)))}  # the first of equal ones
        lookup = lookups.add(sql, q, ["number" if is_numeric else "text"], places)
        rows.add_labels(sql, q, "many_classes/labels", lookup=lookup)
        is_wide = len(self.score_parts) > _FEW_SCORES
        if is_wide and (lookup or self.labels) and sql.dialect.pushes_sums:
            sql.stages[sql.last].query.offset(0, copy=False)
        sql.add("many_classes/scored", q)
        sql.add("many_classes/decided", q)
        ranks = any(metric.entry.stem == "top_accuracy" for metric in q.metrics)
        misses = any(m.entry.name in _OF_ALL_SCORES for m in q.metrics) and self.score_parts
        ranks = ranks and bool(self.score_parts)
        if ranks or misses or any(metric.entry.rivals for metric in q.metrics):
            # Else what is computed from all scores would be computed again for each class.
            sql.fence(may_limit=is_wide)
        if ranks:
            sql.add("many_classes/ranks", q)
        if misses:
            sql.add("many_classes/misses", q)
        q.add_keys(sql)

    def add_sums(self, sql: Pipeline, q: Request) -> None:
        self.add_rows(sql, q, tallies=True)
        sql.add("many_classes/pairs", q)

    def add_against_rest(self, sql: Pipeline, q: Request) -> None:
        self.add_rows(sql, q)
        sql.add("many_classes/against_rest", q)

    def add_occurring_cells(self, sql: Pipeline, q: Request) -> None:
        self.add_sums(sql, q)
        sql.add("many_classes/occurring", q)
        self.add_names(sql, q, actual="actual_key", predicted="predicted_key")

    def add_classes(self, sql: Pipeline, q: Request, *, as_text: bool = False) -> None:
        self.add_sums(sql, q)
        self._add_counts(sql, q, fills=bool(self.classes))
        self.add_names(sql, q, class_label="class_key")

    def add_names(self, sql: Pipeline, q: Request, **columns: str) -> None:
        """Each of the columns, as the name of the class that another one holds the key of."""
        as_text = any(c.type_name == "str" for c in self.classes)
        names = [
            c.text.text if as_text or isinstance(c.value, str) else c.value + 0
            for c in self.classes
        ]
        lookup = lookups.add(sql, q, ["number"], {(i,): name for i, name in enumerate(names)})
        sql.add("many_classes/named", q, columns=columns, names=names, lookup=lookup)

    def _add_counts(self, sql: Pipeline, q: Request, *, fills: bool = False) -> str:
        sql.add("many_classes/sides", q)
        sql.add("many_classes/involved", q)
        if fills:
            sql.add("many_classes/numbered", q)
            grids.fill(sql, q, len(self.classes))
        return sql.add("many_classes/classes", q, key="band" if fills else "class_key")

    def plans(self, session: Session, q: Request) -> Plans:
        return [None, portable.Levels()]

    def add_class_counts(self, sql: Pipeline, q: Request, **context: object) -> None:
        """From decided rows to one row for each class, with all that its metrics need."""
        sql.add("many_classes/pairs", q, **context)
        self._add_counts(sql, q)
        self._add_across_classes(sql, q)

    def _add_across_classes(self, sql: Pipeline, q: Request, **context: object) -> None:
        if any(metric.entry.is_ordinal for metric in q.metrics):
            sql.add("many_classes/distances", q, **context)
        if any(metric.entry.skill_of for metric in q.metrics):
            sql.add("many_classes/own_shares", q, **context)

    def add_totals(self, sql: Pipeline, q: Request) -> None:
        self.add_rows(sql, q, tallies=True)
        decided = sql.last
        self.add_class_counts(sql, q)
        totals = sql.add("many_classes/totals", q)
        if ranked := [metric for metric in q.metrics if metric.entry.rivals]:
            sql.resume(decided, q)
            self.add_areas(sql, q, ranked)
            sql.add("beside", q, totals=totals)

    def add_areas(self, sql: Pipeline, q: Request, metrics: Sequence[Asked]) -> None:
        decided, kinds = sql.last, dict.fromkeys(metric.entry.rivals for metric in metrics)
        sql.add("many_classes/entries", q, kinds=list(kinds))
        sql.add("many_classes/matched", q, rows=decided)
        matchups.add_means(sql, q)

    def add_cells(self, sql: Pipeline, q: Request) -> None:
        self.add_sums(sql, q)
        checks = sql.checks()
        sql.add("many_classes/sides", q)
        sql.add("many_classes/class_list", q)
        sql.add("many_classes/group_list", q)
        sql.add("many_classes/matrix", q, checks=checks)
        self.add_names(sql, q, actual="actual_key", predicted="predicted_key")

    def add_dummies(self, sql: Pipeline, q: Any) -> None:
        totals = sql.last
        sql.add("many_classes/group_list", q)
        if q.train:
            q.train.table.add_rows(sql, q.train, tallies=True)
            sql.add("many_classes/pairs", q.train, "training")
        given = [*q.shares, *([(q.constant, 0.0)] if q.constant else [])]
        named = [(self.place_of(c) if self.classes else c.literal, share) for c, share in given]
        sql.add("many_classes/seen", q, named=named)
        sql.add("many_classes/expected", q)
        self._add_across_classes(sql, q, keys=(*q.keys, "strategy"))
        sql.add("many_classes/dummy_figures", q)
        sql.add("many_classes/beside_dummies", q, totals=totals)
