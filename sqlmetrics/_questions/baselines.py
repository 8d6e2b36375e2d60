"""`baselines`: the model beside dummies that ignore the features."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from sqlmetrics._errors import Error, listing
from sqlmetrics._inputs.base import Input
from sqlmetrics._questions.base import DEFAULT_METRICS, Answer, Asker, Question, ThresholdLike
from sqlmetrics._questions.metrics import Totals
from sqlmetrics._request import arguments, labels
from sqlmetrics._request.groups import By
from sqlmetrics._request.labels import Label
from sqlmetrics._request.metrics import Metrics

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline

STRATEGIES = ("model", "most_frequent", "stratified", "uniform", "constant", "prior")


class AsksBaselines(Asker[Answer]):
    def baselines(
        self,
        metrics: Metrics = None,
        *,
        by: By = None,
        threshold: ThresholdLike = None,
        train: Asker[Any] | Mapping[Any, float] | None = None,
        constant: object = None,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """The model beside five dummies that ignore the features.

        The dummies learn the class shares from `train` (a `Predictions`, or {class: share}), or
        else from their own group. `constant` is the class that the constant dummy predicts.

        >>> p.baselines(["accuracy", "f1"]).round(3)
                strategy     n  n_skipped  accuracy     f1
        0          model  5000          0     0.980  0.346
        1  most_frequent  5000          0     0.978  0.000
        2     stratified  5000          0     0.957  0.022
        3        uniform  5000          0     0.500  0.042
        4       constant  5000          0     0.022  0.043
        5          prior  5000          0     0.978  0.000
        """
        learned: dict[str, Any] = {}
        if isinstance(train, AsksBaselines):
            learned["train"] = _training(train._table, self._table)
        elif train is not None:
            learned["shares"] = _shares(train)
        default = (*DEFAULT_METRICS, "balanced_accuracy")
        question = Baselines(
            **self._scope(by, metrics, default, beta, zero_division, threshold),
            **learned,
            constant=None if constant is None else labels.label("constant", constant),
        )
        return self._answer(question, train=train)


class Shares(Question):
    """The weight of each class in a training table."""

    table: Any

    def build(self, sql: Pipeline) -> None:
        self.table.add_sums(sql, self)
        if self.table.many:
            self.table.add_names(sql, self, class_label="actual")
        sql.result("probes/shares", self)

    def vet(self, session: Session, checks: Checks) -> None:
        self.table.vet(session, self, checks)
        self.table.report_skipped(self, checks, " of the training table")


@dataclass(frozen=True, kw_only=True)
class Baselines(Totals):
    result_kinds: ClassVar = {"strategy": "text"}

    table: Any
    train: Shares | None = None
    shares: tuple[tuple[Label, float], ...] = ()
    learned: tuple[float, ...] = ()  # the answer to `train`: the weight of positives, of negatives
    constant: Label | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.table.is_tagged and (self.train or self.shares):
            raise Error("With tags, the dummies learn from their own group. Leave out train=.")
        if self.table.many:
            for metric in (m for m in self.metrics if m.entry.rivals == "pooled"):
                raise Error(f"The dummies have no {metric.name.text}. Ask for its macro mean.")
            for label in self._named:
                self.table.place_of(label)
            return
        negatives = [label for label, _ in self.shares if label in self.named_negatives]
        if len(negatives) > 1 and not self.table.multiclass:
            raise Error(
                f"train has shares for {listing(label for label, _ in self.shares)}, but there "
                f"are two classes and the positive one is {self.table.positive or 1!r}."
            )
        if self.constant:
            self.table.is_positive(self.constant)

    @property
    def strategies(self) -> tuple[str, ...]:
        """Among many classes none is the obvious constant."""
        has_constant = self.constant or not self.table.many
        return tuple(s for s in STRATEGIES if s != "constant" or has_constant)

    @property
    def named_negatives(self) -> list[Label]:
        return [] if self.table.many else [c for c in self._named if not self.table.is_positive(c)]

    @property
    def _named(self) -> list[Label]:
        return [label for label, _ in self.shares] + ([self.constant] if self.constant else [])

    def with_tables(self, change: Callable[[Any], Any]) -> Self:
        train = self.train and self.train.with_tables(change)
        return replace(self, table=change(self.table), train=train)

    def prepared(self, ask: Callable[[str, Question], pd.DataFrame]) -> Self:
        """The training table may be on another connection, so it is asked on its own."""
        if not self.train:
            return self
        found = ask("train", self.train)
        if not found.drop(columns="class_label", errors="ignore").to_numpy().sum():
            raise Error("The training table has no row with a label, so the dummies learn nothing.")
        if not self.table.many:
            return replace(self, train=None, learned=tuple(map(float, found.iloc[0])))
        pairs = ((labels.label("A class", c), share) for c, share in found.itertuples(index=False))
        return replace(self, train=None, shares=tuple(pairs))

    def build(self, sql: Pipeline) -> None:
        self.add_totals(sql)
        self.table.add_dummies(sql, self)
        sql.result("questions/baselines", self)


def _training(train: Input, evaluated: Input) -> Shares:
    """Only a training table's labels and weights matter, read as the evaluated table's are."""
    train.require_label("The training table")
    train.require_one_label("A training table", "the group's own shares: leave out train=")
    if train.positive and evaluated.positive and not train.positive.means(evaluated.positive):
        raise Error(
            f"train has positive={train.positive!r}, but the evaluated table has "
            f"positive={evaluated.positive!r}. Give both the same."
        )
    classes = train if train.positive and not evaluated.many else evaluated
    rows = ("source", "where", "types", "label", "weight", "weight_kind", "labels", "on")
    trust = ("time", "label_delay", "as_of", "missing_label")
    fields = {name: getattr(train, name) for name in (*rows, *trust)}
    fields |= {n: getattr(classes, n) for n in ("positive", "negative", "multiclass", "classes")}
    return Shares(table=type(evaluated)(**fields))


def _shares(train: object) -> tuple[tuple[Label, float], ...]:
    if not isinstance(train, Mapping):
        raise Error(f"train must be a Predictions or {{class: share}}, not {type(train).__name__}.")
    found = [
        (labels.label("A class in train", label), arguments.number("A share in train", share))
        for label, share in train.items()
    ]
    total = sum(share for _, share in found)
    if total <= 0 or any(share < 0 for _, share in found):
        raise Error(f"The shares in train must not be negative, nor all zero: {dict(train)!r}.")
    if len(found) == 1 and total != 1:
        raise Error("train needs a share for each class, such as {0: 0.95, 1: 0.05}.")
    return tuple(found)
