"""Gathers a report's figures, each with its SQL, and writes them as one HTML file."""

from __future__ import annotations

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from sqlmetrics._errors import each_warning_once
from sqlmetrics._request.groups import By
from sqlmetrics._show.report import findings, slider, tables, trend, wording
from sqlmetrics._show.report.asking import CI, Figures
from sqlmetrics._show.shared import OUTCOMES
from sqlmetrics._tabulating import plain_records
from sqlmetrics._version import __version__
from sqlmetrics._writing import replacing

if TYPE_CHECKING:
    from sqlmetrics._api.predictions import Predictions


def write(p: Predictions, path: str | os.PathLike[str], by: By) -> None:
    if p._table.waits_for_labels and not p._table.as_of:
        # So that every figure, and its SQL, has the same rows.
        p = p.replace(as_of=datetime.now(UTC).replace(microsecond=0))
    with replacing(path, *p._files) as scratch:
        with each_warning_once() as warnings:
            content = _gather(p, by)
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        # A warning's first sentence is the fact. The rest is advice for whoever wrote the call.
        notes = [m.partition(". ")[0].rstrip(".") + "." for m, t in warnings.items() if not t]
        page = environment.get_template("report.html").render(**content, notes=notes)
        scratch.write_text(page, encoding="utf-8")


def _gather(p: Predictions, by: By) -> dict[str, Any]:
    t, figures = p._table, Figures(p)
    decided, ranked = wording.metrics_for(t)
    asked = decided + ranked
    dummies = figures.dummies(asked)
    model = dummies.iloc[0]
    audit = None if t.is_tagged else figures.audit()
    classes = figures.ask("Each class", "per_class") if t.many or t.is_tagged else None
    groups = tables.Groups.of(figures, by, asked)
    has_rows = bool(model["n"])
    moving = (
        slider.build(figures, decided, dummies, groups) if figures.has_slider and has_rows else None
    )
    content = {
        "title": wording.title(t),
        "version": __version__,
        "t": t,
        "rule": wording.rule(t),
        "about": wording.about(t, figures.dialect),
        "verdict": findings.verdict(t, dummies.to_dict("records")),
        "findings": findings.others(t, dummies, audit, classes),
        "dummies": tables.of_dummies(dummies, asked, decided),
        "intervals": tables.of_intervals(figures.intervals(asked, model)) if has_rows else None,
        "matrix": None if t.is_tagged else tables.matrix(figures, classes),
        "outcomes": OUTCOMES,
        "classes": None if classes is None else tables.of_classes(classes, t),
        "groups": groups and groups.table(decided),
        "trend": trend.build(figures, by) if has_rows else None,
        "slider": moving,
        "calibration": None,
    }
    if t.score and audit is not None and audit["min_score"] >= 0 and audit["max_score"] <= 1:
        bins = figures.ask("Calibration", "calibration", ci=CI)
        content["calibration"] = {"table": tables.of_bins(bins), "points": plain_records(bins)}
    shown = [
        *asked,
        *(slider.EXTRA if moving else ()),
        *(wording.OF_CLASSES * (classes is not None)),
    ]
    return content | {
        "glossary": {wording.name(m): wording.meaning(m, t) for m in shown},
        "sql": figures.statements(
            follows_groups=bool(moving and moving["groups"]), follows=bool(moving)
        ),
        "sql_notes": figures.assumptions(model),
    }
