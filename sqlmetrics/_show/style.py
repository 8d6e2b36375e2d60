"""How all charts look, and how a result becomes a chart's data."""

from __future__ import annotations

from typing import Any

import pandas as pd

from sqlmetrics._errors import Error
from sqlmetrics._safe_text import for_script

try:
    import altair as alt
except ImportError:
    raise Error("Plots need an extra: pip install 'sqlmetrics[plot]'") from None

__all__ = ["alt"]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C"]
OUTCOME_COLOURS = {"tn": "#56B4E9", "fp": "#E69F00", "fn": "#D55E00", "tp": "#0072B2"}
GREY = "#666666"
_MOST_PANELS = 48
_ALTAIR_LIMIT = 5000  # rows of a DataFrame


def labelled(frame: pd.DataFrame, groups: int) -> pd.DataFrame:
    """The first columns as one, `group`. Vega would read a dot in the user's names as a path."""
    texts = [[text(value) for value in frame.iloc[:, i].astype(object)] for i in range(groups)]
    labels = [", ".join(row) for row in zip(*texts, strict=True)] if groups else "Model"
    frame = frame.iloc[:, groups:].assign(group=labels)
    require_few(frame["group"].nunique())
    return frame


def require_few(groups: int) -> None:
    if groups > _MOST_PANELS:
        raise Error(
            f"A plot shows at most {_MOST_PANELS} groups, models or classes. Group more coarsely, "
            "or use where= or positive=."
        )


def text(value: Any) -> str:
    if pd.isna(value):
        return "NULL"
    if isinstance(value, str) and value == "NULL":
        return "'NULL'"
    is_time = isinstance(value, pd.Timestamp)
    return str(value).removesuffix(" 00:00:00") if is_time else for_script(str(value))


def chart(frame: pd.DataFrame) -> Any:
    if len(frame) <= _ALTAIR_LIMIT:
        return alt.Chart(frame)
    return alt.Chart({"values": frame.astype(object).where(frame.notna(), None).to_dict("records")})


def once(frame: pd.DataFrame) -> Any:
    """For a mark that is drawn once rather than for each row."""
    return chart(frame).transform_aggregate(n="count()")


def rule(frame: pd.DataFrame, **look: Any) -> Any:
    return once(frame).mark_rule(**look)


def colour(field: str, order: list[str], title: str | None) -> Any:
    shown = alt.Legend(
        orient="bottom",
        direction="vertical",
        labelLimit=420,
        symbolType="stroke",
        symbolStrokeWidth=3,
        symbolOpacity=1,
    )
    scale = alt.Scale(domain=order, range=COLOURS)
    return alt.Color(f"{field}:N", title=title, scale=scale, legend=shown)


def share_axis(channel: Any, field: str, title: str) -> Any:
    return channel(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]))


def tips(**titles: str) -> list[Any]:
    """Fields that end in _ hold text."""
    return [
        alt.Tooltip(f"{field[:-1]}:N", title=title)
        if field.endswith("_")
        else alt.Tooltip(f"{field}:Q", title=title, format=",.6~g")
        for field, title in titles.items()
    ]


def finished(
    layers: Any,
    frame: pd.DataFrame,
    title: str,
    note: str,
    *,
    panels: bool,
    size: tuple[int, int] = (380, 320),
) -> Any:
    heading = alt.Title(title, subtitle=note, anchor="start", subtitleColor=GREY)
    if not panels:
        return layers.properties(width=size[0], height=size[1], title=heading)
    order = list(dict.fromkeys(frame["group"]))
    small = layers.properties(width=size[0] * 3 // 4, height=size[1] * 3 // 4)
    header = alt.Header(labelFontSize=12, labelFontWeight="bold")
    facet = alt.Facet("group:N", title=None, sort=order, header=header)
    grid = small.facet(facet, columns=min(3, len(order) or 1)).properties(title=heading)
    # A shared axis would also be drawn under the empty places of the last row.
    return grid.resolve_axis(x="independent") if len(order) > 3 and len(order) % 3 else grid
