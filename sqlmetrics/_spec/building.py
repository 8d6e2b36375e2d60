"""From a validated spec to `Predictions`, with every error placed at its line."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlmetrics._api.predictions import PARAMETERS, Predictions
from sqlmetrics._errors import Error, listing
from sqlmetrics._questions import Unanswered, conditions
from sqlmetrics._request import sources
from sqlmetrics._request.groups import groups
from sqlmetrics._request.metrics import Metric
from sqlmetrics._request.references import Column, Period, col, expr, period, query, split_period
from sqlmetrics._request.thresholds import threshold_set
from sqlmetrics._spec import dbt_calls, schema
from sqlmetrics._spec.connection import Connection
from sqlmetrics._spec.document import Document
from sqlmetrics._spec.validating import validated
from sqlmetrics._sql import own_formulas


@dataclass(frozen=True)
class Model:
    name: str
    predictions: Predictions
    day: Any  # each of these groups is in a form that `by=` takes
    dimensions: list[Any]
    timezone: str
    metrics: list[str | Metric] | None
    rollup: schema.Rollup
    dbt_calls: dict[str, str]  # for each table that a query of the spec names by ref() or source()

    @property
    def rollup_arguments(self) -> dict[str, Any]:
        by = [self.day, *self.dimensions] if self.day else self.dimensions
        return {"thresholds": self.rollup.thresholds, "by": by}


def models(path: str) -> dict[str, Model]:
    document = Document(path)
    spec = validated(document)
    tables = {name: _table(document, name, entry) for name, entry in spec.models.items()}
    read = (source for entry in spec.models.values() for source in (entry.source, entry.labels))
    queries = (source.query for source in read if isinstance(source, schema.Query))
    calls = {name: call for sql in queries for name, call in dbt_calls.resolved(sql)[1].items()}
    return {
        name: _model(document, name, entry, tables, calls) for name, entry in spec.models.items()
    }


def _plain(value: Any) -> Any:
    """A part of the schema as the value that Python callers pass."""
    match value:
        case schema.Expression():
            return expr(value.expr, dialect=value.dialect)
        case schema.ExactColumn():
            return col(value.col)
        case schema.Query():
            return query(dbt_calls.resolved(value.query)[0], dialect=value.dialect)
        case schema.File():
            return sources.file(value.file, **value.model_dump(exclude={"file"}))
        case schema.OwnMetric():
            own_formulas.parse(value.name, value.formula)  # here, a fault still has its line
            return Metric(value.name, value.formula, value.better)
        case list():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
    return value


def _table(document: Document, name: str, entry: schema.Model) -> Predictions:
    folder = Path(document.path).expanduser().absolute().parent
    given = {}
    for key, value in entry:
        if key in PARAMETERS and value is not None:
            with document.at("models", name, key):
                given[key] = _plain(value.column if isinstance(value, schema.Time) else value)
                if key in ("source", "labels"):
                    given[key] = _source(key, given[key], folder, has_database=bool(entry.con))
    if entry.con:
        given["con"] = Connection(entry.con, folder)
    try:
        return Predictions(**given)._as_model(name, ())
    except Error as error:
        raise document.error(("models", name, error._argument or ""), str(error)) from None


def _source(key: str, value: object, folder: Path, *, has_database: bool) -> sources.Source:
    source = sources.source(value, key)
    if (
        isinstance(source, sources.TableName)
        and not has_database
        and (folder / source.name).exists()
    ):
        source = sources.Files(source.name)
    if isinstance(source, sources.Files) and source.path != "-" and "://" not in source.path:
        return replace(source, path=os.path.normpath(folder / Path(source.path).expanduser()))
    return source


def _model(
    document: Document,
    name: str,
    entry: schema.Model,
    tables: dict[str, Predictions],
    calls: dict[str, str],
) -> Model:
    p, here = tables[name], ("models", name)
    ask = Unanswered(p._table)
    with document.at(*here, "time"):
        time = (
            entry.time
            if isinstance(entry.time, schema.Time | None)
            else schema.Time(column=entry.time)
        )
        zone = time.timezone if time else "UTC"
        day = time and _named(period(_plain(time.column), "day", zone))
    with document.at(*here, "dimensions"):
        dimensions = [_group(group, zone) for group in entry.dimensions or ()]
        groups(dimensions)
    metrics = []
    for i, metric in enumerate(entry.metrics or ()):
        with document.at(*here, "metrics", i):
            metrics.append(_plain(metric))
            ask._scope(None, metrics[-1:], threshold=None, needs_label=False)
    own = {metric.name: metric for metric in metrics if isinstance(metric, Metric)}
    checks = []
    for i, check in enumerate(entry.checks or ()):
        with document.at(*here, "checks", i):
            given = {key: _plain(value) for key, value in check if value is not None}
            for key in check.model_fields_set.intersection(conditions.CONDITIONS) - given.keys():
                raise Error(f"{key} has no value. Give it one, or remove it.")
            given["metric"] = own.get(given["metric"], given["metric"])
            if check.no_worse_than == name:
                raise Error("A model cannot be checked against itself. Name another, or a column.")
            if isinstance(check.no_worse_than, str):
                given["no_worse_than"] = tables.get(check.no_worse_than, check.no_worse_than)
            if check.reference is not None:
                if check.reference not in tables.keys() - {name}:
                    raise Error(
                        f"reference must name another model of this file: {listing(tables)}."
                    )
                given["reference"] = tables[check.reference]
            if check.by:
                by = check.by if isinstance(check.by, list) else [check.by]
                given["by"] = [_group(group, zone, dimensions) for group in by]
            conditions.checks(p._table, [given], None)
            checks.append(given)
    rollup = entry.rollup or schema.Rollup.model_validate({})
    with document.at(*here, "rollup"):
        threshold_set(rollup.thresholds, p._table.score_range)
    p = p.replace()._as_model(name, checks)
    return Model(name, p, day, dimensions, zone, metrics or None, rollup, calls)


def _named(day: Period) -> Any:
    return day if isinstance(day.column, Column) else {"day": day}


def _group(group: Any, zone: str, dimensions: list[Any] | None = None) -> Any:
    """A name that one of the dimensions has means that dimension."""
    match group:
        case str():
            named = (d for d in dimensions or () if isinstance(d, dict) and group in d)
            if defined := next(named, None):
                return {group: defined[group]}
            column, unit = split_period(group)
            return period(column, unit, zone) if unit else group
        case schema.Period():
            return period(_plain(group.column), group.period, group.timezone or zone)
        case {"column": _, **others} if others:
            raise Error(
                f"A period has the keys column, period and timezone, not {listing(others)}."
            )
        case dict():
            return {name: _group(value, zone) for name, value in group.items()}
    return _plain(group)
