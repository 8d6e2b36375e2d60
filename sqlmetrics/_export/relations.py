"""Which statements a model is exported as, whatever the kind of export."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlmetrics._api import connections
from sqlmetrics._api.predictions import Predictions
from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import Error, warn
from sqlmetrics._inputs.stored_rollup import StoredRollup
from sqlmetrics._questions import Unanswered, conditions
from sqlmetrics._questions.base import DEFAULT_METRICS
from sqlmetrics._questions.check import Gate
from sqlmetrics._request.base import Request
from sqlmetrics._request.groups import groups
from sqlmetrics._request.references import PLAIN_NAME
from sqlmetrics._request.sources import Files, Source, TableName
from sqlmetrics._request.table import Table
from sqlmetrics._sql.compile import Statement, statement
from sqlmetrics._sql.target import Target

if TYPE_CHECKING:
    from sqlmetrics._spec.building import Model

_LONGEST_NAME = 50  # PostgreSQL cuts at 63, and dbt adds a suffix
_CAUTION = "Do not add up or average these rows."


@dataclass(frozen=True)
class Exported:
    name: str
    description: str
    request: Request
    is_rollup: bool = False  # worth storing
    checks: tuple[conditions.Check, ...] = ()  # those that it reports on


def of(models: list[Model], dialect: Dialect) -> dict[str, list[Exported]]:
    """For each model, in an order in which they can be created."""
    found = {model.name: list(_relations(model)) for model in models}
    names = [relation.name for own in found.values() for relation in own]
    if not names:
        raise Error("There is nothing to export. Give a model a label, or checks.")
    tables = [model.predictions._table for model in models]
    _report_merged(models, dialect)
    read = [s for t in tables for s in (t.source, t.labels) if isinstance(s, TableName)]
    for name in {s.name.rpartition(".")[2].strip('"`[]').lower() for s in read} & {*names}:
        raise Error(
            f"A view named {name!r} could replace the table that it reads. Rename the model."
        )
    for name in names:
        if names.count(name) > 1 or len(name) > _LONGEST_NAME:
            fault = "is too long" if len(name) > _LONGEST_NAME else "would be used twice"
            raise Error(f"The name {name!r} {fault}. Rename its model or its dimension.")
    return found


def _report_merged(models: list[Model], dialect: Dialect) -> None:
    """Sources that differ in the spec, and would be one table in the export."""
    own = [model.predictions for model in models]
    named = (check.get(key) for p in own for check in p._checks for key in conditions.OTHER_TABLES)
    every = [*own, *(p for p in named if isinstance(p, Predictions))]
    connections.report_namesakes((p._table.source, p._place[0]) for p in every)
    first: dict[str, str] = {}
    for source in (s for p in every for s in (p._table.source, p._table.labels)):
        if not isinstance(source, Files) or dialect.reads(source):
            continue
        if first.setdefault(source.stem, source.path) != source.path:
            warn(
                f"{first[source.stem]!r} and {source!r} would both be the table {source.stem!r}. "
                "Rename one, or load them and name their tables in the spec."
            )


def has_rollup(model: Model) -> bool:
    return _has_classes(model) and model.predictions._table.has_rollup


def _has_classes(model: Model) -> bool:
    """The labels of ranked lists are grades, of which only checks make sense."""
    p = model.predictions
    return bool(p._table.label) and not any("query" in check for check in p._checks)


def _relations(model: Model) -> Iterator[Exported]:
    if not PLAIN_NAME.fullmatch(model.name):
        raise Error(
            f"Rename the model {model.name!r}: a view's name has only letters, digits and _."
        )
    p, name = model.predictions, model.name.lower()
    if _has_classes(model):
        yield from _of_labels(model, name)
    if p._checks:
        gate = Gate.of(p._table, conditions.checks(p._table, list(p._checks), None))
        yield Exported(f"{name}_checks", "Whether each check is met.", gate, checks=gate.checks)
    # These come last, because the files of views are numbered and keep their names.
    if _has_classes(model) and model.day:
        yield from _daily_by_dimension(model, name)


def _of_labels(model: Model, name: str) -> Iterator[Exported]:
    p = model.predictions
    ask = Unanswered(p._table)
    if p._table.has_rollup:
        purpose = "Counts that add up, by group and band of scores. Sum them, then divide."
        rollup = ask.rollup(**model.rollup_arguments)
        yield Exported(f"{name}_rollup", purpose, rollup, is_rollup=True)
    if p._table.has_rollup and p._table.score:
        sweep = Unanswered(StoredRollup(TableName(f"{name}_rollup"))).sweep()
        yield Exported(f"{name}_sweep", "The metrics at each threshold of the rollup.", sweep)
    yield Exported(f"{name}_metrics", "The metrics of all rows.", ask.metrics(model.metrics))
    if model.day:
        daily = ask.metrics(model.metrics, by=model.day)
        yield Exported(f"{name}_metrics_daily", f"The metrics of each day. {_CAUTION}", daily)
    for word, dimension in _worded(model.dimensions):
        by_value = ask.metrics(model.metrics, by=dimension)
        yield Exported(
            f"{name}_metrics_by_{word}", f"The metrics of each group. {_CAUTION}", by_value
        )


def _daily_by_dimension(model: Model, name: str) -> Iterator[Exported]:
    table, (day,) = model.predictions._table, groups(model.day)
    metrics = model.metrics or (
        [*DEFAULT_METRICS, "roc_auc"] if table.score and not table.is_tagged else None
    )
    for word, dimension in _worded(model.dimensions):
        if not any(group.period or group.name == day.name for group in groups(dimension)):
            yield Exported(
                shortened(f"{name}_metrics_daily_by_{word}", _LONGEST_NAME),
                f"The metrics of each day and group. {_CAUTION}",
                Unanswered(table).metrics(metrics, by=[model.day, dimension]),
            )


def _worded(dimensions: list[Any]) -> Iterator[tuple[str, Any]]:
    for position, dimension in enumerate(dimensions, 1):
        text = groups(dimension)[0].name.text
        yield re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_") or str(position), dimension


def shortened(name: str, length: int) -> str:
    if len(name) <= length:
        return name
    return f"{name[: length - 7].rstrip('_')}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def readable(source: Source, dialect: Dialect) -> Source:
    if isinstance(source, Files) and not dialect.reads(source):
        warn(f"{dialect.name} cannot read {source!r}. Load it into a table named {source.stem!r}.")
        return TableName(source.stem)
    return source


def compiled(request: Request, dialect: Dialect, source_of: Callable[[Table], Source]) -> Statement:
    return statement(request.with_sources(source_of), Target(dialect, ordered=False))
