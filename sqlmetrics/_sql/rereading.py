"""Whether the user's own SQL must give the same rows when a statement reads it again."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import sqlglot
from sqlglot import exp

from sqlmetrics import _dialects
from sqlmetrics._dialects.base import Dialect
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import Expr, Query

_RANDOM = (exp.Rand, exp.Randn, exp.Uuid, exp.TableSample, exp.Limit, exp.Fetch)
# A function that we do not know may be random, and these may pick any of several rows.
_DOUBTFUL = (exp.Anonymous, exp.Window, exp.Distinct, exp.AggFunc, exp.NextValueFor)


def is_random(request: Request, dialect: Dialect) -> bool:
    return any(issubclass(node, _RANDOM) for node in _constructs(request, dialect))


def is_repeatable(request: Request, dialect: Dialect, *, views_may_hide: bool = False) -> bool:
    """With `views_may_hide`, any query is in doubt, since it may read a view that samples."""
    doubtful = (*_RANDOM, *_DOUBTFUL, *([exp.Query] if views_may_hide else []))
    return not any(issubclass(node, doubtful) for node in _constructs(request, dialect))


def _constructs(request: Request, dialect: Dialect) -> Iterator[type]:
    for table, columns in request.reads:
        for code in (table.source, *table.where, *columns.values()):
            if isinstance(code, Expr | Query):
                written_in = _dialects.named(code.dialect) if code.dialect else dialect
                yield from _parsed(code.sql, written_in.sqlglot)


@lru_cache(maxsize=256)
def _parsed(sql: str, grammar: str) -> frozenset[type]:
    try:
        nodes = sqlglot.parse_one(sql, grammar).walk()
        return frozenset(exp.Rand if _is_named_random(node) else type(node) for node in nodes)
    except sqlglot.errors.SqlglotError:
        return frozenset([exp.Anonymous])


def _is_named_random(node: object) -> bool:
    """Such as rand64 and generateUUIDv4, which sqlglot does not know."""
    return isinstance(node, exp.Anonymous) and bool(
        re.match(r"(?i)rand(?!om)|generateuuid", node.name)
    )
