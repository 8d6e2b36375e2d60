"""Writes a portable syntax tree as the text of one dialect."""

from __future__ import annotations

import sqlglot
from sqlglot import exp

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._sql.stage import calls, is_null_test, is_series
from sqlmetrics._sql.trees import Node, nodes, replaced, verbatim

_LINE = 120
_SORTED = "\0"  # marks a sort key that already says where NULL goes
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)


def write(tree: Node, dialect: Dialect) -> str:
    for rewrite in dialect.rewrites:
        tree = rewrite(tree)
    grammar = sqlglot.Dialect.get_or_raise(dialect.sqlglot)
    inline = grammar.generator(comments=False)

    def spelled(node: Node) -> Node:
        if isinstance(node, exp.Div):
            # Every division is of doubles and guarded, so sqlglot need add nothing.
            node.set("typed", grammar.TYPED_DIVISION)
            node.set("safe", grammar.SAFE_DIVISION)
        elif isinstance(node, exp.Not) and is_null_test(node.this):
            return exp.Is(this=node.this.this, expression=verbatim("NOT NULL"))
        elif isinstance(node, exp.Ordered):
            if isinstance(node.this, exp.Var) and node.this.name.endswith(_SORTED):
                return verbatim(node.this.name.removesuffix(_SORTED))
            descending = bool(node.args.get("desc"))
            node.set("desc", descending or (False if dialect.says_ascending else None))
            node.set("nulls_first", _nulls_first_by_default(grammar, descending))
        elif isinstance(node, exp.Literal):
            return _literal(node, dialect)
        elif isinstance(node, exp.Table) and is_series(node):
            size = int(node.this.expressions[0].name)
            return verbatim(dialect.series.format(size=size, last=size - 1, name=node.alias))
        elif isinstance(node, exp.Anonymous) and node.name != "NUMBERS":
            arguments = [inline.generate(argument, copy=False) for argument in node.expressions]
            sql = dialect.call(node.name, arguments)
            return verbatim(sql + _SORTED if calls(node, "SORT_KEY") else sql)
        return node

    def compacted(node: Node) -> Node:
        """sqlglot would spread every parenthesis, CASE and list of keys over several lines."""
        if isinstance(node, exp.Group | exp.Order) and isinstance(node.parent, exp.Select):
            return exp.Var(this="\n" + inline.generate(node).replace("\n", verbatim("\n").name))
        if isinstance(node, exp.Alias) and isinstance(column := node.this, exp.Column):
            return column if column.this == node.args["alias"] and not column.table else node
        if isinstance(node, exp.Paren | exp.Case | exp.Window) and not nodes(node, exp.Select):
            may_stay = isinstance(node, exp.Case)
            sql = inline.generate(node, copy=may_stay)
            if not may_stay or len(sql) <= _LINE:
                return verbatim(sql)
        return node

    tree = replaced(replaced(tree, spelled), compacted)
    return str(grammar.generator(pretty=True, max_text_width=_LINE).generate(tree, copy=False))


def _literal(node: Node, dialect: Dialect) -> Node:
    if node.is_string:
        return dialect.string(node)
    if node.is_int or isinstance(node.parent, exp.TableSample):
        return node
    user = node.parent.parent if isinstance(node.parent, exp.Neg) else node.parent
    is_compared = isinstance(user, _COMPARISONS)
    return verbatim(((is_compared and dialect.compared_double) or dialect.double)(float(node.this)))


def _nulls_first_by_default(grammar: sqlglot.Dialect, descending: bool) -> bool:
    """Our own sort keys are never NULL, so asking for the default keeps the text plain."""
    ordering = grammar.NULL_ORDERING
    return ordering != "nulls_are_last" and (ordering == "nulls_are_small") != descending
