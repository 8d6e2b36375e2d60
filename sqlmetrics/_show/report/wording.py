"""The report's names, explanations and number format, for a reader who has seen no manual."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from sqlmetrics._request.references import ArrayColumn, Column, Expr, Query
from sqlmetrics._request.sources import Files, Source, TableName
from sqlmetrics._request.table import Table
from sqlmetrics._safe_text import printable
from sqlmetrics._verdict import share

OF_CLASSES = ["precision", "recall", "f1"]
_AMOUNTS = ("n", "n_abstained", "tp", "fp", "fn", "tn", "weight", "value")
_METRICS = {
    "accuracy": ("Accuracy", "The share of all decisions that are right."),
    "balanced_accuracy": ("Balanced accuracy", "The mean of the shares found of each class."),
    "precision": ("Precision", "Of what the model picks, the share that is right."),
    "recall": ("Recall", "Of what it should pick, the share that it finds."),
    "f1": ("F1", "One figure for both. It is high only if precision and recall are."),
    "fpr": ("False alarm rate", "The share of the negatives that are flagged. Lower is better."),
    "flag_rate": ("Flag rate", "The share that is flagged, rightly or not."),
    "value": ("Value", "The total worth of all outcomes."),
    "coverage": ("Coverage", "The share that the model answers, rather than abstaining."),
    "roc_auc": ("ROC AUC", "The chance that a positive outscores a negative, at any threshold."),
    "average_precision": ("Average precision", "Precision, averaged over all thresholds."),
    "f1_macro": ("Mean F1", "The mean F1 of each {kind}, so that a rare one counts as much."),
    "mcc": ("Correlation", "Of predictions and truth: 1 is perfect, and 0 is chance."),
    "subset_accuracy": ("All tags right", "The share of items whose tags are exactly right."),
    "hamming_loss": ("Wrong decisions", "The share of all decisions on tags that are wrong."),
    "precision_micro": ("Overall precision", "Of all tags given, the share that is right."),
    "recall_micro": ("Overall recall", "Of all true tags, the share that is given."),
    "roc_auc_macro": ("Mean ROC AUC", "The chance that a true tag outscores a false one."),
}
_OTHERS = {"n": "Rows", "n_abstained": "Abstained", "weight": "Weight"}
STRATEGIES = {
    "model": ("The model", ""),
    "most_frequent": ("Most frequent", "always gives the most common answer"),
    "stratified": ("Weighted guess", "guesses each answer as often as it is true"),
    "uniform": ("Even guess", "guesses every answer equally often"),
    "constant": ("Always yes", "flags everything"),
    "prior": ("Base rate", "as most frequent, with how common an answer is as its score"),
}


def metrics_for(t: Table) -> tuple[list[str], list[str]]:
    """Those that depend on the decisions, and those of the ranking."""
    if t.is_tagged:
        decided = ["subset_accuracy", "hamming_loss", "precision_micro", "recall_micro", "f1_macro"]
        return decided, ["roc_auc_macro"] * bool(t.score)
    decided = ["accuracy", "balanced_accuracy", *(["f1_macro", "mcc"] if t.many else OF_CLASSES)]
    decided += ["value"] * bool(t.values) + ["coverage"] * bool(t.abstain)
    return decided, ["roc_auc", "average_precision"] * bool(t.score)


def name(column: str) -> str:
    return _OTHERS.get(column) or _METRICS[column][0]


def meaning(metric: str, t: Table) -> str:
    return _METRICS[metric][1].format(kind="tag" if t.is_tagged else "class")


def written(column: str, value: Any) -> str:
    """Every figure on the page is written here."""
    if value is None or math.isnan(value):
        return "undefined"
    if column not in _AMOUNTS:
        return share(value)
    if abs(value - round(value)) <= 1e-12 * abs(value):
        return f"{round(value):,}"
    return f"{value:,.2f}" if abs(value) >= 10 else share(value)


def threshold(value: float) -> str:
    """With every digit, so that typing it back gives the same counts."""
    return repr(float(value)).removesuffix(".0")


def unit(t: Table) -> str:
    """What a share is a share of."""
    rows = "items" if t.is_tagged else "answered rows" if t.abstain else "rows"
    return ("weight of the answered rows" if t.abstain else "weight") if t.weight else rows


def title(t: Table) -> str:
    return (
        Path(t.source.path).name
        if isinstance(t.source, Files)
        else _source(t.source, "predictions")
    )


def rule(t: Any) -> str:
    """How the model itself decides, to follow the word "at"."""
    decision = t.decision(None)
    if t.band:
        return f"the model's own limits, {threshold(t.band[0])} and {threshold(t.band[1])}"
    if decision.fixed is not None:
        whose = "default" if decision.is_default else "model's own"
        return f"the {whose} threshold, {threshold(decision.fixed)}"
    return "the model's own thresholds" if decision.varies else "the model's own decisions"


def about(t: Any, dialect: str) -> dict[str, str]:
    """What was evaluated."""
    columns = [c for part, c in t.columns.items() if part.startswith(("score", "class_list"))]
    found = {
        "Rows from": repr(t.source).strip("'")
        if isinstance(t.source, Files)
        else _source(t.source, "memory"),
        "Only where": " AND ".join(f"({c.sql})" if t.where[1:] else c.sql for c in t.where),
        "True answer": _column(t.label)
        + " and so on" * bool(t.tags)
        + (f", in {title(t.of_labels)}" if t.labels else ""),
        "Positive means": t.positive and t.positive.text.text,
        "Score": _column(next(iter(columns), None)) + " and so on" * bool(columns[1:]),
        "Prediction": _column(t.prediction),
        "Decided at": rule(t),
        "Abstains with": t.abstain and not t.band and t.abstain.text.text,
        "Item and tag": t.tag and f"{_column(t.item)} and {_column(t.tag)}",
        "Weight": _column(t.weight),
        "Worth": ", ".join(
            f"{o.upper()}: {written('value', w) if isinstance(w, float) else _column(w)}"
            for o, w in t.values
        ),
        "Intervals allow for": _column(t.cluster),
        "No label": "counts as negative" * (t.missing_label == "negative"),
        "No score": f"counts as the {t.missing_score}" * t.ranks_missing,
        "Labels trusted after": t.waits_for_labels
        and f"{t.label_delay:g} days, as of {t.as_of:%Y-%m-%d %H:%M} UTC",
        "SQL dialect": dialect,
    }
    return {key: printable(value, keep="\n") for key, value in found.items() if value}


def _source(source: Source, otherwise: str) -> str:
    return (
        source.name
        if isinstance(source, TableName)
        else "a query"
        if isinstance(source, Query)
        else otherwise
    )


def _column(column: object) -> str:
    if isinstance(column, ArrayColumn):
        return "an array"
    return (
        column.name
        if isinstance(column, Column)
        else column.sql
        if isinstance(column, Expr)
        else ""
    )
