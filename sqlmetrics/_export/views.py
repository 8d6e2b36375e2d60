"""A CREATE VIEW file for each statement."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import Error, each_warning_once, warn
from sqlmetrics._export import relations
from sqlmetrics._export.folder import File
from sqlmetrics._inputs.stored_rollup import StoredRollup
from sqlmetrics._request.sources import Source, TableName
from sqlmetrics._request.table import Table
from sqlmetrics._sql import names

if TYPE_CHECKING:
    from sqlmetrics._spec.building import Model

PLACES = (".",)


def files(models: list[Model], dialect: Dialect, schema: str | None = None) -> list[File]:
    def source_of(table: Table) -> Source:
        source = relations.readable(table.source, dialect)
        if isinstance(table, StoredRollup) and isinstance(source, TableName):
            return TableName(qualified(source.name, schema, dialect))
        if dialect.views_need_schemas and isinstance(source, TableName):
            _expect_schema(source, dialect)
        return source

    if dialect.views_need_schemas and schema is None:
        warn(f"On {dialect.name} a view must name its dataset. Add --schema DATASET.")
    found = []
    with each_warning_once():
        for model, exported in relations.of(models, dialect).items():
            for position, view in enumerate(exported, 1):
                head = dialect.create_view.format(qualified(view.name, schema, dialect))
                request: Any = view.request
                request = replace(request, is_view=True) if view.is_rollup else request
                body = relations.compiled(request, dialect, source_of).sql
                text = f"-- {view.description}\n{head}\n{body};\n"
                found.append(File(f"{position:02}_{view.name}.sql", text, model))
    return found


def qualified(view: str, schema: str | None, dialect: Dialect) -> str:
    """The view's name as SQL."""
    if schema is None:
        return view
    *place, last = names.table_parts(TableName(f"{schema}.{view}"), dialect)
    if not place or last.lower() != view:
        raise Error(f"--schema must be SCHEMA or DATABASE.SCHEMA, not {schema!r}.")
    return ".".join([*(names.identifier(part).sql(dialect.sqlglot) for part in place), view])


def _expect_schema(table: TableName, dialect: Dialect) -> None:
    if len(names.table_parts(table, dialect)) == 1:
        warn(
            f"On {dialect.name} a view must name the dataset of each table that it reads. "
            f"In the spec, write DATASET.{table.name}."
        )
