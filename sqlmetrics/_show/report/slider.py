"""The figures at each stop of the slider. The page only swaps them."""

from __future__ import annotations

import json
from typing import Any

import pandas as pd

from sqlmetrics._request.table import OUTCOMES
from sqlmetrics._show.report import findings, wording
from sqlmetrics._show.report.asking import Figures
from sqlmetrics._show.report.tables import Groups
from sqlmetrics._show.report.wording import written
from sqlmetrics._show.shared import CURVE_POINTS
from sqlmetrics._tabulating import plain_values

EXTRA = ["fpr", "flag_rate"]
_PLOTTED = ("precision", "recall", "fpr")
_MOST_GROUP_ROWS = 500_000  # to fetch
_MOST_GROUP_BYTES = 1_100_000  # to keep the file under 2 MB


def build(
    figures: Figures, decided: list[str], dummies: pd.DataFrame, groups: Groups | None
) -> dict[str, Any]:
    p, t = figures.p, figures.p._table
    moving = [name for name in decided if name != "coverage"]
    names, own = [*moving, *EXTRA, "prevalence"], t.decision(None).fixed
    thinned = figures.ask("The curves", "sweep", metrics=names, max_points=CURVE_POINTS)
    best = figures.ask("The best F1", "best_threshold")["threshold"].dropna()
    low, high = t.score_range
    is_in_range = (
        thinned["threshold"].clip(lower=-1e307).between(low, high).sum() >= len(thinned) - 1
    )
    round_ones = [low + (high - low) * i / 100 for i in range(101)] * bool(is_in_range)
    more = {*round_ones, *best, *([] if own is None else [own])} - {*thinned["threshold"]}
    sweep = pd.concat([thinned, p.sweep(more, metrics=names)] if more else [thinned])
    sweep = sweep.sort_values("threshold", ignore_index=True)
    thresholds = sweep["threshold"].tolist()
    # A row that lacks a threshold or prediction of its own still counts at the stops.
    may_differ = own is None and dummies["n_skipped"].iloc[0]
    at_stops = p.baselines("accuracy", threshold=thresholds[0]) if may_differ else dummies
    rivals = at_stops.to_dict("records")
    states = [_state(figures, rivals, row, names) for row in sweep.to_dict("records")]
    if own is None:  # the model's own decisions are no stop
        (row,) = p.metrics(names).to_dict("records")
        states.append(_state(figures, dummies.to_dict("records"), row, names))
    return {
        "states": states,
        "stops": len(thresholds),
        "own": len(thresholds) if own is None else thresholds.index(own),
        "best": thresholds.index(best.iloc[0]) if len(best) else None,
        "prevalence": next(iter(plain_values(sweep["prevalence"])), None),
        "names": [name for name in names[:-1] if name != "balanced_accuracy"],
        "titles": {name: wording.name(name) for name in names[:-1]},
        "groups": groups and _of_groups(figures, groups, thresholds, moving),
        "rule": "above" if t.strict else "at or above",
    }


def _state(
    figures: Figures, dummies: list[dict[Any, Any]], row: dict[Any, Any], names: list[str]
) -> dict[str, Any]:
    threshold, verdict = row.get("threshold"), findings.verdict(figures.p._table, dummies, row)
    texts = {name: written(name, row[name]) for name in (*OUTCOMES, *names[:-1])}
    return {
        "threshold": None if threshold is None else wording.threshold(threshold),
        "sql": None if threshold is None else figures.spellings(threshold),
        "texts": texts | {key: verdict[key] for key in ("comparison", "own", "dummy")},
        "fails": verdict["fails"],
    } | {name: None if pd.isna(row[name]) else row[name] for name in _PLOTTED}


def _of_groups(
    figures: Figures, groups: Groups, thresholds: list[float], names: list[str]
) -> dict[str, Any] | None:
    """For each group, the stops at which its figures change, and what they change to."""
    stops = len(thresholds)
    if len(groups.frame) * stops > _MOST_GROUP_ROWS:
        return None
    sweep = figures.p.sweep(thresholds, metrics=names, by=groups.by)
    if len(sweep) != len(groups.frame) * stops:  # some rows count only under one kind of decision
        return None
    changes, size = [], 0
    for place in groups.shown:
        rows = sweep[place * stops : (place + 1) * stops][::-1].reset_index(drop=True)
        changed = rows[rows[list(OUTCOMES)].diff().ne(0).any(axis="columns")]
        texts = ([written(name, value) for value in changed[name]] for name in names)
        changes.append(
            [[stop, " ".join(row)] for stop, *row in zip(changed.index, *texts, strict=True)]
        )
        if (size := size + len(json.dumps(changes[-1]))) > _MOST_GROUP_BYTES:
            return None
    return {"keys": names, "changes": changes}
