"""Running sums: from the weights at each level to the four counts with it as the threshold."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from sqlmetrics._request.catalog import Need
from sqlmetrics._sql.rereading import is_repeatable

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline

# Each measure of a level, with the name of its sum from that level up, and of its sum below.
_Sum: TypeAlias = tuple[str, str | None, str | None]
_OF_ROWS: list[_Sum] = [
    ("positives", "tp", "fn"),
    ("negatives", "fp", "tn"),
    ("n", "rows_from_top", "rows_below"),
]
_OF_AMOUNTS: list[_Sum] = [
    ("all_flagged_worth", "flagged_worth", None),
    ("all_flagged_unknown", "flagged_unknown", None),
    ("all_spared_worth", None, "spared_worth"),
    ("all_spared_unknown", None, "spared_unknown"),
]
_BLOCKS_PER_UNIT = 64  # of log odds


def add_block_column(sql: Pipeline, q: Any, per_unit: int = _BLOCKS_PER_UNIT) -> str:
    """Each row's `block`, which rises with its score."""
    template = "curves/duckdb/blocked" if sql.dialect.has_plans else "curves/blocked"
    return sql.add(template, q, per_unit=per_unit)


def add(
    sql: Pipeline, q: Any, *, keys: tuple[str, ...] | None = None, need: Need | None = None
) -> str:
    """Over every distinct score. On a cluster, no window over all of them runs on one worker."""
    keys, dialect = q.keys if keys is None else keys, sql.dialect
    if not (dialect.distributed and sql.target.plan is None and is_repeatable(q, dialect)):
        return in_one_window(sql, q, keys=keys, need=need, is_long=True)
    blocked = add_block_column(sql, q)
    within = in_one_window(sql, q, keys=(*keys, "block"), need=need)
    sql.add("curves/blocks", q, keys=keys, blocked=blocked)
    sql.add("curves/offsets", q, keys=keys, running=_sums(q))
    return sql.add("curves/across_blocks", q, "curve", keys=keys, running=_sums(q), within=within)


def in_one_window(
    sql: Pipeline,
    q: Any,
    *,
    keys: tuple[str, ...] | None = None,
    need: Need | None = None,  # None where the counts themselves are shown
    order: str = "score",
    top: str = "score",
    is_long: bool = False,
    counts_rows: bool = False,  # no level holds a fraction
) -> str:
    # Pairs need only the sums below, and so one sort. Subtracting sums of weights would leave a
    # rounding error where a count must be exactly 0.
    upwards = need == Need.PAIRS or (need is None and not q.table.has_whole_counts)
    # MySQL sorts again more quickly than it totals a whole partition.
    upwards |= sql.dialect.stores_rows and q.table.has_whole_counts
    keys, levels = q.keys if keys is None else keys, sql.last
    sizes = is_long and sql.dialect.has_plans and need != Need.PAIRS
    if sizes:
        sql.add("curves/sizes", q, keys=keys)
    given = {"order": order, "top": top, "levels": levels, "sizes": sizes, "running": _sums(q)}
    given |= {"sums_upwards": upwards, "counts_rows": counts_rows}
    return sql.add("curves/curve", q, None, keys=keys, **given)


def _sums(q: Any) -> list[_Sum]:
    return _OF_ROWS + _OF_AMOUNTS * bool(q.table.amounts)
