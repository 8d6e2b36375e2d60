"""A dbt project: a model for each statement, their descriptions, and a test for each check."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import yaml

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import each_warning_once
from sqlmetrics._export import descriptions, relations
from sqlmetrics._export.dbt_jinja import Marks, escaped
from sqlmetrics._export.dbt_project import Project
from sqlmetrics._export.dbt_tables import Referred, Tables, vet_refs
from sqlmetrics._export.definition import definition_id
from sqlmetrics._export.folder import File
from sqlmetrics._questions.audit import InvalidRows
from sqlmetrics._questions.check import Gate
from sqlmetrics._questions.out_of_step import OutOfStep
from sqlmetrics._questions.rollup import Rollup
from sqlmetrics._request.base import Recent, Request
from sqlmetrics._request.references import Text
from sqlmetrics._request.sources import Relation, TableName
from sqlmetrics._run.probes import repeated_keys

if TYPE_CHECKING:
    from sqlmetrics._spec.building import Model

_PROJECT = {"name": "sqlmetrics", "config-version": 2, "profile": "sqlmetrics"}
_LONGEST_TABLE = 63  # on PostgreSQL


def files(
    models: list[Model], dialect: Dialect, refs: tuple[str, ...], project: Project
) -> list[File]:
    found, exported = [File("dbt_project.yml", _as_yaml(_PROJECT))], relations.of(models, dialect)
    referred: set[Referred] = set()
    with each_warning_once():
        for model in models:
            if not exported[model.name]:
                continue  # it serves only as a reference
            writer = _Writer(model, dialect, refs, project)
            found += writer.files(exported[model.name])
            referred |= writer.tables.referred
    vet_refs(refs, referred)
    return found


def _as_yaml(content: object, *, is_compact: bool = False) -> str:
    """If compact, a mapping of plain values takes one line."""
    style = None if is_compact else False
    return yaml.safe_dump(
        content, sort_keys=False, allow_unicode=True, width=1000, default_flow_style=style
    )


def _head(file: str, **settings: object) -> str:
    text = Path(__file__).with_name(file).read_text("utf-8")
    return re.sub(r"<([A-Z]+)>", lambda match: str(settings[match[1]]), text)


class _Writer:
    def __init__(
        self, model: Model, dialect: Dialect, refs: tuple[str, ...], project: Project
    ) -> None:
        self._model, self._dialect, self._project = model, dialect, project
        self._name, self._table = model.name.lower(), model.predictions._rows
        self._marks = Marks()
        self.tables = Tables(model, dialect, project, refs, self._marks)

    def files(self, exported: list[relations.Exported]) -> Iterator[File]:
        entries: dict[str, list[Any]] = {"models": [], "data_tests": []}
        folder, name = self._project.models, self._model.name
        for relation in exported:
            if relation.is_rollup and self._model.day and self._dialect.dbt_strategy:
                rollup, test = cast(Rollup, relation.request), f"{relation.name}_is_in_step"
                text, columns = self._incremental(rollup)
                yield self._test(test, self._in_step(relation.name, rollup))
                entries["data_tests"].append({"name": test, "description": descriptions.IN_STEP})
            else:
                sql, columns = self._sql(relation.request)
                kind = "table" if relation.is_rollup else "view"
                text = f"{{{{ config(materialized='{kind}') }}}}\n{sql}"
            yield File(f"{folder}/{relation.name}.sql", text, name)
            entries["models"].append(_entry(relation, columns))
            yield from self._checks(relation)
        invalid, _ = self._sql(InvalidRows(table=self._table))
        yield self._test(f"{self._name}_rows_are_valid", invalid)
        if self._table.labels:
            repeated, _ = self._sql(repeated_keys(Request(table=self._table)))
            yield self._test(f"{self._name}_labels_are_unique", repeated)
        entries = {"sources": list(self.tables.declared.values()), **entries}
        content = {"version": 2} | {key: listed for key, listed in entries.items() if listed}
        yield File(f"{folder}/{self._name}.yml", _as_yaml(content, is_compact=True), name)

    def _test(self, name: str, text: str) -> File:
        # With --store-failures, a test becomes a table.
        if (alias := relations.shortened(name, _LONGEST_TABLE)) != name:
            text = f"{{{{ config(alias={alias!r}) }}}}\n{text}"
        return File(f"{self._project.tests}/{name}.sql", text, self._model.name)

    def _checks(self, view: relations.Exported) -> Iterator[File]:
        # Were they tests of the source alone, a breach would keep `dbt build` from every model.
        head = f"-- depends_on: {{{{ ref({view.name!r}) }}}}\n"
        for position, check in enumerate(view.checks, 1):
            # Reading the view would compute every check once for each test.
            alone = replace(Gate.of(self._table, [check]), failures_only=True)
            words = check.name.lower().replace(">=", "at least").replace("<=", "at most")
            words = re.sub(r"[^a-z0-9]+", "_", words).strip("_")[:60]
            text = "{{ config(severity='warn') }}\n" * (check.severity == "warn") + head
            yield self._test(f"{self._name}_check_{position}_{words}", text + self._sql(alone)[0])

    def _lookback(self) -> str:
        """As Jinja. It reaches every row that was too young at the last run, in any time zone."""
        days = f"var('sqlmetrics_lookback_days', {self._model.rollup.lookback_days}) | int"
        delay = self._table.label_delay
        return days if delay is None else f"[{days}, {ceil(delay) + 1}] | max"

    def _incremental(self, rollup: Rollup) -> tuple[str, tuple[str, ...]]:
        definition, strategy = definition_id(rollup), self._dialect.dbt_strategy
        marks = {name: Text(self._marks.of(name)) for name in ("mode", "first_day", "earlier_day")}
        sql, columns = self._sql(replace(rollup, recent=Recent(**marks, definition=definition)))
        head = _head(
            "incremental.sql",
            DAYS=self._lookback(),
            DEFINITION=definition,
            STRATEGY=repr(strategy),
            PARTITIONS="partition_by={'field': 'partition_day', 'data_type': 'date'}"
            if strategy == "insert_overwrite"
            else "unique_key='partition_day'",
        )
        return head + sql, columns

    def _in_step(self, name: str, rollup: Rollup) -> str:
        days = OutOfStep(
            table=rollup.table,
            groups=rollup.groups,
            decision=rollup.decision,
            thresholds=rollup.thresholds,
            stored=Relation(self._marks.of("rollup"), TableName(name)),
            first_day=Text(self._marks.of("first_day")),
        )
        head = _head("in_step.sql", ROLLUP=name, DAYS=self._lookback())
        return head + self._sql(days)[0]

    def _sql(self, request: Request) -> tuple[str, tuple[str, ...]]:
        compiled = relations.compiled(request, self._dialect, self.tables.source_of)
        return self._marks.filled(compiled.sql) + "\n", compiled.columns


def _entry(relation: relations.Exported, columns: tuple[str, ...]) -> dict[str, Any]:
    described = [
        {"name": escaped(column), "description": descriptions.described(column, relation.request)}
        for column in columns
    ]
    return {"name": relation.name, "description": relation.description, "columns": described}
