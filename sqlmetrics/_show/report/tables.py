"""The report's tables, as text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from sqlmetrics._request.catalog import BY_NAME
from sqlmetrics._request.groups import By, groups
from sqlmetrics._request.table import Table
from sqlmetrics._show.report import wording
from sqlmetrics._show.report.asking import GROUPS, Figures
from sqlmetrics._show.report.wording import written
from sqlmetrics._tabulating import cells

MOST_ROWS = 300
_MOST_CLASSES = 25  # in a matrix
_MATRIX_WIDTH = 120  # characters that fit across a page
_LONGEST_NAME = 300


def _table(
    frame: pd.DataFrame, heading: str, names: list[str], columns: list[str]
) -> dict[str, Any]:
    figures = [[written(column, value) for value in frame[column]] for column in columns]
    return {
        "heading": heading,
        "columns": [_column(column) for column in columns],
        "rows": [
            {"name": name, "note": "", "cells": row}
            for name, *row in zip(names, *figures, strict=True)
        ],
    }


def _column(key: str) -> dict[str, Any]:
    better = BY_NAME[key].better if key in BY_NAME else None
    return {"key": key, "name": wording.name(key), "better": better, "follows": False}


def _names(frame: pd.DataFrame) -> list[str]:
    texts = (
        zip(cells(values, is_group=True), values.isna(), strict=True) for _, values in frame.items()
    )
    parts = [
        ["(none)" if is_null else part[:_LONGEST_NAME] for part, is_null in column]
        for column in texts
    ]
    return [", ".join(row) for row in zip(*parts, strict=True)]


def of_dummies(frame: pd.DataFrame, metrics: list[str], decided: list[str]) -> dict[str, Any]:
    names, notes = zip(*map(wording.STRATEGIES.__getitem__, frame["strategy"]), strict=True)
    table = _table(frame, "Who decides", list(names), metrics)
    for row, note in zip(table["rows"], notes, strict=True):
        row["note"] = note
    for column in table["columns"]:
        column["follows"] = column["key"] in decided
    return table


def of_intervals(intervals: dict[str, list[Any]]) -> dict[str, Any]:
    rows = [
        {"name": wording.name(name), "note": "", "cells": [written(name, end) for end in ends]}
        for name, ends in intervals.items()
    ]
    columns = [
        {"key": "", "name": n, "better": None, "follows": False}
        for n in ("Measured", "At least", "At most")
    ]
    return {"heading": "Figure", "columns": columns, "rows": rows}


def of_classes(frame: pd.DataFrame, t: Table) -> dict[str, Any]:
    shown = frame.nlargest(MOST_ROWS, "weight").sort_index()
    columns = ["n", *["weight"] * bool(t.weight), *wording.OF_CLASSES]
    table = _table(
        shown, "Tag" if t.is_tagged else "Class", _names(shown[["class_label"]]), columns
    )
    table["columns"][0]["name"] = "Items" if t.is_tagged else "Rows"
    return table | {"more": len(frame) - len(shown), "kept": "largest", "sorted_by": "recall"}


def of_bins(frame: pd.DataFrame) -> dict[str, Any]:
    titles = {"n": "Rows", "mean_score": "Mean score", "positive_rate": "Share positive"}
    titles |= {"positive_rate_low": "At least", "positive_rate_high": "At most"}
    return {
        "heading": "Scores",
        "columns": [
            {"key": "", "name": n, "better": None, "follows": False} for n in titles.values()
        ],
        "rows": [
            {
                "name": f"{row['bin_low']:g} to {row['bin_high']:g}",
                "note": "",
                "cells": [written(key, row[key]) for key in titles],
            }
            for row in frame.to_dict("records")
        ],
    }


@dataclass
class Groups:
    by: By
    count: int  # of the columns that name a group
    frame: pd.DataFrame
    shown: pd.Index[Any]
    metrics: list[str]
    kept: str

    @classmethod
    def of(cls, figures: Figures, by: By, metrics: list[str]) -> Groups | None:
        if not (named := groups(by, figures.p._table)):
            return None
        metrics = [name for name in metrics if name != "average_precision"]
        frame = figures.ask(GROUPS, "metrics", metrics=metrics, by=by, follows=True)
        period = next((group.name.text for group in named if group.period), None)
        order = frame.sort_values(period or "n", ascending=False, kind="stable").index[:MOST_ROWS]
        shown = order if period else order.sort_values()
        return cls(by, len(named), frame, shown, metrics, "newest" if period else "largest")

    def table(self, decided: list[str]) -> dict[str, Any]:
        rows, keys = self.frame.loc[self.shown], self.frame.columns[: self.count]
        table = _table(rows, ", ".join(keys), _names(rows[keys]), ["n", *self.metrics])
        for column in table["columns"]:
            column["follows"] = column["key"] in decided
        if "subset_accuracy" in self.metrics:
            table["columns"][0]["name"] = "Items"
        judged = next(m for m in ("recall", "recall_micro", "balanced_accuracy") if m in decided)
        return table | {"more": len(self.frame) - len(rows), "kept": self.kept, "sorted_by": judged}


def matrix(figures: Figures, classes: pd.DataFrame | None) -> dict[str, Any]:
    found: dict[str, Any] = {"rows": None, "worst": None, "as_shares": False}
    if classes is not None:
        worst = figures.ask("The most confused pairs", "confusion", worst=10)
        pairs = zip(*(_names(worst[[side]]) for side in ("actual", "predicted")), strict=True)
        found["worst"] = _table(
            worst, "Mistake", [f"{a} taken for {b}" for a, b in pairs], ["weight"]
        )
        found["worst"]["columns"][0]["name"] = "Weight" if figures.p._table.weight else "Rows"
        if len(classes) > _MOST_CLASSES:
            return found
    frame = figures.ask("Confusion matrix", "confusion", normalize="actual", follows=True)
    size, shares = round(len(frame) ** 0.5), frame["share"].fillna(0)
    texts = [written("weight", weight) for weight in frame["weight"]]
    if size * (max(map(len, texts), default=0) + 1) > _MATRIX_WIDTH:
        texts = ["<1" if 0 < share < 0.005 else f"{100 * share:.0f}" for share in shares]
        found["as_shares"] = True
    entries = [{"count": text, "share": share} for text, share in zip(texts, shares, strict=True)]
    names = _names(frame[["predicted"]].head(size))
    return found | {
        "classes": names,
        "is_numbered": size > 2 and sum(map(len, names)) > 30,
        "rows": [entries[row * size : (row + 1) * size] for row in range(size)],
    }
