"""The curve at fixed thresholds. Each row is banded once, whatever their number."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sqlmetrics._curves import running
from sqlmetrics._request.thresholds import Grid, Listed

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline


def add(sql: Pipeline, q: Any, grid: Grid | Listed) -> None:
    q.table.add_bands(sql, q, grid, places_skipped=bool(q.keys))
    if q.keys:
        fill(sql, q, grid.size + 1)
    else:
        sql.add("grids/marks", q, size=grid.size + 1)  # no join, which a cluster would wait for
    running.in_one_window(sql, q, order="band" if q.keys else "step")
    sql.add("grids/thresholds", q, grid=grid)


def fill(sql: Pipeline, q: Any, size: int) -> None:
    """Gives every group the bands from 0 to `size - 1`, with measures of 0 where it had none."""
    if q.keys:
        sql.add("grids/found", q)
        sql.add("grids/slots", q, size=size)
        sql.add("grids/spread", q)
    sql.add("grids/filled", q, size=size)
