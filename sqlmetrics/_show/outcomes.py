"""Charts of outcomes: the confusion matrix, and the scores of the two classes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import pandas as pd

from sqlmetrics._errors import Error
from sqlmetrics._show import style
from sqlmetrics._show.shared import OUTCOMES
from sqlmetrics._show.style import alt
from sqlmetrics._verdict import percent

_MOST_CLASSES = 60
_MOST_WRITTEN = 12  # classes whose cells have room for figures
_LEAST_HEIGHT = 0.0004  # so that a few false alarms among millions still show


def confusion(cells: pd.DataFrame, many: bool, by: str | None) -> Any:
    cells = cells.assign(**{side: cells[side].map(style.text) for side in ("actual", "predicted")})
    classes = list(dict.fromkeys(cells["predicted"]))
    if len(classes) > _MOST_CLASSES:
        raise Error(
            f"A matrix of {len(classes):,} classes cannot be read. Use per_class() instead."
        )
    if many:
        palette = {"Right": style.OUTCOME_COLOURS["tp"], "Wrong": style.OUTCOME_COLOURS["fn"]}
        outcomes = [
            "Right" if right else "Wrong" for right in cells["actual"] == cells["predicted"]
        ]
    else:
        palette = {name: style.OUTCOME_COLOURS[key] for key, name in OUTCOMES.items()}
        outcomes = list(islice(cycle(OUTCOMES.values()), len(cells)))
    figures = [
        ("" if many else outcome.partition(" (")[0] + "\n")
        + (
            f"{weight:.3g}"
            if weight < 1
            else f"{weight:,.{0 if float(weight).is_integer() else 1}f}"
        )
        + ("" if pd.isna(share) else f"\n{percent(share)}")
        for outcome, weight, share in zip(outcomes, cells["weight"], cells["share"], strict=True)
    ]
    cells = cells.assign(outcome=outcomes, figures=figures)
    base = style.chart(cells).encode(
        alt.X(
            "predicted:N",
            title="Predicted",
            sort=classes,
            axis=alt.Axis(labelAngle=-45 if len(classes) > 5 else 0),
        ),
        alt.Y("actual:N", title="Actual", sort=classes),
        tooltip=style.tips(
            outcome_="Outcome",
            actual_="Actual",
            predicted_="Predicted",
            weight="Count",
            share="Share of the actual class",
        ),
    )
    layers = (
        base.transform_calculate(shade="datum.share || 0")
        .mark_rect(stroke="white", strokeWidth=2)
        .encode(
            _outcome_colour(palette),
            alt.FillOpacity(
                "shade:Q",
                scale=alt.Scale(type="sqrt", domain=[0, 1], range=[0.04, 0.7]),
                legend=None,
            ),
        )
    )
    if len(classes) <= _MOST_WRITTEN:
        layers += base.mark_text(
            lineBreak="\n", fontSize=11 if many else 13, dy=-6 if many else -14
        ).encode(text="figures:N")
    side = max(320, min(len(classes) * 62, 640))
    note = "Shares are of each actual class."
    return style.finished(
        layers, cells, "Confusion matrix", note, panels=bool(by), size=(side, side * 4 // 5)
    )


def scores(
    bars: pd.DataFrame, edges: Sequence[float], threshold: float | None, by: str | None
) -> Any:
    """`edges` has one value more than there are bands."""
    keys, height = list(OUTCOMES), 300
    bars = bars.assign(
        start=[edges[band] for band in bars["band"]],
        end=[edges[band + 1] for band in bars["band"]],
        outcome=[
            OUTCOMES[keys[2 * a + b]]
            for a, b in zip(bars["is_positive"], bars["is_flagged"], strict=True)
        ],
        height=bars["share"].clip(_LEAST_HEIGHT) * (2 * bars["is_positive"] - 1),
    )
    reach = min(1.0, 1.3 * float(bars["share"].max())) if len(bars) else 1.0
    axis = alt.Axis(
        labelExpr="format(abs(datum.value), '.0%')",
        values=[-1, -0.5, -0.2, -0.05, 0, 0.05, 0.2, 0.5, 1],
    )
    layers = (
        style.chart(bars)
        .mark_bar(binSpacing=0.5)
        .encode(
            alt.X(
                "start:Q",
                title="Score",
                bin="binned",
                scale=alt.Scale(domain=[edges[0], edges[-1]], nice=False),
                axis=alt.Axis(tickCount=8),
            ),
            alt.X2("end:Q"),
            alt.Y(
                "height:Q",
                title="Share of negatives | share of positives",
                scale=alt.Scale(type="sqrt", domain=[-reach, reach]),
                axis=axis,
            ),
            _outcome_colour({name: style.OUTCOME_COLOURS[key] for key, name in OUTCOMES.items()}),
            tooltip=style.tips(
                outcome_="Outcome",
                start="From",
                end="To",
                weight="Count",
                share="Share of its class",
            ),
        )
    )
    note = "Each class is scaled to itself, on a square-root axis."
    if threshold is not None and edges[0] <= threshold <= edges[-1]:
        rule = style.rule(bars, strokeWidth=2)
        layers += rule.encode(x=alt.datum(threshold))
        for position, key in enumerate(keys):
            is_positive, is_flagged = divmod(position, 2)
            layers += (
                style.once(bars)
                .mark_text(text=key.upper(), dx=16 if is_flagged else -16, fontWeight="bold")
                .encode(
                    x=alt.datum(threshold),
                    y=alt.value(8 if is_positive else (height * 3 // 4 if by else height) - 8),
                )
            )
        note += f" The line is the threshold, {threshold:g}."
    return style.finished(
        layers, bars, "Scores of the two classes", note, panels=bool(by), size=(480, height)
    )


def _outcome_colour(palette: dict[str, str]) -> Any:
    scale = alt.Scale(domain=list(palette), range=list(palette.values()))
    legend = alt.Legend(orient="bottom", columns=2, labelLimit=300, symbolOpacity=1)
    return alt.Color("outcome:N", title=None, scale=scale, legend=legend)
