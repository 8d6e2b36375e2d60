"""How dbt reaches each table that a model reads: by `ref()`, or by `source()`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import Error, listing, warn
from sqlmetrics._export import queries, relations
from sqlmetrics._export.dbt_jinja import Marks, escaped
from sqlmetrics._export.dbt_project import Project
from sqlmetrics._inputs.stored_rollup import StoredRollup
from sqlmetrics._request.references import PLAIN_NAME, Query
from sqlmetrics._request.sources import Files, Relation, Source, TableName
from sqlmetrics._request.table import Table
from sqlmetrics._sql import names
from sqlmetrics._sql.bind import file_reader

if TYPE_CHECKING:
    from sqlmetrics._spec.building import Model

Referred: TypeAlias = tuple[str, str, str]  # what --ref says, dbt's model, and the spec's table


def vet_refs(refs: tuple[str, ...], referred: set[Referred]) -> None:
    if unused := set(refs) - {given for given, _, _ in referred}:
        raise Error(f"No model reads the table {listing(sorted(unused))} that --ref names.")
    first: dict[str, str] = {}
    for _, model, table in sorted(referred):
        if first.setdefault(model, table).lower() != table.lower():
            warn(
                f"Both {first[model]!r} and {table!r} become ref({model!r}). If they are two tables, "
                f"name only one in full, as in --ref {table}. If not, spell them alike in the spec."
            )


class Tables:
    def __init__(
        self, model: Model, dialect: Dialect, project: Project, refs: tuple[str, ...], marks: Marks
    ) -> None:
        self._name, self._calls = model.name.lower(), model.dbt_calls
        self._dialect, self._project, self._marks = dialect, project, marks
        self._refs = set(refs)
        self._has_choices = bool(refs or self._calls or project.has_sources)
        self.declared: dict[Source, dict[str, Any]] = {}  # the sources that the project lacks
        self.referred: set[Referred] = set()

    def source_of(self, table: Table) -> Source:
        source = relations.readable(table.source, self._dialect)
        if isinstance(source, Query) and self._has_choices:
            return queries.with_tables(source, self._dialect, self._in_query)
        if not isinstance(source, Files | TableName):
            return source
        name = TableName(source.stem) if isinstance(source, Files) else source
        if isinstance(table, StoredRollup):
            return Relation(self._marks.of(f"ref({name.name!r})"), name)
        call = self._ref(name) or (self._own_source(name) if source is name else None)
        return Relation(self._marks.of(call or self._new_source(source, name)), name)

    def _in_query(self, name: TableName) -> str | None:
        ref = self._ref(name)
        call = self._calls.get(name.name) or ref or self._own_source(name)
        return call and self._marks.of(call)

    def _ref(self, name: TableName) -> str | None:
        short = name.name.rpartition(".")[2]
        plain = short.strip('"`[]')
        chosen = {name.name, short, plain} & self._refs
        self.referred |= {(given, plain, name.name) for given in chosen}
        return f"ref({plain!r})" if chosen else None

    def _own_source(self, name: TableName) -> str | None:
        return self._project.source(names.table_parts(name, self._dialect))

    def _new_source(self, source: Files | TableName, name: TableName) -> str:
        if source not in self.declared:
            self.declared[source] = self._entry(source, name)
        entry = self.declared[source]
        return f"source({entry['name']!r}, {entry['tables'][0]['name']!r})"

    def _entry(self, source: Files | TableName, name: TableName) -> dict[str, Any]:
        *place, exact = map(escaped, names.table_parts(name, self._dialect))
        table: dict[str, Any] = {"name": exact.lower() if PLAIN_NAME.fullmatch(exact) else "rows"}
        entry: dict[str, Any] = {"name": f"sqlmetrics_{self._name}_{len(self.declared) + 1}"}
        entry |= {"database": place[0]} if len(place) == 2 else {}
        entry["schema"] = place[-1] if place else "{{ target.schema }}"
        if isinstance(source, Files):
            reader = escaped(file_reader(source).replace("$", "$$"))
            table["config"] = {"meta": {"external_location": reader, "formatter": "template"}}
        else:
            table |= {"identifier": exact} if exact != table["name"] else {}
            entry["quoting"] = (
                {"schema": True, "identifier": True} if place else {"identifier": True}
            )
        return entry | {"tables": [table]}
