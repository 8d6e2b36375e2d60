"""The report's figures over time."""

from __future__ import annotations

from typing import Any

from sqlmetrics._request.groups import By, groups
from sqlmetrics._request.references import Period
from sqlmetrics._show.report import wording
from sqlmetrics._show.report.asking import CI, Figures
from sqlmetrics._tabulating import plain_values

_MOST_PERIODS = 400


def build(figures: Figures, by: By) -> dict[str, Any] | None:
    """By the period among the groups, or else by the weeks of the table's time."""
    t = figures.p._table
    periods = (group.period for group in groups(by, t) if group.period)
    if not (period := next(periods, t.time and Period(t.time, "week"))):
        return None
    names = ["precision_micro", "recall_micro"] if t.is_tagged else ["precision", "recall"]
    names = ["accuracy", "balanced_accuracy"] if t.many else names
    each, ci = {"period": period}, None if t.is_tagged else CI
    frame = figures.ask("Over time", "metrics", metrics=names, by=each, ci=ci)
    frame = frame.dropna(subset="period").tail(_MOST_PERIODS)
    if len(frame) < 2:
        return None
    young = []
    if t.waits_for_labels:
        audit = figures.ask("Labels that are too recent", "audit", by=each)
        young = audit["period"][audit["too_young"] > 0].tolist()
    ends = ["", "_low", "_high"] if ci else [""]
    return {
        "unit": period.unit,
        "has_band": bool(ci),
        "periods": plain_values(frame["period"]),
        "young": frame["period"].isin(young).tolist(),
        "series": [
            {
                "name": wording.name(name),
                "values": [plain_values(frame[name + end].round(5)) for end in ends],
                "texts": [wording.written(name, value) for value in frame[name]],
            }
            for name in names
        ],
    }
