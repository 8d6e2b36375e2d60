"""Charts of lines: ROC, precision-recall, gains, thresholds and calibration."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from sqlmetrics._show import style
from sqlmetrics._show.style import GREY, alt
from sqlmetrics._verdict import share

AXES = {
    "recall": "Recall (share of positives found)",
    "precision": "Precision (share of flags that are right)",
    "fpr": "False positive rate",
    "flag_rate": "Share of rows flagged",
}


@dataclass(frozen=True)
class Curve:
    title: str
    x: str
    y: str
    area: str
    area_name: str


ROC = Curve("ROC curve", "fpr", "recall", "roc_auc", "ROC AUC")
PR = Curve("Precision and recall", "recall", "precision", "average_precision", "average precision")
GAINS = Curve("Cumulative gains", "flag_rate", "recall", "gini", "Gini")


def curve(
    kind: Curve, sweep: pd.DataFrame, current: pd.DataFrame, by: str | None, *, has_dot: bool
) -> Any:
    """`current` has each group's metrics at its threshold, and its exact area."""
    areas = zip(current["group"], current[kind.area], strict=True)
    names = {group: f"{group}: {kind.area_name} {share(area)}" for group, area in areas}
    # A curve starts where nothing is flagged; precision there is that of the first step.
    start = sweep.groupby("group", sort=False).head(1).assign(threshold=float("nan"))
    for axis in {kind.x, kind.y} - {"precision"}:
        start[axis] = start[axis].where(start[axis].isna(), 0.0)
    dummy = pd.concat(
        [
            current.assign(**{kind.x: end, kind.y: current["prevalence"] if kind is PR else end})
            for end in (0.0, 1.0)
        ]
    )
    parts = {
        "curve": pd.concat([start, sweep]),
        "current": current[: len(current) * has_dot],
        "dummy": dummy,
    }
    frame = pd.concat([part.assign(part=name) for name, part in parts.items()], ignore_index=True)
    frame = frame[["group", "part", "threshold", kind.x, kind.y]].assign(
        series=frame["group"].map(names), step=frame.index
    )
    panels = len(names) > len(style.COLOURS)
    colour = (
        alt.value(style.COLOURS[0]) if panels else style.colour("series", list(names.values()), by)
    )
    base = style.chart(frame).encode(
        style.share_axis(alt.X, kind.x, AXES[kind.x]), style.share_axis(alt.Y, kind.y, AXES[kind.y])
    )
    tips = style.tips(series_="Curve", threshold="Threshold", **{kind.x: kind.x, kind.y: kind.y})

    def part(name: str) -> Any:
        return base.transform_filter(alt.datum.part == name).encode(color=colour, tooltip=tips)

    chance = part("dummy").mark_line(strokeDash=[5, 4], strokeWidth=1.2)
    layers = alt.layer(
        chance if kind is PR and by else chance.encode(color=alt.value(GREY), detail="group:N"),
        part("curve")
        .mark_line(interpolate="step-before" if kind is PR else "linear")
        .encode(order="step:Q"),
        part("curve").mark_circle(size=60, opacity=0),
        part("current").mark_circle(size=110, opacity=1, stroke="white"),
    )
    if panels:
        frame["group"] = frame["series"]
    note = "The dot is the current threshold. " * has_dot + "The dashed line is a dummy."
    return style.finished(layers, frame, kind.title, note, panels=panels)


def thresholds(
    sweep: pd.DataFrame, names: list[str], current: float | None, by: str | None, *, strict: bool
) -> Any:
    sweep = sweep[sweep["threshold"].abs() < 1e308]
    frame = sweep.melt(["group", "threshold"], names, var_name="metric", value_name="figure ")
    frame = frame.rename(columns={"figure ": "figure"})
    note = "" if current is None else f"The vertical line is the current threshold, {current:g}."

    def panel(chosen: list[str]) -> Any:
        shown = frame[frame["metric"].isin(chosen)]
        lines = style.chart(shown).encode(
            alt.X("threshold:Q", title="Threshold", scale=alt.Scale(zero=False)),
            alt.Y("figure:Q", title=", ".join(chosen)),
            style.colour("metric", names, None),
            tooltip=style.tips(metric_="Metric", threshold="Threshold", figure="Value"),
        )
        steps = lines.mark_line(interpolate="step-after" if strict else "step-before")
        layers = steps + lines.mark_circle(size=50, opacity=0)
        if current is not None and abs(current) < 1e308:
            layers += style.rule(shown, color=GREY).encode(x=alt.datum(current))
        title = "Metrics at each threshold"
        return style.finished(layers, shown, title, note, panels=bool(by), size=(460, 300))

    # An amount such as `value` would flatten shares, so it gets a chart of its own.
    large = [name for name in names if sweep[name].abs().max() > 1]
    charts = [
        panel(part) for part in ([name for name in names if name not in large], large) if part
    ]
    return charts[0] if len(charts) == 1 else alt.vconcat(*charts)


def calibration(bins: pd.DataFrame, by: str | None, ci: float | None) -> Any:
    order = list(dict.fromkeys(bins["group"]))
    panels = len(order) > len(style.COLOURS)
    base = style.chart(bins).encode(
        style.share_axis(alt.X, "mean_score", "Mean score in the bin"),
        style.share_axis(alt.Y, "positive_rate", "Share of positives in the bin"),
        color=style.colour("group", order, by)
        if by and not panels
        else alt.value(style.COLOURS[0]),
        tooltip=style.tips(
            group_="Group",
            bin_low="From",
            bin_high="To",
            n="Rows",
            mean_score="Mean score",
            positive_rate="Positives",
        ),
    )
    size = alt.Size(
        "n:Q",
        title="Rows",
        scale=alt.Scale(type="sqrt", range=[20, 350]),
        legend=alt.Legend(tickCount=3),
    )
    diagonal = style.rule(bins, color=GREY, strokeDash=[5, 4])
    ends = {"x": alt.datum(0), "y": alt.datum(0), "x2": alt.datum(1), "y2": alt.datum(1)}
    layers = alt.layer(
        base.mark_line(), base.mark_circle(opacity=1).encode(size), diagonal.encode(**ends)
    )
    note = "On the dashed line, scores are probabilities."
    if ci:
        low = style.share_axis(alt.Y, "positive_rate_low", "Share of positives in the bin")
        layers += base.mark_rule(opacity=0.55).encode(low, alt.Y2("positive_rate_high:Q"))
        note += f" Bars are {ci * 100:g}% intervals."
    return style.finished(layers, bins, "Calibration", note, panels=panels)
