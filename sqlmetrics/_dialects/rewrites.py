"""Changes of a whole syntax tree that some dialects need."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from sqlglot import exp

_TAKES_CONDITION = ("COUNT_WHERE", "SUM_WHERE", "ONE_IF")
_IS_CONDITION = ("NOT_A_NUMBER", "HOLDS_DATE", "SAME_VALUE", "SAME_GROUP", "SAME_KEY")


def qualify_columns(tree: Any) -> Any:
    """Names a column's stage in a join, and where an alias of the same name would hide it."""
    outputs: dict[str, list[str]] = {}
    for select in [*(s for cte in tree.ctes for s in cte.find_all(exp.Select)), tree]:
        from_clause = select.args.get("from_")
        tables = [part.this for part in [from_clause, *select.args.get("joins", [])] if part]
        offered = {table.alias_or_name: outputs.get(table.name, []) for table in tables}
        aliases = {column.alias for column in select.expressions}
        doubtful = (c for c in select.find_all(exp.Column) if len(tables) > 1 or c.name in aliases)
        for column in doubtful:
            if not column.table and column.find_ancestor(exp.Select) is select:
                owner = next((t for t, names in offered.items() if column.name in names), None)
                column.set("table", owner and exp.to_identifier(owner))
        if stage := select.find_ancestor(exp.CTE):
            if len(tables) > 1:
                # After a join, a column without an alias would keep its table in its name.
                select.set("expressions", [*_spelled_out(select.expressions, offered)])
            names = [column.alias for column in _spelled_out(select.expressions, offered)]
            outputs.setdefault(stage.alias, names)
    return tree


def _spelled_out(columns: list[Any], offered: dict[str, list[str]]) -> Iterator[Any]:
    for column in columns:
        if not column.is_star:
            yield column if column.alias else column.as_(column.this.copy())
            continue
        for table in [column.table] if isinstance(column, exp.Column) else offered:
            yield from (exp.column(name, table).as_(name) for name in offered.get(table, []))


def elements_by_join(tree: Any) -> Any:
    """For engines that open a list only in FROM. Their EACH_OF gives the column sm_element."""
    for call in [node for node in tree.find_all(exp.Anonymous) if node.name == "EACH_OF"]:
        select = call.parent_select
        call.replace(exp.column("sm_element"))
        select.append("joins", exp.Join(this=call, kind="CROSS"))
    return tree


def lead_as_frame(tree: Any) -> Any:
    """LEAD as an aggregate over the next row, which is NULL after the last one."""
    for lead in list(tree.find_all(exp.Lead)):
        frame = {"start": "1", "start_side": "FOLLOWING", "end": "1", "end_side": "FOLLOWING"}
        lead.parent.set("spec", exp.WindowSpec(kind="ROWS", **frame))
        lead.replace(exp.Max(this=lead.this))
    return tree


def unite_with_nothing(stage: Any, table: str) -> None:
    """Adds none of the table's rows to a stage, which changes only how an engine plans it."""
    nulls = ", ".join(["NULL"] * len(stage.this.expressions))
    nothing = exp.Var(this=f"SELECT {nulls} FROM {table} WHERE FALSE")
    stage.set("this", exp.Union(this=stage.this, expression=nothing, distinct=False))


def name_shared_windows(tree: Any) -> Any:
    """For an engine that passes over the rows once for each OVER (...), even for equal ones."""
    parts = ("partition_by", "order", "spec")
    alike: dict[tuple[int, str], list[Any]] = {}
    for window in tree.find_all(exp.Window):
        shape = exp.Window(**{part: window.copy().args.get(part) for part in parts})
        alike.setdefault((id(window.parent_select), shape.sql()), []).append(window)
    for windows in (found for found in alike.values() if len(found) > 1):
        select = windows[0].parent_select
        name = f"sm_window_{len(select.args.get('windows') or []) + 1}"
        shared = {part: windows[0].args.get(part) for part in parts}
        for window in windows:
            for part in parts:
                window.set(part, None)
            window.set("alias", exp.to_identifier(name))
        select.append("windows", exp.Window(this=exp.to_identifier(name), over="AS", **shared))
    return tree


def booleans_as_integers(tree: Any) -> Any:
    """For an engine in which a condition is not a value, nor a value a condition."""
    one, zero = exp.Literal.number(1), exp.Literal.number(0)
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Boolean):
            node = node.replace((one if node.this else zero).copy())
        if isinstance(node, exp.Paren) or not node.parent:
            continue
        is_wanted = _stands_as_condition(node)
        if is_wanted and not _is_condition(node):
            node.replace(exp.EQ(this=node.copy(), expression=one.copy()))
        elif _is_condition(node) and not is_wanted:
            node.replace(exp.case().when(node, one).when(exp.Not(this=exp.paren(node)), zero))
    return tree


def _stands_as_condition(node: Any) -> bool:
    parent = node.parent
    if isinstance(parent, exp.Paren):
        return _stands_as_condition(parent)
    if isinstance(parent, exp.If):
        return node.arg_key == "this" and not (parent.parent and parent.parent.this)
    if isinstance(parent, exp.Anonymous):
        return parent.name in _TAKES_CONDITION and node is parent.expressions[-1]
    return isinstance(parent, exp.Connector | exp.Not | exp.Where) or node.arg_key == "on"


def _is_condition(node: Any) -> bool:
    if isinstance(node, exp.Var):  # the user's own SQL is what its place makes it
        return _stands_as_condition(node)
    is_call = isinstance(node, exp.Anonymous) and node.name.startswith(_IS_CONDITION)
    return is_call or isinstance(node, exp.Predicate | exp.Connector | exp.Not)


def typed_text_literals(tree: Any) -> Any:
    """For an engine in which a literal that a stage selects has no type in the next stage."""
    for alias in list(tree.find_all(exp.Alias)):
        if alias.this.unnest().is_string:
            alias.set("this", exp.Anonymous(this="AS_TEXT(text)", expressions=[alias.this]))
    return tree


def trailing_spaces_count(tree: Any) -> Any:
    """Where 'a' equals 'a ', a full stop after both sides tells them apart."""
    exact = {alias.alias for alias in tree.find_all(exp.Alias) if _is_text(alias.this)}
    for test in list(tree.find_all(exp.EQ, exp.In)):
        literals = test.expressions or [test.expression]
        is_label = _is_text(test.this) or test.this.name in exact
        if is_label and all(side and side.is_string for side in literals):
            stopped = exp.DPipe(this=test.this, expression=exp.Literal.string("."))
            test.set("this", exp.Paren(this=stopped))
            for literal in literals:
                literal.set("this", literal.this + ".")
    return tree


def _is_text(node: Any) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.startswith(("AS_TEXT", "EXACT_TEXT"))


def result_names(rename: Callable[[str], str]) -> Callable[[Any], Any]:
    def rewrite(tree: Any) -> Any:
        for column in tree.expressions:
            if isinstance(column, exp.Alias):
                column.args["alias"].set("this", rename(column.alias))
        return tree

    return rewrite
