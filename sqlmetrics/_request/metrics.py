"""The metrics of one call: names looked up in the catalog, and the user's own."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from sqlmetrics._errors import Error, suggestion
from sqlmetrics._request import arguments
from sqlmetrics._request.catalog import AVERAGES, BY_NAME, ENTRIES, NUMBER, Entry
from sqlmetrics._request.references import Name, text_argument

_MOST_BINS = 200  # each is a column


@dataclass(frozen=True)
class Metric:
    """A metric of your own, as SQL arithmetic on `tp`, `fp`, `fn`, `tn` and their sum `n`.

    Division is never integer division, and dividing by zero gives an undefined value.

    >>> p.metrics(sm.Metric("cost", "10 * fn + fp", better="lower"))
          n  n_skipped  tp  fp  fn    tn   cost
    0  5000          0  27  20  82  4871  840.0
    """

    __module__ = "sqlmetrics"

    name: str
    formula: str
    better: str = "higher"

    def __post_init__(self) -> None:
        text_argument("A metric's name", self.name)
        text_argument("A metric's formula", self.formula)
        arguments.choice("better", self.better, ("higher", "lower"))


Metrics: TypeAlias = str | Metric | Sequence[str | Metric] | None


@dataclass(frozen=True)
class Asked:
    """A metric with its parameters, under the name by which it was asked for."""

    name: Name
    entry: Entry
    beta: float = 1.0
    own_formula: str | None = None
    bins: int | None = None  # of ece
    best_of: int | None = None  # of top-k accuracy
    depth: int | None = None  # of a ranked list
    argument: float | None = None  # the share in its name, for the entry's parameter
    is_banded: bool = False  # it comes from bands of scores, with bounds on the exact value
    is_available: bool = True  # False where the table cannot give it
    skips_undefined: bool = False  # a mean over classes leaves out those without a value
    known: tuple[tuple[str, str], ...] = ()  # SQL that stands in for columns of its formula
    circumstance: str = ""  # in which it has lost its interval

    @property
    def family(self) -> str:
        return self.entry.family

    @property
    def counts_abstentions(self) -> bool:
        """Among the rows behind it. Other metrics are of the answered rows alone."""
        return self.family == "answers"

    @property
    def has_interval(self) -> bool:
        return self.is_available and bool(self.entry.interval)

    def without_interval(self, circumstance: str) -> Asked:
        if not self.entry.interval:
            return self
        return replace(self, entry=replace(self.entry, interval=None), circumstance=circumstance)

    @property
    def average(self) -> str | None:
        suffix = self.entry.name.rpartition("_")[2]
        return suffix if suffix in AVERAGES else None

    @property
    def per_class(self) -> Asked:
        """The metric that an average is taken of."""
        return replace(self, entry=BY_NAME[self.entry.name.rpartition("_")[0]])

    @property
    def needs_scores(self) -> bool:
        of_classes = bool(self.best_of or self.entry.rivals)
        return of_classes or self.family in ("ranking", "probabilities")

    @property
    def needs_probabilities(self) -> bool:
        return self.family == "probabilities" and not self.entry.takes_any_score

    @property
    def is_mean(self) -> bool:
        """Of a value that each row has on its own."""
        is_loss = self.family == "probabilities" and not self.bins
        return is_loss or bool(self.best_of) or self.is_of_units

    @property
    def is_of_units(self) -> bool:
        """A mean over items or queries, each of which has several rows."""
        return self.family in ("tags", "lists")

    @property
    def is_of_counts(self) -> bool:
        return self.entry.name.endswith("_samples")

    @property
    def has_gains(self) -> bool:
        return self.entry.name.startswith("ndcg")

    @property
    def row_column(self) -> str | None:
        """The column with a row's standing in the ranking, on which its influence depends."""
        return {"delong": "beaten", "logit": "pull"}.get(self.entry.interval or "")

    @property
    def has_row_values(self) -> bool:
        return self.is_mean or bool(self.row_column)

    @property
    def needs_influence(self) -> bool:
        """Whether its interval needs more than the totals that give its value."""
        method = self.entry.interval
        of_classes = method == "delta" and self.family == "classes"
        return method == "logit" or of_classes or self.is_of_units

    @property
    def needs_amounts(self) -> bool:
        return self.entry.name == "value" and not self.own_formula

    def means(self, other: Asked) -> bool:
        return replace(self, name=other.name) == other


