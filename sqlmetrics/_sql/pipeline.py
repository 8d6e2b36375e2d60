"""Collects the stages of one statement, and ends them with its result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from sqlmetrics._request.base import Request
from sqlmetrics._request.label_reading import LabelReading
from sqlmetrics._request.references import Name, Param, Query, Reference
from sqlmetrics._request.sources import Reader, Relation, TableName
from sqlmetrics._request.table import Table
from sqlmetrics._request.types import Kind
from sqlmetrics._sql import names, rendering, rereading
from sqlmetrics._sql.narrowing import narrow
from sqlmetrics._sql.rendering import Keys
from sqlmetrics._sql.stage import CHECK, Stage, is_series, own_columns, tables
from sqlmetrics._sql.target import Target
from sqlmetrics._sql.trees import Node, bound, call, nodes


class Pipeline:
    """A template reads `previous`, or the latest stage of a name, which is that of its file."""

    def __init__(self, target: Target) -> None:
        self.target, self.dialect = target, target.dialect
        self.stages: dict[str, Stage] = {}
        self.bindings: list[object] = []
        self.last = ""
        self.has_parts = False  # other questions are nested in it
        self._latest: dict[str, str] = {}
        self._is_nested = False
        self._shared: dict[object, str] = {}
        self._known: tuple[Request | None, dict[str, Kind | None]] = None, {}

    def add(self, template: str, q: Request, name: str | None = None, /, **context: object) -> str:
        """Adds templates/stages/<template>.sql, and returns the stage's unique name."""
        query = self._rendered(f"stages/{template}", q, context)
        return self._stage(name or template.rpartition("/")[2], query, q)

    def resume(self, stage: str, q: Request, name: str | None = None) -> str:
        """Goes on from an earlier stage, which is then `previous`."""
        return self.add("same", q, name, rows=stage)

    def result(
        self, template: str, q: Request, *, shows_groups: bool = True, **context: object
    ) -> None:
        """Ends with templates/<template>.sql. The groups lead its columns and its order."""
        query = self._rendered(template, q, context)
        keys, order = q.keys[: len(q.groups) * shows_groups], query.args.get("order")
        if keys and not self._is_nested:
            named = zip(keys, q.groups, strict=True)
            groups = [exp.column(key).as_(names.identifier(g.name.text)) for key, g in named]
            query.set("expressions", [*groups, *query.expressions])
        by_groups = [exp.Ordered(this=call("SORT_KEY", exp.column(key))) for key in keys]
        ordered = [*by_groups, *(order.expressions if order else [])]
        is_sorted = (self.target.ordered and not self._is_nested) or query.args.get("limit")
        query.set("order", exp.Order(expressions=ordered) if ordered and is_sorted else None)
        query.comments = None
        self._stage("answer", query, q)

    def nested(self, build: Callable[[Pipeline], None]) -> str:
        """Another question's result as a stage, in which the groups keep their inner names."""
        was_nested = self._is_nested
        self.has_parts = self._is_nested = True
        build(self)
        self._is_nested = was_nested
        return self.last

    def add_source(
        self,
        q: Request,
        table: Table,
        columns: dict[str, Reference | Param],
        name: str | None = None,
        **options: object,
    ) -> str:
        """Some columns of one of the user's tables, each as sm_<part>."""
        options = {"sampled_percent": None, "recent": None} | options
        stage = self.stages[
            self.add("rows/source", q, name, table=table, columns=columns, **options)
        ]
        stage.kinds = {f"sm_{p}": kind for p, kind in self.target.kinds_in(table, columns).items()}
        may_be_view = isinstance(table.source, TableName | Query | Relation | Reader)
        stage.is_view = may_be_view and table.source not in self.target.stored
        stage.is_random = rereading.is_random(q, self.dialect)
        return self.last

    def share_source(self, q: Request) -> None:
        """From now on it is read in one stage, unless each read must give the same rows."""
        is_stored = q.table.source in self.target.stored and not q.table.labels
        if not (is_stored and rereading.is_repeatable(q, self.dialect, views_may_hide=True)):
            self._shared.setdefault(_read_by(q), "")

    def reuses_source(self, q: Request) -> bool:
        """Whether a shared stage has read it already. That stage is then the last."""
        if stage := self._shared.get(_read_by(q)) if self._shared else None:
            self.resume(stage, q)
        return bool(stage)

    def keep_source(self, q: Request) -> None:
        """The last stage holds its columns."""
        if self._shared and _read_by(q) in self._shared:
            self._shared[_read_by(q)] = self.last

    def reading(self, q: Request) -> LabelReading:
        return LabelReading(q.table, self.kinds(q))

    def kinds(self, q: Request) -> dict[str, Kind | None]:
        if q is not self._known[0]:
            self._known = q, self.target.kinds(q)
        return self._known[1]

    def checks(self) -> dict[str, str]:
        """Those that the last stage declares, each with its SUM, MIN or MAX."""
        return {
            n: merge for n, merge in self.stages[self.last].merges.items() if n.startswith(CHECK)
        }

    def fence(self, *, may_limit: bool = False) -> None:
        """Keeps the engine from looking into the last stage's columns at each use."""
        if self.dialect.fences:
            fenced = self.stages[self.last].query.offset(0, copy=False)
            fenced.args["offset"].meta["may_be_filtered"] = not self.target.checked
        elif may_limit and self.dialect.fences_by_limit:
            self.stages[self.last].query.limit(2**63 - 1, copy=False).offset(0, copy=False)

    def gather(self) -> None:
        """The last stage has few rows, which a cluster may bring to one worker."""
        self.stages[self.last].query.meta["is_gathered"] = True

    def again(self, name: str) -> str:
        """A copy of a stage and of those before it, which reads the source a second time."""
        stage = self.stages[name]
        copy = replace(stage, query=stage.query.copy())
        first = tables(copy.query)[0]
        if first.name in self.stages:
            first.set("this", exp.to_identifier(self.again(first.name)))
        return self._register(name.removeprefix("sm_").rstrip("_0123456789"), copy)

    def _rendered(self, template: str, q: Request, context: dict[str, object]) -> Node:
        weight = "weight" if q.table.weight else "n_rows"
        usual = {"q": q, "t": q.table, "dialect": self.dialect, "weight": weight}
        usual |= {"kinds": self.kinds(q), "reading": self.reading(q)}
        usual["is_nested"] = self._is_nested
        usual["checked"] = self.target.checked and not self._is_nested
        keys = context.pop("keys", q.keys)
        assert isinstance(keys, tuple)
        query = rendering.parsed(template, usual | context | {"keys": Keys(keys)}, self.bindings)
        for node in nodes(query):
            # A stage keeps the first line of its opening comment.
            node.comments = (node.comments or [])[:1] if isinstance(node, exp.Select) else None
            if isinstance(name := bound(node, self.bindings), Name):
                node.replace(names.identifier(name.text))
        for part in query.ctes:
            self._stage(part.alias, part.this, q)
        query.set("with_", None)
        return query

    def _stage(self, name: str, query: Node, q: Request) -> str:
        query.parent, previous = None, self.last
        for table in nodes(query, exp.Table):
            if is_series(table):
                self._count(table, q)
            elif isinstance(table.this, exp.Identifier):
                found = previous if table.name == "previous" else self._latest[table.name]
                table.set("this", exp.to_identifier(found))
        stage = Stage(query)
        for select in stage.selects:
            _write_out_windows(select)
            if len(read := tables(select)) == 1 and not is_series(read[0]):
                read[0].set("alias", None)
                for column in own_columns(select):
                    column.set("table", None)
        narrow(stage, self.stages, self.dialect)
        return self._register(name, stage)

    def _register(self, name: str, stage: Stage) -> str:
        # The prefix keeps a stage from hiding a table of the user's.
        options = (f"sm_{name}" + (f"_{n}" if n > 1 else "") for n in range(1, 10**9))
        self.last = next(option for option in options if option not in self.stages)
        self.stages[self.last] = stage
        self._latest |= {name: self.last, self.last: self.last}
        return self.last

    def _count(self, table: Node, q: Request) -> None:
        """NUMBERS(n) becomes a stage where the engine has no series."""
        if not self.dialect.series:
            size = int(table.this.expressions[0].name)
            if (name := f"up_to_{size}") not in self._latest:
                self.add("numbers", q, name, size=size)
            table.set("this", exp.to_identifier(self._latest[name]))
            table.meta["counts"] = True


def _read_by(q: Request) -> object:
    t = q.table
    return t.source, t.where, t.labels, t.on, t.ages, q.recent, tuple(q.columns.items())


def _write_out_windows(select: Node) -> None:
    """Several engines have no WINDOW clause."""
    named = {window.name: window for window in select.args.pop("windows", None) or []}
    for window in nodes(select, exp.Window) if named else ():
        if window.alias in named:
            definition = named[window.alias].copy()
            for part in ("alias", "partition_by", "order", "spec"):
                window.set(part, definition.args.get(part))
