"""Several labels for one item. Each pair of an item and a tag is a row of two classes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._curves.portable import Levels
from sqlmetrics._errors import Error, counted, warn
from sqlmetrics._inputs import data_checks, matchups
from sqlmetrics._inputs.base import Plans
from sqlmetrics._inputs.two_classes import TwoClasses
from sqlmetrics._request.catalog import AVERAGED, BY_NAME
from sqlmetrics._request.group_thresholds import GroupThresholds
from sqlmetrics._request.groups import Group
from sqlmetrics._request.metrics import Asked
from sqlmetrics._request.references import Column, Name, mentions
from sqlmetrics._request.table import EACH_TAG, Decision
from sqlmetrics._run.probes import Probe, keys_in

if TYPE_CHECKING:
    from sqlmetrics._request.base import Request
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline

_NOT_FOR_TAGS = ("kappa_linear", "kappa_quadratic", "roc_auc_ovo", "top_2_accuracy")


class Tags(TwoClasses):
    outcomes = ()
    may_hold_confidences = False

    @property
    def tag_group(self) -> Group:
        """As a result shows it."""
        return Group(Name(getattr(self.tag, "name", "tag")), self.tag or EACH_TAG)

    def require_two_classes(self, what: str) -> None:
        self.require_one_label(
            what, "per_class() and best_threshold(), or one tag as a Predictions of its own"
        )

    def require_score(self, what: str) -> None:
        self.require_two_classes(what)

    def require_one_label(self, what: str, instead: str) -> None:
        raise Error(f"{what} has no meaning where an item has several tags. Use {instead}.")

    def require_groups(self, groups: tuple[Group, ...]) -> None:
        if any(mentions(group.column, self.tag) for group in groups):
            raise Error("Groups hold whole items. For a row for each tag, use per_class().")

    def result_kinds(self, session: Session, q: Request, checks: Checks) -> dict[str, str]:
        return {"class_label": "class"}

    def decision(self, threshold: object, by: tuple[Group, ...] = ()) -> Decision:
        found = self.as_kind(TwoClasses).decision(threshold, (*by, self.tag_group))
        if found.by_group and self.tags:
            named = Column(self.tag_group.name.text)
            groups = (self.tag_group if g.column == named else g for g in found.by_group.groups)
            return Decision(GroupThresholds(tuple(groups), found.by_group.rows, knows_groups=True))
        return found

    def default_metrics(self, names: Sequence[str]) -> Sequence[str]:
        own = {"accuracy": "subset_accuracy", "balanced_accuracy": "hamming_loss"}
        return [own.get(name) or (f"{name}_macro" if name in AVERAGED else name) for name in names]

    def fitted(self, metric: Asked) -> Asked:
        name, asked_as = metric.entry.name, metric.name.text
        if metric.family not in ("classes", "tags") or name in _NOT_FOR_TAGS:
            instead = f"{name}_macro" if f"{name}_macro" in BY_NAME else "f1_macro"
            instead = "subset_accuracy or hamming_loss" if name == "accuracy" else instead
            raise Error(
                f"{asked_as} is no metric of tags. Ask for {instead}, or per_class() for each tag."
            )
        if metric.needs_scores and not self.score:
            raise Error(f"{asked_as} needs a score for each tag. Pass score=.")
        if metric.family == "tags":
            return metric
        return metric.without_interval("of tags")

    def plans(self, session: Session, q: Request) -> Plans:
        return [None, Levels()]

    def add_sums(self, sql: Pipeline, q: Request, **context: Any) -> None:
        self.add_rows(sql, q, keeps_weightless=True)
        pairs = sql.last
        items = sql.add("tags/items", q, "units", pairs=pairs)
        sql.add("tags/vetted", q, pairs=pairs, items=items)
        sql.resume(items, q)
        sql.add("tags/item_totals", q)

    def add_counts(self, sql: Pipeline, q: Request) -> str:
        self.add_sums(sql, q)
        return sql.add("tags/counts", q, "tag_counts")

    def add_classes(self, sql: Pipeline, q: Request, *, as_text: bool = False) -> None:
        self.add_counts(sql, q)
        sql.add("tags/named", q, as_text=as_text)

    def add_against_rest(self, sql: Pipeline, q: Request) -> None:
        sql.add("tags/all_pairs", q)

    def add_units(self, sql: Pipeline, q: Request) -> None:
        sql.resume("units", q)

    def add_totals(self, sql: Pipeline, q: Request) -> None:
        self.add_counts(sql, q)
        self._add_means(sql, q, lambda: self.add_against_rest(sql, q))

    def _add_means(self, sql: Pipeline, q: Request, add_pairs: Callable[[], object]) -> str:
        totals = sql.add("tags/totals", q)
        if ranked := [metric for metric in q.metrics if metric.entry.rivals]:
            add_pairs()
            kinds = dict.fromkeys(-1 if m.entry.rivals == "rest" else -2 for m in ranked)
            sql.add("tags/matched", q, kinds_of_rival=list(kinds))
            matchups.add_means(sql, q)
            sql.add("beside", q, totals=totals)
        return sql.last

    def add_dummies(self, sql: Pipeline, q: Any) -> None:
        totals, each = sql.last, replace(q, more_keys=(*q.more_keys, "strategy"))
        given = {"totals": "tag_counts", "learned": ["(tp + fn)", "(fp + tn)"]}
        flags = not q.constant or self.is_positive(q.constant)
        sql.add("two_classes/dummies", q, constant_flags=flags, **given)
        sql.add("two_classes/expected", q)
        sql.add("tags/chances", q)
        means = self._add_means(sql, each, lambda: sql.add("tags/dummy_pairs", q))
        if q.family("tags"):
            sql.add("tags/dummy_items", q)
            sql.add("beside", each, totals=means)
        sql.add("tags/dummy_figures", q)
        sql.add("many_classes/beside_dummies", q, totals=totals)

    def vet(self, session: Session, q: Request, checks: Checks) -> None:
        super().vet(session, q, checks)
        if checks.get("repeats"):
            found = session.fetch(Probe(table=self, groups=q.groups, template="repeated_pairs"))
            raise Error(
                f"A pair of an item and a tag has several rows: {keys_in(found)}. Keep one of "
                "each, or tell them apart with by= or where=."
            )
        if checks.get("uneven"):
            raise Error(
                f"An item has one weight, but {self.weight!r} differs among the rows of "
                f"{checks['uneven']:,}. Give all rows of an item the same."
            )
        if checks.get("named_tags") == 0 and checks["used"]:
            warn(
                "The lists hold no tags but 0 and 1. If they are indicators, one for each tag, "
                "pass 2-D arrays, or a column for each tag: label={tag: column}."
            )
        if checks.get("odd_tags"):
            warn(
                "Some tags are blank, or differ only in case or spaces, and are kept apart; "
                "per_class() lists them. To merge them, trim them and lower their case."
            )

    def report_skipped(self, q: Request, checks: Checks, rows_of: str = "") -> None:
        if not (skipped := checks["skipped"]):
            return
        cause = (
            "a threshold is missing for one of their tags. Give each tag one: best_threshold "
            "has none where it is not feasible."
            if checks.get("no_threshold")
            else "a value is missing for one of their tags. For tags without a score, consider "
            "missing_score='lowest'; for those without a label, missing_label='negative'."
        )
        items = counted(skipped + checks["used"], "item")
        warn(f"{skipped:,} of {items} skipped, since {cause}", topic="skipped")


class EachTag(TwoClasses):
    """The pairs of `Tags`, absent ones included, for a question about each tag or all pooled."""

    checks = ""
    has_plain_rows = False

    def add_rows(
        self,
        sql: Pipeline,
        q: Request,
        tally_by: str | None = None,
        add_bands: Callable[[], object] | None = None,
        **options: Any,
    ) -> None:
        tags, whole = self._of_items(q)
        tags.add_counts(sql, whole)
        tags.add_against_rest(sql, whole)
        if add_bands:
            add_bands()

    def fitted(self, metric: Asked) -> Asked:
        if metric.average == "micro" and not metric.entry.rivals:
            return metric.per_class
        if metric.family != "counts" or metric.needs_amounts:
            raise Error(
                f"{metric.name.text} cannot be tuned. Choose f1 or the like to tune each tag, or "
                "f1_micro for one threshold."
            )
        return metric

    def _of_items(self, q: Request) -> tuple[Tags, Request]:
        # Whether an item counts does not depend on the threshold.
        tags = self.as_kind(Tags)
        return tags, replace(q, table=tags, more_keys=(), decision=Decision(0.5))

    def vet(self, session: Session, q: Request, checks: Checks) -> None:
        tags, whole = self._of_items(q)
        found = data_checks.alone(session, whole, groups=q.groups)
        tags.vet(session, whole, found)
        tags.report_skipped(whole, found)

    def report_skipped(self, q: Request, checks: Checks, rows_of: str = "") -> None:
        pass
