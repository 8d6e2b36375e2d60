"""A table of predictions: which column plays which part, and how its rows are read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from typing import Any, Self, TypeVar

from sqlmetrics._request.group_thresholds import GroupThresholds
from sqlmetrics._request.labels import Label
from sqlmetrics._request.references import Expr, Reference
from sqlmetrics._request.sources import Files, Source
from sqlmetrics._request.thresholds import Threshold
from sqlmetrics._request.types import Kind

MISSING_LABEL = ("skip", "negative")
MISSING_SCORE = ("skip", "lowest", "highest", "error")
OUTCOMES = ("tp", "fp", "fn", "tn")
SCORE_OF = ("positive", "prediction")
WEIGHT_KINDS = ("sampling", "frequency")
EACH_TAG = Expr("'each tag'")  # as a group, where no column holds the tags
T = TypeVar("T", bound="Table")


@dataclass(frozen=True)
class Decision:
    """What flags a row: a threshold on the score or, without one, the prediction column."""

    threshold: Threshold | None
    is_default: bool = False

    @property
    def fixed(self) -> float | None:
        return self.threshold if isinstance(self.threshold, float) else None

    @property
    def varies(self) -> bool:
        return self.threshold is not None and self.fixed is None

    @property
    def by_group(self) -> GroupThresholds | None:
        return self.threshold if isinstance(self.threshold, GroupThresholds) else None


@dataclass(frozen=True)
class Table:
    source: Source
    where: tuple[Expr, ...] = ()  # all must hold
    types: tuple[tuple[str, Kind], ...] = ()  # as the user has declared them
    label: Reference | None = None
    score: Reference | None = None
    score_of: str | None = None  # None is "positive", unless the scores suggest otherwise
    prediction: Reference | None = None
    positive: Label | None = None
    negative: Label | None = None
    multiclass: bool = False
    classes: tuple[Label, ...] = ()  # empty where the data tells them
    class_scores: tuple[Reference, ...] = ()  # one for each of `classes`
    unused_scores: int = 0  # how many other classes have a score that `positive=` has set aside
    class_list: Reference | None = None  # holds the scores of all classes, in place of those
    score_slot: int | None = None  # of the positive class, should `score` be such a list
    item: Reference | None = None
    tag: Reference | None = None  # with it, each row is a pair of an item and a tag
    tags: tuple[Label, ...] = ()  # with them, each has columns of its own
    tag_columns: tuple[tuple[str, Reference], ...] = ()  # by part, as in label_0 and score_0
    multilabel: bool = False  # the label and the prediction are lists of tags
    abstain: Label | tuple[float, float] | None = None  # a prediction, or a band of scores
    threshold: Threshold | None = None
    strict: bool = False
    score_range: tuple[float, float] = (0.0, 1.0)
    missing_score: str = "skip"
    weight: Reference | None = None
    weight_kind: str = "sampling"
    cluster: Reference | None = None  # rows with the same value depend on each other
    values: tuple[tuple[str, float | Reference], ...] = ()
    labels: Source | None = None  # where the label is, if not in `source`
    on: tuple[tuple[Reference, Reference], ...] = ()  # each key in `source`, and in `labels`
    missing_label: str = "skip"
    time: Reference | None = None  # when a row was scored
    label_delay: float | None = None  # in days, as are the ages
    as_of: datetime | None = None  # on a clock in UTC; None is the engine's now
    ages: tuple[float, float] | None = None  # only rows from the first up to the second count

    @property
    def waits_for_labels(self) -> bool:
        return bool(self.label) and self.label_delay is not None

    @property
    def ranks_missing(self) -> bool:
        """Whether a row without a score counts, at one end of the ranking."""
        return self.missing_score in ("lowest", "highest")

    @property
    def without_labels(self) -> Self:
        """Every row counts, and passes for a negative."""
        return replace(self, label=None, labels=None, on=(), missing_label="skip", values=())

    @property
    def without_predictions(self) -> Self:
        changes: dict[str, Any] = dict.fromkeys(("score", "prediction", "score_of", "threshold"))
        return replace(self, class_scores=(), class_list=None, abstain=None, **changes)

    def before(self, days: float) -> str:
        assert self.as_of
        return (self.as_of - timedelta(days)).isoformat(" ")

    @property
    def many(self) -> bool:
        """Whether every class is judged, rather than one against another or the rest."""
        return self.multiclass and not self.positive

    @property
    def is_tagged(self) -> bool:
        return bool(self.tag or self.tags or self.multilabel)

    @property
    def band(self) -> tuple[float, float] | None:
        """The scores at which the model abstains."""
        return self.abstain if isinstance(self.abstain, tuple) else None

    @property
    def has_rollup(self) -> bool:
        return not (self.many or self.is_tagged or self.abstain)

    @property
    def list_size(self) -> int:
        return len(self.classes) or self.unused_scores + 1

    @property
    def has_open_classes(self) -> bool:
        """Whether any value is a class of its own."""
        return self.many and not self.classes

    @property
    def amounts(self) -> dict[str, Reference]:
        """The outcomes whose worth stands in a column."""
        return {outcome: worth for outcome, worth in self.values if not isinstance(worth, float)}

    @property
    def amount_sums(self) -> tuple[str, ...]:
        """What a threshold has beside its four counts: each side's worth and its missing amounts."""
        sums = ("flagged_worth", "flagged_unknown", "spared_worth", "spared_unknown")
        return sums if self.amounts else ()

    @property
    def named_labels(self) -> tuple[Label, ...]:
        return tuple(label for label in (self.positive, self.negative) if label) or self.classes

    @property
    def passes(self) -> str:
        """How a flagged score compares with the threshold."""
        return ">" if self.strict else ">="

    @property
    def has_sampling_weights(self) -> bool:
        return bool(self.weight) and self.weight_kind == "sampling"

    @property
    def columns(self) -> dict[str, Reference]:
        """The columns that are read, by the argument that names them."""
        parts = {
            "label": self.label,
            "score": self.score,
            "prediction": self.prediction,
            "weight": self.weight,
            "cluster": self.cluster,
            "time": self.time if self.waits_for_labels or self.ages else None,
        }
        parts |= {f"score_{i}": column for i, column in enumerate(self.class_scores)}
        parts |= {"class_list": self.class_list, "tag": self.tag, "item": self.tag and self.item}
        parts |= self.tag_columns
        if self.multilabel:
            parts |= {"label_list": self.label, "prediction_list": self.prediction}
        parts |= {f"worth_{outcome}": column for outcome, column in self.amounts.items()}
        return {part: column for part, column in parts.items() if column}

    @property
    def class_parts(self) -> list[str]:
        return [part for part in ("label", "prediction") if getattr(self, part)]

    @property
    def score_parts(self) -> list[str]:
        size = self.list_size if self.class_list else len(self.class_scores)
        return ["score"] if self.score else [f"score_{i}" for i in range(size)]

    def as_read(self, kinds: dict[str, Kind | None]) -> dict[str, Kind | None]:
        """The kinds of its parts, once each pair of an item and a tag is a row."""
        if self.multilabel:
            return kinds | dict.fromkeys(self.class_parts, "integer")
        return kinds | dict.fromkeys(self.mixed_parts(kinds), "text") if self.tags else kinds

    def mixed_parts(self, kinds: Mapping[str, Kind | None]) -> list[str]:
        """Those whose columns, one for each tag, may have several types."""
        found = {
            p: {kinds.get(f"{p}_{i}") for i in range(len(self.tags))} for p in self.class_parts
        }
        return [part for part, own in found.items() if len(own) > 1 or None in own]

    def as_kind(self, kind: type[T]) -> T:
        return kind(**{field.name: getattr(self, field.name) for field in fields(self)})

    @property
    def of_labels(self) -> Self:
        assert self.labels
        return replace(self, source=self.labels, labels=None, on=(), where=(), ages=None)

    @property
    def anchor(self) -> Source:
        """The source that decides on which connection a call runs. Files can be read on any."""
        return self.labels if self.labels and isinstance(self.source, Files) else self.source

    def has_rows_of(self, other: Table) -> bool:
        parts = ("source", "where", "labels", "on")
        return all(getattr(self, part) == getattr(other, part) for part in parts)

    def with_sources(self, source_of: Callable[[Table], Source]) -> Self:
        source = source_of(self)
        return replace(self, source=source, labels=self.labels and source_of(self.of_labels))
