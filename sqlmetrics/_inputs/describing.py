"""From the arguments of `Predictions` to the kind of table that they describe."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sqlmetrics._errors import Error, about, listing
from sqlmetrics._inputs import class_columns
from sqlmetrics._inputs.many_classes import ManyClasses
from sqlmetrics._inputs.rows import RawRows
from sqlmetrics._inputs.tags import Tags
from sqlmetrics._inputs.two_classes import TwoClasses
from sqlmetrics._request import ages, arguments, labels, sources, thresholds, types
from sqlmetrics._request.labels import Label
from sqlmetrics._request.references import ArrayColumn, Expr, Reference, reference, text_argument
from sqlmetrics._request.table import (
    MISSING_LABEL,
    MISSING_SCORE,
    OUTCOMES,
    SCORE_OF,
    WEIGHT_KINDS,
    Table,
)


def table(given: dict[str, Any]) -> RawRows:
    def read(name: str, reader: Callable[..., Any], *more: object) -> Any:
        with about(name):
            return reader(name, given[name], *more)

    def optional(name: str, reader: Callable[..., Any], *more: object) -> Any:
        return None if given[name] is None else read(name, reader, *more)

    positive, negative = optional("positive", labels.label), optional("negative", labels.label)
    if negative and not positive:
        if negative.number not in (0, -1):
            message = f"negative={negative!r} needs positive= too, to name the other class."
            raise Error(message, about="negative")
        positive = Label(1)
    is_wide = class_columns.are_several(given["label"])
    predicted = _of_tags(given) if is_wide else _of_classes(given, positive)
    multiclass = read("multiclass", arguments.flag) | predicted.pop("has_classes", False)
    abstain, multilabel = optional("abstain", _abstention), read("multilabel", arguments.flag)
    threshold = optional("threshold", lambda _, value: thresholds.threshold(value))
    if isinstance(abstain, tuple):
        if threshold is not None or given["strict"]:
            message = "With a band in abstain=, rows are flagged from its upper end. "
            raise Error(message + "Leave out threshold= and strict=.", about="abstain")
        threshold = abstain[1]
    is_tagged = is_wide or given["tag"] is not None or multilabel
    kind = Tags if is_tagged else ManyClasses if multiclass and not positive else TwoClasses
    result = kind(
        **predicted,
        item=optional("item", reference),
        tag=optional("tag", reference),
        multilabel=multilabel and not is_wide and given["tag"] is None,
        abstain=abstain,
        source=optional("source", _source) or sources.NoTable(0),
        where=optional("where", conditions) or (),
        types=optional("types", types.declared) or (),
        score_of=optional("score_of", arguments.choice, SCORE_OF),
        positive=positive,
        negative=negative,
        multiclass=multiclass,
        threshold=threshold,
        strict=read("strict", arguments.flag),
        score_range=read("score_range", _score_range),
        missing_score=read("missing_score", arguments.choice, MISSING_SCORE),
        weight=optional("weight", reference),
        weight_kind=read("weight_kind", arguments.choice, WEIGHT_KINDS),
        cluster=optional("cluster", reference),
        values=optional("values", _values) or (),
        labels=optional("labels", _source),
        on=optional("on", _keys) or (),
        missing_label=read("missing_label", arguments.choice, MISSING_LABEL),
        time=optional("time", reference),
        label_delay=optional("label_delay", ages.days),
        as_of=optional("as_of", ages.moment),
    )
    _reject_contradictions(result)
    return result if given["source"] is not None else _of_arrays(result)


def _column(given: dict[str, Any], name: str) -> Reference | None:
    with about(name):
        return None if given[name] is None else reference(name, given[name])


def _of_classes(given: dict[str, Any], positive: Label | None) -> dict[str, Any]:
    """The label, and what the model predicts of it."""
    found: dict[str, Any] = {name: _column(given, name) for name in ("label", "prediction")}
    with about("score" if given["classes"] is None else "classes"):
        classes = class_columns.names(given["classes"], given["score"])
        is_wide = classes and class_columns.are_several(given["score"])
        scores = class_columns.matched(classes, given["score"]) if is_wide else ()
    score = None if is_wide else _column(given, "score")
    if not classes:
        return found | {"score": score}
    found["has_classes"] = True
    if not positive:
        return found | {"classes": classes, "class_scores": scores, "class_list": score}
    place = next((i for i, label in enumerate(classes) if label.means(positive)), None)
    if place is None:
        message = f"positive={positive!r} is not among the classes {listing(classes)}."
        raise Error(message, about="positive")
    found["unused_scores"] = len(classes) - 1 if scores or score else 0
    return found | ({"score": scores[place]} if scores else {"score": score, "score_slot": place})


def _of_tags(given: dict[str, Any]) -> dict[str, Any]:
    """The same, with a column for each tag. The first tag's stand for them all."""
    with about("label"):
        tags = class_columns.names(given["classes"], given["label"], numbers=True)
    found: dict[str, Any] = {"tags": tags, "tag_columns": ()}
    for name in (n for n in ("label", "score", "prediction") if given[n] is not None):
        if not class_columns.are_several(given[name]):
            raise Error(f"label has a column for each tag, so {name} needs them too.", about=name)
        with about(name):
            columns = class_columns.matched(tags, given[name], name)
        found[name] = columns[0]
        found["tag_columns"] += tuple((f"{name}_{i}", column) for i, column in enumerate(columns))
    return found


