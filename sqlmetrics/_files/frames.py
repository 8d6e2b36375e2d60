"""Makes a pandas DataFrame safe for DuckDB, which types an object column from a sample."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeGuard

import pandas as pd

from sqlmetrics._engines.duckdb_version import DUCKDB
from sqlmetrics._files.arrow_tables import widened
from sqlmetrics._files.layout import kept

_NULLABLE = {"boolean": "boolean", "integer": "Int64", "empty": "Float64"}
_REALS = ("floating", "mixed-integer-float", "decimal")
# For types that DuckDB refuses. Older ones also read the value beneath a missing nullable float.
_STAND_INS = {"float16": "float32"}
_STAND_INS |= {f"timedelta64[{u}]": "timedelta64[ns]" for u in ("s", "ms", "us") if DUCKDB < (2, 0)}
_STAND_INS |= {name: name.lower() for name in ("Float32", "Float64") if DUCKDB < (1, 2)}


def tidied(frame: pd.DataFrame, wanted: Collection[str] | None) -> pd.DataFrame:
    """With `wanted`, only those columns are kept. The user's frame is not changed."""
    if any(frame.index.names):
        frame = frame.reset_index([n for n in frame.index.names if n and n not in frame.columns])
    frame = frame.rename(columns=str)
    if len(names := kept(frame.columns, wanted)) < frame.shape[1]:
        frame = frame.loc[:, frame.columns.isin(names)]
    columns = [_tidied(frame.iloc[:, position]) for position in range(frame.shape[1])]
    return pd.concat(columns, axis="columns") if any(map(_is_awkward, frame.dtypes)) else frame


def _is_awkward(dtype: Any) -> bool:
    is_foreign = isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype | pd.SparseDtype)
    is_odd = dtype.name in ("object", "category", *_STAND_INS) or dtype.kind == "c"
    return is_foreign or is_odd or _has_arrow_halves(dtype) or _is_unknown_text(dtype)


def _has_arrow_halves(dtype: Any) -> TypeGuard[pd.ArrowDtype]:
    return isinstance(dtype, pd.ArrowDtype) and "halffloat" in dtype.name


def _is_unknown_text(dtype: Any) -> bool:
    """Older ones refuse pandas 3's text columns, or read a missing value as the text "<NA>"."""
    return isinstance(dtype, pd.StringDtype) and DUCKDB < (1, 4)


def _tidied(values: pd.Series[Any]) -> pd.Series[Any]:
    if isinstance(values.dtype, pd.SparseDtype):
        return _tidied(values.astype(object))
    if isinstance(values.dtype, pd.PeriodDtype):
        return pd.PeriodIndex(values).to_timestamp().to_series(values.index, values.name)
    if isinstance(values.dtype, pd.IntervalDtype):
        return _tidied(values.astype("category"))
    if values.dtype.kind == "c":
        return values.astype(str).astype(object)
    if _has_arrow_halves(values.dtype):
        return values.astype(pd.ArrowDtype(widened(values.dtype.pyarrow_dtype)))
    if stand_in := _STAND_INS.get(values.dtype.name):
        return values.astype(pd.api.types.pandas_dtype(stand_in))
    if _is_unknown_text(values.dtype):
        return values.astype(object).where(values.notna(), None)
    if isinstance(values.dtype, pd.CategoricalDtype):
        kind = pd.api.types.infer_dtype(values.cat.categories)
        if kind == "interval":  # from pd.cut; categories of text keep their order in DuckDB
            return values.cat.rename_categories(str)
        if kind == "string":
            return values
        values = values.astype(object)
    if values.dtype != object:
        return values
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind == "period":
        return pd.to_datetime(values.map(lambda period: period.start_time, na_action="ignore"))
    if kind == "datetime" and DUCKDB < (1, 2) and all(t.tzinfo for t in values.dropna()):
        return pd.to_datetime(values, utc=True)  # it would take a zone's oldest offset
    if kind in ("mixed", "mixed-integer"):
        present = values.dropna()
        if all(isinstance(value, int | float) for value in present):
            kind = "floating"
        elif all(map(pd.api.types.is_scalar, present)):
            return values.astype(str).astype(object).where(values.notna(), None)
    if kind in _REALS:
        return values.where(values.notna(), None).astype("float64")
    try:
        return values.astype(_NULLABLE[kind]) if kind in _NULLABLE else values  # type: ignore[call-overload]
    except (TypeError, OverflowError):  # beyond 64 bits
        return values
