"""A positive class against a negative one, or against the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from sqlmetrics._curves import planning, portable, running
from sqlmetrics._curves.blocks import Blocks
from sqlmetrics._errors import Error
from sqlmetrics._inputs import rows
from sqlmetrics._inputs.base import Plans
from sqlmetrics._request.catalog import Need
from sqlmetrics._request.labels import TRUTH_WORDS, Label
from sqlmetrics._request.metrics import Asked
from sqlmetrics._request.references import Expr, mentions, reference
from sqlmetrics._request.table import OUTCOMES
from sqlmetrics._request.thresholds import Grid, Listed

if TYPE_CHECKING:
    from sqlmetrics._request.base import Request
    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline


class TwoClasses(rows.RawRows):
    used = "is_positive IS NOT NULL"
    checks = "two_class_checks"

    @property
    def may_hold_confidences(self) -> bool:
        """Whether scores that are never below 0.5 are worth a warning."""
        if not self.score or self.score_of or self.multiclass:
            return False
        is_computed = isinstance(self.score, Expr)  # any condition may then narrow it
        return not any(is_computed or mentions(given, self.score) for given in self.where)

    def scored_by(self, given: object) -> Self:
        score = reference("other", given)
        unused = 0 if self.score_slot is None else self.unused_scores
        own = replace(self, score=score, prediction=None, score_of=None, unused_scores=unused)
        return replace(own, abstain=self.band)

    def is_positive(self, label: Label) -> bool:
        positive, negative = self.positive, self.negative
        if positive:
            if negative and not (label.means(positive) or label.means(negative)):
                raise Error(f"{label!r} is neither of the classes {positive!r} and {negative!r}.")
            return label.means(positive)
        number = TRUTH_WORDS.get(label.text.text.strip().lower(), label.number)
        if number not in (1, 0, -1):
            raise Error(f"{label!r} is not a class here. Use 1 or 0, or pass positive=.")
        return number == 1

    def fitted(self, metric: Asked) -> Asked:
        if elsewhere := self.fitted_elsewhere(metric):
            return elsewhere
        if metric.family == "classes":
            raise Error(
                f"{metric.name.text} is a metric of many classes. Ask metrics() for it with "
                "multiclass=True and without positive=, or choose one for two classes."
            )
        if metric.needs_scores:
            self.require_score(metric.name.text)
        if metric.entry.takes_any_score and self.ranks_missing:
            raise Error(f"{metric.name.text} has no value for a missing score. Skip those rows.")
        if metric.needs_amounts and not self.values:
            raise Error("value needs the worth of each outcome: values={'tp': 'amount', 'fp': -5}.")
        return self._with_worths(metric) if metric.needs_amounts else metric

    def _with_worths(self, value: Asked) -> Asked:
        """Where a decision's worths are fixed, its counts give its total, with no sum of its own."""

        def total(outcomes: Sequence[str]) -> str:
            terms = (f"{worth!r} * {name}" for name, worth in self.values if name in outcomes)
            return " + ".join(terms) or "0.0"

        if not self.amounts:
            return replace(value, own_formula=total(OUTCOMES))
        for side, outcomes in (("flagged", ("tp", "fp")), ("spared", ("fn", "tn"))):
            if not self.amounts.keys() & outcomes:
                known = ((f"{side}_worth", total(outcomes)), (f"{side}_unknown", "0"))
                return replace(value, known=known)
        return value

    def caveats(self, q: Request) -> list[str]:
        is_counted = q.family("counts") or not q.metrics
        has_rivals = self.unused_scores > 1 and self.score_slot is None
        if not (q.decision and q.decision.is_default and is_counted and has_rivals):
            return []
        return [
            f"With positive={self.positive!r}, a row is flagged when that class's score reaches "
            "0.5, not when it is the highest. Pass threshold= to choose, or use per_class() "
            "without positive= for the highest score."
        ]

    def add_rows(
        self,
        sql: Pipeline,
        q: Request,
        tally_by: str | None = None,
        add_bands: Callable[[], object] | None = None,
        **options: Any,
    ) -> None:
        """`tally_by` merges the rows that have the same "decisions" and band, or "scores".

        "blocks" is as "decisions", where the bands are blocks of scores.
        """
        # A loss is a function of each row's own score.
        tallies = tally_by in ("decisions", "blocks") and not q.family("probabilities")
        parses, is_confidence = sql.reading(q).parses, self.score_of == "prediction"
        # Labels are decoded late, on the few rows that are left, unless that gains nothing.
        if tallies:
            is_late = (parses or sql.target.checked) and sql.dialect.groups_exactly
        else:
            is_late = parses and bool(add_bands)
        is_late &= not is_confidence

        rows.add_weighed(sql, q, **options)
        if self.amounts:
            sql.add("two_classes/worths", q)
        if tally_by == "scores":
            sql.add("rows/tallies", q)
        if not is_late:
            self._add_labels(sql, q)
        if is_confidence:
            sql.add("two_classes/confidences", q)
        sql.add("two_classes/scored", q)
        if q.needing_probabilities or q.sums_scores:
            sql.add("two_classes/probabilities", q)
        if add_bands:
            add_bands()
        if is_late and tallies:
            self._add_tallies(sql, q, is_banded=bool(add_bands), in_blocks=tally_by == "blocks")
        if is_late:
            self._add_labels(sql, q)
        sql.add("two_classes/decided", q)
        if tallies and not is_late:
            sql.add("rows/tallies", q)
        if self.amounts or (q.family("probabilities") and self.score):
            sql.add("two_classes/amounts", q)
        q.add_keys(sql)

    def _add_labels(self, sql: Pipeline, q: Request) -> None:
        rows.add_labels(sql, q, "two_classes/labels")
        if self.missing_label == "negative":
            sql.add("two_classes/unreported", q)

    def _add_tallies(self, sql: Pipeline, q: Request, *, is_banded: bool, in_blocks: bool) -> None:
        if is_banded or any(group.period for group in q.groups):
            sql.fence()  # PostgreSQL would expect as many bands as scores, and plan for that
        if sql.dialect.has_plans and sql.target.checked and not (self.class_parts or is_banded):
            sql.add("rows/flags", q, as_numbers=True)
            sql.add("rows/tallies", q)
            sql.add("rows/flags", q, as_numbers=False)
        else:
            sql.add("rows/tallies", q, in_blocks=in_blocks)
        if is_banded and not (in_blocks or q.keys):
            sql.gather()

    def sum_rows(self, sql: Pipeline, q: Request, name: str, *by: str, **context: Any) -> str:
        """The measures of the last stage's rows, for each of the keys and these further columns."""
        about = f"The counts of each {by[-1]}." if by else "The counts."
        context = {"about": about, "own": "", "names": None, "are_few": False} | context
        return sql.add("two_classes/sums", q, name, keys=(*q.keys, *by), **context)

    def add_sums(self, sql: Pipeline, q: Request, **context: Any) -> None:
        # DuckDB's conditional counts are quick too, but not its conditional sums by group.
        is_quick = sql.dialect.has_plans and not (q.keys and (self.weight or self.amounts))
        self.add_rows(sql, q, _tally_by(sql, q, is_quick or sql.dialect.counts_directly))
        self.sum_rows(sql, q, "counts", **context)

    def add_bands(
        self,
        sql: Pipeline,
        q: Request,
        grid: Grid | Listed | None,
        *,
        places_skipped: bool = True,  # in band 0, and not in any band or none
        **context: Any,
    ) -> None:
        """The measures of each band: the rows that the same number of thresholds flag."""

        def add_bands() -> None:
            if isinstance(grid, Grid):
                sql.add("grids/nearest", q, grid=grid)
            sql.add("grids/banded", q, grid=grid)

        self.add_rows(sql, q, _tally_by(sql, q, sql.dialect.counts_directly), add_bands)
        if places_skipped:
            sql.add("grids/placed", q, lowest=0)
        self.sum_rows(sql, q, "bands", "band", **context)

    def plans(self, session: Session, q: Request) -> Plans:
        return planning.for_areas(session, q) if q.family("ranking") and q.exact else [None]

    def add_totals(self, sql: Pipeline, q: Request) -> None:
        if q.family("ranking"):
            (portable.chosen(sql) if q.exact else Blocks()).add_totals(sql, q)
        else:
            self.add_sums(sql, q)

    def add_areas(self, sql: Pipeline, q: Request, metrics: Sequence[Asked]) -> None:
        sql.add("curves/levels", q)
        running.add(sql, q, need=Need.EVERY_SCORE)
        sql.add("curves/areas", q, metrics=metrics, columns={}, own_counts=None)

    def add_cells(self, sql: Pipeline, q: Request) -> None:
        self._add_named_sums(sql, q)
        sql.add("two_classes/cells", q)

    def add_classes(self, sql: Pipeline, q: Request, *, as_text: bool = False) -> None:
        self._add_named_sums(sql, q, "text" if as_text else None)
        sql.add("two_classes/classes", q)

    def add_against_rest(self, sql: Pipeline, q: Request) -> None:
        self.add_rows(sql, q)
        sql.add("two_classes/against_rest", q)

    def naming(self, sql: Pipeline, q: Request, *, is_stored: bool = False) -> str:
        """Whether classes go by "text" or by "number". Declared types change nothing stored."""
        reading = sql.reading(q)
        is_text = reading.is_text and (sql.target.checked or not is_stored)
        return "text" if self.multiclass or is_text or not reading.numeric else "number"

    def _add_named_sums(self, sql: Pipeline, q: Request, names: str | None = None) -> None:
        names = names or self.naming(sql, q)
        self.add_sums(sql, q, names=names)
        sql.add("two_classes/named", q, names=names, stored=False, keys=())

    def add_dummies(self, sql: Pipeline, q: Any) -> None:
        totals, learned = sql.last, ["(tp + fn)", "(fp + tn)"]
        if q.train:
            q.train.table.add_rows(sql, q.train, "decisions")
            sql.add("two_classes/training", q.train)
            learned = ["learned_positives", "learned_negatives"]
        elif q.learned or q.shares:
            shares = [[s for c, s in q.shares if self.is_positive(c) == side] for side in (1, 0)]
            learned = [repr(float(share)) for share in q.learned or map(sum, shares)]
        flags = not q.constant or self.is_positive(q.constant)
        sql.add("two_classes/dummies", q, totals=totals, learned=learned, constant_flags=flags)
        sql.add("two_classes/expected", q)
        sql.add("two_classes/dummy_figures", q)


def _tally_by(sql: Pipeline, q: Request, counts_directly: bool) -> str | None:
    """A label that must be parsed is always tallied first."""
    return None if counts_directly and not sql.reading(q).parses else "decisions"