@dataclass(frozen=True)
class WithVerdict:
    """Some metrics and, from the same scan, the VERDICT columns that set them beside a dummy."""

    metrics: Metrics


VERDICT = {
    f"sm_{name}": name
    for name in ("accuracy", "balanced_accuracy", "dummy_accuracy", "dummy_balanced_accuracy")
}


def asked(
    metrics: object, default: Sequence[str], beta: object, zero_division: object = None
) -> tuple[Asked, ...]:
    if isinstance(metrics, WithVerdict):
        verdict = (Asked(Name(c), Entry(name, "counts", "", "")) for c, name in VERDICT.items())
        return (*asked(metrics.metrics, default, beta, zero_division), *verdict)
    named = default if metrics is None else arguments.one_or_many(metrics)
    skips = _is_nan(zero_division)
    return tuple(replace(_look_up(item, _beta(beta)), skips_undefined=skips) for item in named)


def banded(metric: Asked) -> Asked:
    """The metric under exact=False, which concerns only those that need a sort."""
    if not (metric.family == "ranking" or metric.entry.rivals):
        return metric
    if not metric.entry.has_bounds:
        known = ", ".join(entry.name for entry in ENTRIES if entry.has_bounds)
        raise Error(
            f"exact=False gives {known}, but not {metric.name.text}. "
            "Ask for it in a call without exact=False."
        )
    metric = metric.without_interval("with exact=False") if metric.needs_influence else metric
    return replace(metric, is_banded=True)


def no_interval_for(metrics: Sequence[Asked]) -> str:
    names = (f"{metric.name.text} {metric.circumstance}".strip() for metric in metrics)
    return f"No sound interval is known for {', '.join(names)}"


def _is_nan(value: object) -> bool:
    return isinstance(value := arguments.plain(value), float) and math.isnan(value)


def zero_division(value: object) -> float | None:
    if value is None or _is_nan(value):
        return None
    return arguments.number("zero_division", value)


def _beta(value: object) -> float:
    beta = arguments.number("beta", value)
    if not 1e-100 < beta < 1e100:
        raise Error(
            f"beta must be above 0 and below 1e100, not {beta:g}. "
            "Below 1 it favours precision, above 1 recall."
        )
    return beta


def _look_up(metric: object, beta: float) -> Asked:
    if isinstance(metric, Metric):
        entry = Entry("own", "counts", "", "", metric.better, -math.inf, math.inf)
        return Asked(Name(metric.name), entry, own_formula=metric.formula)
    if not isinstance(metric, str):
        raise Error(f"A metric is a name or an sm.Metric, not {metric!r}.")
    key = metric.strip().lower()
    if match := re.fullmatch(r"ece(?:_([0-9]{1,9}))?", key):
        if not 1 <= (bins := int(match[1] or 10)) <= _MOST_BINS:
            raise Error(f"ece takes from 1 to {_MOST_BINS} bins, not {bins}.")
        return Asked(Name(metric), BY_NAME["ece"], bins=bins)
    if match := re.fullmatch(r"top_([1-9][0-9]{0,8})_accuracy", key):
        return Asked(Name(metric), BY_NAME["top_2_accuracy"], best_of=int(match[1]))
    if (match := re.fullmatch(r"(\w+)(?:_at_|@)([1-9][0-9]{0,8})", key)) and (
        at_depth := BY_NAME.get(f"{match[1]}_at_10")
    ):
        return Asked(Name(metric), at_depth, depth=int(match[2]))
    for entry in (e for e in ENTRIES if e.parameter and e.stem == NUMBER.sub("", key)):
        number = float((NUMBER.search(key) or NUMBER.search(entry.name) or "00")[1])
        if not 1e-100 < number <= 1:
            raise Error(
                f"In {metric}, the number must be above 0 and at most 1, as in {entry.name}."
            )
        return Asked(Name(metric), entry, argument=number)
    if key not in BY_NAME and (match := re.fullmatch(r"f([0-9]*\.?[0-9]+)(_[a-z]+)?", key)):
        key, beta = "fbeta" + (match[2] or ""), _beta(float(match[1]))
    if key not in BY_NAME:
        raise Error(
            f"Unknown metric {metric!r}.{suggestion(metric, BY_NAME)} "
            "sm.catalog() and `sqlmetrics catalog` list them all."
        )
    return Asked(Name(metric), BY_NAME[key], beta)


(ACCURACY,) = asked("accuracy", (), 1.0)  # any table has it