def _abstention(name: str, value: object) -> Label | tuple[float, float]:
    if len(ends := arguments.one_or_many(value)) == 1 and ends[0] is value:
        return labels.label(name, value)
    band = [arguments.number(f"Each end of {name}", end) for end in ends]
    if len(band) != 2 or not -1e300 < band[0] <= band[1] < 1e300:
        raise Error(f"{name} must be one prediction, or two scores (low, high), not {value!r}.")
    return band[0], band[1]


def _of_arrays(t: RawRows) -> RawRows:
    for column in t.columns.values():
        if isinstance(column, ArrayColumn):
            return replace(t, source=sources.NoTable(len(column.values.series)))
    part, column = next(iter(t.columns.items()))
    raise Error(
        f"Without a source, {part} must be an array, not {column!r}. Pass the table first: "
        "Predictions(table, label=..., score=...).",
        about="source",
    )


def _reject_contradictions(t: Table) -> None:
    for is_wrong, argument, message in [
        *(_of_tagged(t) if t.is_tagged else ()),
        (
            t.band and (not t.score or (t.prediction and t.score_of != "prediction")),
            "abstain",
            "A band in abstain= needs two classes and score=, and takes the place of prediction=.",
        ),
        (
            t.abstain and not t.band and (not t.prediction or t.threshold is not None),
            "abstain",
            f"abstain={t.abstain!r} is a value of the prediction. Pass prediction= and no "
            "threshold=, or give two scores: abstain=(0.4, 0.6).",
        ),
        (
            isinstance(t.abstain, Label) and any(map(t.abstain.means, t.named_labels)),
            "abstain",
            f"{t.abstain!r} cannot be both a class and an abstention.",
        ),
        (
            bool(t.labels) != bool(t.on),
            "labels" if t.labels else "on",
            "Labels from another table need both: that table as labels=, its key as on=.",
        ),
        (
            not (t.label or t.score_parts or t.prediction),
            "label",
            "There is nothing to evaluate: pass label=, and score= or prediction=.",
        ),
        (
            not t.label and (t.labels or t.missing_label != "skip"),
            "labels" if t.labels else "missing_label",
            "labels= and missing_label= need label=, the column with the true class. Where every "
            "row of labels= stands for a positive, that is label=sm.expr('1').",
        ),
        (
            t.label_delay is not None and not t.time,
            "label_delay",
            "label_delay needs time=, the column that says when each row was scored.",
        ),
        (
            t.many and t.missing_label != "skip",
            "missing_label",
            "missing_label='negative' needs a positive class: pass positive=.",
        ),
        (
            t.positive and t.negative and t.positive.means(t.negative),
            "positive",
            f"positive and negative are both {t.positive!r}. Name two different labels.",
        ),
        (
            t.multiclass and t.negative,
            "negative",
            "With many classes every other label is a negative. Leave out negative=.",
        ),
        (
            t.many and t.score,
            "score",
            "One score column speaks for one class. Name it with positive=, or give a column for "
            "each class: score={'cat': 'p_cat', 'dog': 'p_dog'}. For a list of scores, pass classes=.",
        ),
        (
            t.many and (t.values or t.threshold is not None or t.ranks_missing),
            "values" if t.values else "missing_score" if t.ranks_missing else "threshold",
            "values=, threshold= and missing_score= need a positive class: pass positive=.",
        ),
        (
            t.score_of == "prediction" and (t.multiclass or not (t.score and t.prediction)),
            "score_of",
            "score_of='prediction' needs two classes, and both score= and prediction=: only then "
            "does the confidence of a decision tell the probability of the positive class.",
        ),
        (
            not t.score and t.threshold is not None,
            "threshold",
            "A threshold needs scores to apply to. Pass score=, or leave out threshold=.",
        ),
        (
            not t.score and t.ranks_missing,
            "missing_score",
            f"missing_score={t.missing_score!r} needs score=.",
        ),
    ]:
        if is_wrong:
            raise Error(message, about=argument)


