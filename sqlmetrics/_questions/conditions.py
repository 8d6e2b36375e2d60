"""From checks as users write them to the questions that settle them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from sqlmetrics._errors import Error, listing, suggestion
from sqlmetrics._inputs import describing
from sqlmetrics._inputs.base import Input
from sqlmetrics._questions.audit import AsksAudit
from sqlmetrics._questions.base import Question
from sqlmetrics._questions.baselines import STRATEGIES, AsksBaselines
from sqlmetrics._questions.compare import AsksCompare
from sqlmetrics._questions.drift import AsksDrift
from sqlmetrics._questions.metrics import AsksMetrics, Totals
from sqlmetrics._questions.ranking import AsksRanking
from sqlmetrics._request import ages, arguments, groups
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import no_interval_for
from sqlmetrics._request.references import Column, Expr, reference, text_argument

DUMMIES = STRATEGIES[1:]
CONDITIONS = ("at_least", "at_most", "better_than", "no_worse_than")
KEYS = (
    "metric",
    *CONDITIONS,
    "margin",
    "on",
    "by",
    "min_rows",
    "ci",
    "beta",
    "threshold",
    "name",
    "where",
    "last_days",
    "severity",
    "reference",
    "query",
)
OTHER_TABLES = ("no_worse_than", "reference")  # the keys that may hold a Predictions
SEVERITIES = ("error", "warn")
# What a check can watch besides the metrics, each with its highest value.
FIGURES = {"n": inf, "label_coverage": 1.0, "psi": inf, "js_distance": 1.0}
OF_DRIFT = ("psi", "js_distance")


@dataclass(frozen=True)
class Check:
    name: str
    question: Question  # for one metric: its value, the dummies', or a comparison
    is_floor: bool
    min_rows: int = 0
    limit: float = 0.0  # the bound itself, or the margin of a comparison
    dummies: tuple[str, ...] = ()
    has_rival: bool = False
    on_interval: bool = False  # judged by the unfavourable end of the interval
    figure: str | None = None  # one of FIGURES, a column of the question's result
    severity: str | None = None
    threshold: float | None = None  # only if it can share its question with checks at others

    @property
    def group_names(self) -> list[str]:
        return [group.name.text for group in self.question.groups]


class _Settling(
    AsksAudit[Question],
    AsksBaselines[Question],
    AsksCompare[Question],
    AsksDrift[Question],
    AsksMetrics[Question],
    AsksRanking[Question],
):
    def __init__(self, table: Input, name: str | None = None) -> None:
        self._table, self._name = table, name

    def _answer(self, question: Question, **others: object) -> Question:
        return question


def checks(table: Input, stated: list[Any], by: By) -> list[Check]:
    """One for each condition that is stated, each under a name of its own."""
    found: dict[str, Check] = {}
    for check in (check for given in stated for check in _parsed(table, given, by)):
        names = (check.name + (f" ({n})" if n > 1 else "") for n in range(1, len(found) + 2))
        free = next(name for name in names if name not in found)
        found[free] = replace(check, name=free)
    return list(found.values())


def _parsed(table: Input, stated: object, by: By) -> Iterator[Check]:
    given = _validated(stated)
    shared: dict[str, Any] = {key: given[key] for key in ("beta", "threshold") if key in given}
    shared["by"] = [
        g for s in (by, given.get("by")) if s is not None for g in groups.listed(s, table)
    ]
    min_rows = arguments.whole_number("min_rows", given.get("min_rows", 0), at_least=0)
    severity = given.get("severity") and arguments.choice("severity", given["severity"], SEVERITIES)
    ask, given = _narrowed(table, given)
    for condition in (key for key in CONDITIONS if key in given):
        check = (_of_figure if _figure(given) else _check)(ask, condition, given, shared)
        name = f"{check.figure or check.question.metrics[0].name.text} {check.name}"
        if check.on_interval:
            if not (metric := check.question.metrics[0]).entry.interval:
                raise Error(f"{no_interval_for([metric])}. Leave out ci=.")
            name += f" at {given['ci'] * 100:g}% confidence"
        name += f" by {', '.join(check.group_names)}" if check.group_names else ""
        name += "".join(f" where {c.sql}" for c in ask._table.where[len(table.where) :])
        name += f" in the last {given['last_days']:g} days" if "last_days" in given else ""
        name = text_argument("A check's name", given.get("name", name))
        yield replace(check, name=name, min_rows=min_rows, severity=severity)


def _figure(given: dict[str, Any]) -> str | None:
    name = given["metric"].strip().lower() if isinstance(given["metric"], str) else None
    return name if name in FIGURES else None


def _narrowed(table: Input, given: dict[str, Any]) -> tuple[_Settling, dict[str, Any]]:
    """The rows of one check alone, and those of its rival."""
    where, span = describing.conditions("where", given.get("where", ())), None
    if "last_days" in given:
        if not table.time:
            raise Error("last_days needs time=, the column that says when each row was scored.")
        if not (days := ages.days("last_days", given["last_days"])):
            raise Error("last_days must be above 0.")
        needs_label = table.label and _figure(given) not in OF_DRIFT
        youngest = (table.label_delay or 0.0) if needs_label else 0.0
        span = youngest, youngest + days
    if isinstance(rival := given.get("no_worse_than"), AsksCompare) and (where or span):
        theirs = rival._table
        # In other rows the condition may not apply. Pairing leaves out what we do not have.
        theirs = replace(theirs, where=theirs.where + where * theirs.has_rows_of(table))
        theirs = replace(theirs, ages=span, as_of=table.as_of) if span and theirs.time else theirs
        given = given | {"no_worse_than": _Settling(theirs, getattr(rival, "_name", None))}
    return _Settling(replace(table, where=table.where + where, ages=span)), given


def _of_figure(
    ask: _Settling, condition: str, given: dict[str, Any], shared: dict[str, Any]
) -> Check:
    figure, by = _figure(given), shared["by"]
    assert figure
    if given.keys() & {"better_than", "no_worse_than", "ci"}:
        raise Error(f"A check of {figure} takes at_least or at_most, and no ci.")
    if figure in OF_DRIFT:
        question = ask.drift(given["reference"], by=by, threshold=shared.get("threshold"))
    elif figure == "label_coverage":
        ask._table.require_label("A check of label_coverage")
        question = ask.audit(by=by)
    else:
        question = Totals(**ask._scope(by, threshold=shared.get("threshold"), needs_label=False))
    check = _bounded(question, condition, given, figure, 0.0, FIGURES[figure])
    return replace(check, figure=figure)


def _bounded(
    question: Question, condition: str, given: dict[str, Any], name: str, low: float, high: float
) -> Check:
    limit, is_floor = arguments.number(condition, given[condition]), condition == "at_least"
    if not low <= limit <= high:
        raise Error(
            f"{name} runs from {low:g} to {high:g}, so {condition} cannot be {limit:g}. "
            "Write 80% as 0.8."
        )
    words = f"{'>=' if is_floor else '<='} {limit:.12g}"
    return Check(words, question, is_floor, limit=limit, on_interval="ci" in given)


def _validated(stated: object) -> dict[str, Any]:
    if not isinstance(stated, Mapping):
        raise Error(
            f"A check is a mapping such as {{'metric': 'f1', 'at_least': 0.8}}, not {stated!r}."
        )
    for key in (key for key in stated if key not in KEYS):
        known = suggestion(str(key), KEYS) or f" The keys are {listing(KEYS, 20)}."
        raise Error(f"A check has no key {key!r}.{known}")
    given = {key: value for key, value in stated.items() if value is not None}
    if "metric" not in given or not given.keys() & CONDITIONS:
        raise Error(f"A check needs a metric, and one of {listing(CONDITIONS)}.")
    if given.keys() & {"margin", "on"} and "no_worse_than" not in given:
        raise Error("margin and on belong to a check with no_worse_than.")
    if ("reference" in given) != (_figure(given) in OF_DRIFT):
        raise Error(
            "A check of psi or js_distance needs a reference, and no other check takes one: "
            "another model of the spec, or a Predictions."
        )
    if "query" in given and (given.keys() & {*CONDITIONS[2:], "threshold"} or _figure(given)):
        raise Error("A check with a query takes a metric of ranked lists, and at_least or at_most.")
    if {"ci", "better_than"} <= given.keys():
        raise Error("A check against the dummies has no interval. Leave out ci.")
    if {"at_least", "at_most"} <= given.keys():
        low, high = (arguments.number(key, given[key]) for key in ("at_least", "at_most"))
        if low > high:
            raise Error(f"No value is at least {low:g} and at most {high:g}.")
    return given


def _check(ask: _Settling, condition: str, given: dict[str, Any], shared: dict[str, Any]) -> Check:
    metrics, target, ci = [given["metric"]], given[condition], given.get("ci")
    if condition in ("at_least", "at_most"):
        if "query" in given:
            question = ask.ranking(given["query"], metrics, ci=ci, by=shared["by"])
        else:
            question = ask.metrics(metrics, ci=ci, **shared)
        entry, decision = question.metrics[0].entry, question.decision
        check = _bounded(question, condition, given, entry.name, entry.low, entry.high)
        if decision and not decision.is_default and question.family("counts"):
            return replace(check, threshold=decision.fixed)
        return check
    if condition == "better_than":
        known = ("dummies", *DUMMIES)
        names = [arguments.choice(condition, name, known) for name in arguments.one_or_many(target)]
        question = ask.baselines(metrics, **shared)
        dummies = DUMMIES if "dummies" in names or not names else tuple(names)
        return Check(f"better than {', '.join(names)}", question, _rises(question), dummies=dummies)
    if (margin := arguments.number("margin", given.get("margin", 0))) < 0:
        raise Error(f"margin is how much worse the model may be, so it cannot be {margin:g}.")
    question = ask.compare(
        target, metrics, on=given.get("on"), ci=0.95 if ci is None else ci, **shared
    )
    if (
        isinstance(target, str | Column | Expr)
        and reference(condition, target) == question.table.score
    ):
        raise Error(f"{target!r} is the model's own score. Name another column, or a model.")
    rival = (
        target if isinstance(target, str) else getattr(target, "_name", None) or "the other model"
    )
    words = f"no worse than {rival}" + (f" (margin {margin:.12g})" if margin else "")
    return Check(
        words, question, _rises(question), limit=margin, has_rival=True, on_interval=ci is not None
    )


def _rises(question: Question) -> bool:
    metric = question.metrics[0]
    if not metric.entry.better:
        raise Error(f"{metric.name.text} is neither better high nor low. Use at_least or at_most.")
    return metric.entry.better == "higher"
