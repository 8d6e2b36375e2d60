"""The report's opening, in plain words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from sqlmetrics import _verdict
from sqlmetrics._errors import counted, listing
from sqlmetrics._request.table import Table
from sqlmetrics._show.report import wording

_IMBALANCED = 0.7  # the share of the largest class
_CAUSES = {
    "zero_weight": "with a weight of 0",
    "too_young": "too recent for their label to be trusted",
    "missing_label": "with no label",
    "missing_score": "with no score",
    "missing_prediction": "with no prediction",
    "missing_weight": "with no weight",
    "missing_threshold": "with no threshold",
}


def verdict(
    t: Any, dummies: Sequence[Mapping[Any, Any]], at: Mapping[Any, Any] | None = None
) -> dict[str, Any]:
    """The parts of the first sentence. `at` has the model's metrics at another threshold."""
    model = dummies[0]
    if not model["n"]:
        return {"is_empty": True, "fails": False}
    name = "subset_accuracy" if t.is_tagged else "accuracy"
    own = (at or model)[name]
    dummy = next(row[name] for row in dummies if row["strategy"] == "most_frequent")
    fails = _verdict.fails({"sm_accuracy": own, "sm_dummy_accuracy": dummy})
    shown = _verdict.told_apart(own, dummy)
    comparison = "no better than" if fails else "better than"
    return {
        "is_empty": False,
        "fails": fails,
        "comparison": comparison,
        "own": shown[0],
        "dummy": shown[1],
    }


def others(
    t: Table, dummies: pd.DataFrame, audit: pd.Series[Any] | None, classes: pd.DataFrame | None
) -> list[str]:
    """Those that hold at any threshold."""
    model, found = dummies.iloc[0], []
    if classes is not None:
        found += _never_found(t, classes)
    if model["n"] and not t.is_tagged:
        found.append(_balance(t, model, has_unfound=bool(found)))
    if t.abstain and (model["n"] or model["n_abstained"]):
        found.append(
            f"The model abstains on {counted(int(model['n_abstained']), 'row')}, so its coverage is "
            f"{_verdict.share(model['coverage'])}. All other figures are of the rows that it answers."
        )
    if t.weight:
        found.append("The figures are weighted: each row counts as much as its weight.")
    return [*found, _items(model) if audit is None else _rows(t, audit)]


def _never_found(t: Table, classes: pd.DataFrame) -> list[str]:
    names = classes["class_label"][classes["recall"] == 0].astype(str).tolist()
    kinds = "tags" if t.is_tagged else "classes"
    are = "Its recall is" if len(names) == 1 else "Their recalls are"
    sentence = (
        f"The model never finds {len(names):,} of the {len(classes):,} {kinds}: "
        f"{listing(names, 8)}. {are} 0."
    )
    return [sentence] * bool(names)


def _balance(t: Table, model: pd.Series[Any], *, has_unfound: bool) -> str:
    largest = model["sm_dummy_accuracy"]
    held = f"The largest class holds {_verdict.percent(largest)} of the {wording.unit(t)}"
    instead = "balanced accuracy, and at " + ("each class" if t.many else "precision and recall")
    if largest >= _IMBALANCED:
        return f"{held}, so accuracy is misleading here. Look at {instead}."
    if has_unfound or (t.many and model["accuracy"] - model["balanced_accuracy"] > 0.1):
        return f"{held}, and accuracy hides how the small classes fare. Look at {instead}."
    return f"{held}."


def _items(model: pd.Series[Any]) -> str:
    total, left_out = int(model["n"] + model["n_skipped"]), int(model["n_skipped"])
    outcome = (
        f"{left_out:,} had to be left out for a missing value" if left_out else "all were used"
    )
    return f"Of {counted(total, 'item')}, {outcome}."


def _rows(t: Table, audit: pd.Series[Any]) -> str:
    total = int(audit["n_rows"])
    rows = f"Of {'the ' * bool(t.where)}{counted(total, 'row')}{' that meet the condition below' * bool(t.where)}"
    counts = {why: int(audit[cause]) for cause, why in _CAUSES.items() if audit.get(cause)}
    if not counts:
        return f"{rows}, none was left out for a missing value."
    reasons = ", ".join(f"{count:,} {why}" for why, count in counts.items())
    first = " Each counts under its first reason." * (len(counts) > 1)
    return f"{rows}, {sum(counts.values()):,} had to be left out: {reasons}.{first}"