def _of_tagged(t: Table) -> list[tuple[object, str, str]]:
    return [
        (t.tag and not t.item, "tag", "tag= needs item=, the column that says what is tagged."),
        (t.tag and t.tags, "tag", "Give either tag= or a column for each tag, not both."),
        (not t.label, "label", "Tags need label=, which says whether an item has each."),
        (
            t.multiclass or t.values or t.abstain,
            "values" if t.values else "abstain" if t.abstain else "multiclass",
            "Tags take no multiclass=, classes=, values= or abstain=. Leave it out.",
        ),
        (
            t.multilabel and (t.score or t.positive or not t.prediction),
            "multilabel",
            "With multilabel=True, label= and prediction= are lists of tags, and there is no score. "
            "For scores, use a row for each item and tag, with item= and tag=.",
        ),
        (
            t.tag and t.labels,
            "labels",
            "labels= would lose the true tags that were never predicted. Put both tables in one "
            "source with a FULL JOIN, and pass missing_label='negative', missing_score='lowest'.",
        ),
    ]


def _source(name: str, value: object) -> sources.Source:
    return sources.source(value, name)


def _score_range(name: str, value: object) -> tuple[float, float]:
    ends = [arguments.number(f"Each end of {name}", e) for e in arguments.one_or_many(value)]
    if len(ends) != 2 or not -1e300 < ends[0] < ends[1] < 1e300:
        raise Error(f"{name} must be (low, high) with low below high, not {value!r}.")
    return ends[0], ends[1]


def conditions(name: str, value: object) -> tuple[Expr, ...]:
    given = arguments.one_or_many(value)
    return tuple(c if isinstance(c, Expr) else Expr(text_argument(name, c)) for c in given)


def _keys(name: str, given: object) -> tuple[tuple[Reference, Reference], ...]:
    keys = arguments.one_or_many(given)
    pairs = [p for k in keys for p in (k.items() if isinstance(k, Mapping) else [(k, k)])]
    return tuple((reference(name, own), reference(name, theirs)) for own, theirs in pairs)


def _values(name: str, given: object) -> tuple[tuple[str, float | Reference], ...]:
    if not isinstance(given, Mapping) or not given:
        raise Error(f"{name} must map outcomes to their worth, as in {{'tp': 'amount', 'fp': -5}}.")
    return tuple(
        (
            arguments.choice("An outcome in values", outcome, OUTCOMES),
            arguments.number(f"The worth of {outcome}", worth)
            if arguments.is_number(worth)
            else reference(f"The worth of {outcome}, if not a number,", worth),
        )
        for outcome, worth in given.items()
    )
