"""The whole way from a request to a statement, cached."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp

from sqlmetrics._errors import Error
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import PLAIN_NAME
from sqlmetrics._request.types import Kind
from sqlmetrics._sql import dashboards, folding, names, whole_rows
from sqlmetrics._sql.bind import bind
from sqlmetrics._sql.columns import Columns
from sqlmetrics._sql.pipeline import Pipeline
from sqlmetrics._sql.stage import CHECK, Stage, calls, own_columns, tables
from sqlmetrics._sql.target import Target
from sqlmetrics._sql.trees import Node, nodes
from sqlmetrics._sql.write import write

CHECK_PREFIX = f"sm_{CHECK}"
CARRIER = f"{CHECK_PREFIX}carrier"  # 1 in a row that is there only for its checks
_REREADS = (
    "For this question {} may read the source more than once, and yours gives other rows each "
    "time, so the figures may not fit together. Store the sample in a table first."
)


@dataclass(frozen=True)
class Statement:
    sql: str
    columns: tuple[str, ...]
    kinds: dict[str, Kind | None]  # of the columns that hold the user's own values
    whole_numbers: frozenset[str]
    checks: dict[str, str]  # the columns that vet the rows, each with its SUM, MIN or MAX
    caveats: tuple[str, ...]


@lru_cache(maxsize=256)
def statement(request: Request, target: Target) -> Statement:
    tree, described = portable_tree(request, target)
    columns = tuple(column.alias_or_name for column in tree.expressions)
    casts = (column for column in tree.expressions if isinstance(column.this, exp.Cast))
    whole_numbers = frozenset(column.alias for column in casts if column.this.is_type("bigint"))
    kinds, checks, rereads = described
    caveats = (_REREADS.format(target.dialect.name),) * rereads
    kinds = {name: kinds[name] for name in columns if name in kinds}
    return Statement(write(tree, target.dialect), columns, kinds, whole_numbers, checks, caveats)


def portable_tree(
    request: Request, target: Target
) -> tuple[Node, tuple[dict[str, Kind | None], dict[str, str], bool]]:
    """The statement before any of the dialect's rewrites, and what is known about it."""
    request.build(sql := Pipeline(target))
    answer, dialect = sql.stages[sql.last], target.dialect
    tree, columns = answer.query, Columns(sql.stages, dialect)
    _reject_clashes(request, [column.alias_or_name for column in tree.expressions])
    checks = _carry_checks(sql, columns) if target.checked else {}
    stages = columns.complete(sql.last, {c.alias_or_name: False for c in tree.expressions})
    is_fenced = dialect.pushes_filters and _fence_views(stages)
    wants_all = whole_rows.is_wanted(tree)
    if wants_all:
        whole_rows.prepare(stages, request, dialect, is_fenced=is_fenced)
    folding.fold(stages, sql.bindings, dialect, always=wants_all)
    for stage in stages.values():
        for select in stage.selects:
            _name_keys(select)
    uses = folding.uses(stages)
    rereads = not dialect.shares_stages and any(
        uses[name] > 1 and any(s.is_random for s in _before(name, stages)) for name in stages
    )
    shared = {name for name in stages if uses[name] > 1 and dialect.materializes}
    parts = [
        exp.CTE(
            this=stage.query,
            alias=exp.TableAlias(this=exp.to_identifier(name)),
            materialized=name in shared or None,
        )
        for name, stage in stages.items()
        if stage is not answer
    ]
    tree.set("with_", exp.With(expressions=parts) if parts else None)
    bind(tree, sql.bindings, dialect)
    if wants_all:
        whole_rows.select_all(tree, request, dialect)
    elif request.groups and not sql.has_parts:
        _name_groups(tree, request)
    dashboards.protect_text(tree, sql.bindings, dialect)
    return tree, (answer.kinds, checks, rereads)


def _carry_checks(sql: Pipeline, columns: Columns) -> dict[str, str]:
    """Adds every check that can reach the result, and the rows that only carry some."""
    tree, checks = sql.stages[sql.last].query, {}
    declared = (name for s in sql.stages.values() for name in s.merges if name.startswith(CHECK))
    for name in dict.fromkeys(declared):
        if merge := columns.merge(sql.last, name):
            checks[f"sm_{name}"] = merge
            column = exp.column(name)
            column.meta["is_added"] = True
            tree.append("expressions", column.as_(f"sm_{name}", copy=False))
    if where := tree.args.get("where"):
        is_carrier = exp.case().when(where.pop().this, "0").else_("1")
        tree.append("expressions", is_carrier.as_(CARRIER))
    return checks


def _fence_views(stages: dict[str, Stage]) -> bool:
    """DuckDB would push a filter of ours into a view, even below its DISTINCT ON."""
    views = [stage for stage in stages.values() if stage.is_view]
    ours = (stage.query for stage in stages.values() if not stage.is_view)
    clauses = (clause for query in ours for clause in nodes(query, (exp.Where, exp.Join)))
    if not any(isinstance(clause, exp.Where) or clause.args.get("on") for clause in clauses):
        return False
    for view in views:
        view.query.offset(0, copy=False)
    return bool(views)


def _before(name: str, stages: dict[str, Stage]) -> Iterator[Stage]:
    yield stages[name]
    for table in {table.name for table in nodes(stages[name].query, exp.Table)} & stages.keys():
        yield from _before(table, stages)


def _name_keys(select: Node) -> None:
    """Keys are named where they can be, and sort keys qualified, so no alias stands in for one."""
    if group := select.args.get("group"):
        keys = [select.expressions[int(k.name) - 1] if k.is_int else k for k in group.expressions]
        if all(isinstance(key, exp.Column) or calls(key, "GROUP_KEY") for key in keys):
            group.set("expressions", [key.copy() for key in keys])
    if (order := select.args.get("order")) and len(read := tables(select)) == 1:
        for column in own_columns(order):
            column.set("table", exp.to_identifier(read[0].alias_or_name))


def _name_groups(tree: Node, request: Request) -> None:
    """The stages call a group as the user does, unless that name means something else there."""
    identifiers = list(tree.find_all(exp.Identifier))
    taken = {node.name.lower() for node in identifiers if not node.quoted}
    for key, group in zip(request.keys, request.groups, strict=False):
        name = group.name.text
        if PLAIN_NAME.fullmatch(name) and len(name) < 60 and name.lower() not in {*taken, "i"}:
            for node in identifiers:
                if node.name == key and not node.quoted:
                    node.replace(names.identifier(name))


def _reject_clashes(request: Request, columns: list[str]) -> None:
    # Most engines ignore case, so `N` clashes with `n`.
    folded = [column.lower() for column in columns]
    for group in request.groups:
        name = group.name.text
        if folded.count(name.lower()) > 1 or name.startswith(CHECK_PREFIX):
            raise Error(
                f"The group {name!r} clashes with another column of the result. Rename it: "
                f"by={{{name + '_group'!r}: {group.period or group.column!r}}}, or "
                f"--by {name}_group={getattr(group.column, 'name', '...')} at the command line."
            )
    own = [metric.name.text for metric in request.metrics]
    for name in (*own, *columns):
        if folded.count(name.lower()) > 1 or (name in own and name.startswith(CHECK_PREFIX)):
            raise Error(
                f"The result would have two columns named {name!r}. "
                "Ask for each metric once, give your own a free name, or for errors choose columns=."
            )
