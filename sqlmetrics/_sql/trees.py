"""Small helpers for sqlglot's syntax trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from sqlglot import exp
from sqlglot.generator import Generator

# sqlglot renames its base class between minor releases, so we do not name it.
Node: TypeAlias = Any
# In the compiled sqlglot[c], only an instance has it.
_LINE_BREAK = Generator().SENTINEL_LINE_BREAK
_ENCLOSING = ("COUNT_WHERE", "SUM_WHERE", "ONE_IF", "NEAREST_WHOLE")


def nodes(root: Node, kind: Any = object, *, outside: Any = ()) -> list[Node]:
    """Those of a kind, parents first. It looks neither into columns nor into nodes of `outside`.

    A statement is walked some thirty times, and sqlglot's own walk takes over twice as long.
    """
    found, waiting, ends = [], [root], (exp.Column, exp.Literal, exp.Identifier, outside)
    while waiting:
        if isinstance(node := waiting.pop(), kind):
            found.append(node)
        if node is root or not isinstance(node, ends):
            for value in reversed(node.args.values()):
                if isinstance(value, exp.Expr):
                    waiting.append(value)
                elif isinstance(value, list):
                    waiting += [part for part in reversed(value) if isinstance(part, exp.Expr)]
    return found


def replaced(root: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` to every node, children first, in place."""
    for node in reversed(nodes(root)):
        parent, key, index = node.parent, node.arg_key, node.index
        new = change(node)
        if new is not node:
            if node is root:
                return new
            parent.set(key, new, index)
    return root


def wrapped(node: Node) -> Node:
    return (
        exp.Paren(this=node)
        if isinstance(node, exp.Binary | exp.Neg | exp.Not | exp.Predicate)
        else node
    )


def balanced(terms: Iterable[str], operator: str, each: str = "{0}") -> str:
    """A long chain of operators would nest deeper than parsers allow."""
    parts = [each.format(term) for term in terms]
    while len(parts) > 10:
        parts = [f"({f' {operator} '.join(parts[i : i + 10])})" for i in range(0, len(parts), 10)]
    return f" {operator} ".join(parts)


def verbatim(sql: str) -> Node:
    """SQL that the generator must neither translate nor indent."""
    return exp.Var(this=sql.replace("\n", _LINE_BREAK))


def from_alias(select: Node) -> Node:
    """The identifier by which a SELECT knows the first table after FROM."""
    table = select.args["from_"].this
    if isinstance(table, exp.Subquery):  # it goes by the name of the table inside
        table.set("alias", exp.TableAlias(this=from_alias(table.this)))
    return (table.args["alias"].this if table.alias else table.this).copy()


def call(function: str, *arguments: Node) -> Node:
    """One of the functions that each dialect spells for itself."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def bound(node: Node, bindings: Sequence[object]) -> object:
    """What a placeholder stands for; None for any other node."""
    return bindings[int(node.name[1:])] if isinstance(node, exp.Placeholder) else None


def substitute(column: Node, value: Node) -> None:
    """Puts an expression in a column's place, in parentheses only where they matter."""
    user = column.parent
    if isinstance(user, exp.Anonymous):
        is_clear = user.name in _ENCLOSING
    elif isinstance(user, exp.Connector):
        is_clear = not isinstance(value, exp.Connector) or type(value) is type(user)
    else:
        is_clear = not isinstance(user, exp.Binary | exp.Unary | exp.Predicate)
    column.replace(value if is_clear or isinstance(user, exp.Paren) else wrapped(value))
