"""Gives a result the same column types whichever engine it came from. No value is computed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sqlmetrics._request.types import TEXTS, TIMES
from sqlmetrics._run.session import Result

_TEXT = pd.Series(["text"]).dtype  # object before pandas 3
_FINAL = (("whole", "int64"), ("real", "float64"))
_INFERRED = {"double": "floating", "number": "floating"}
_INFERRED |= dict.fromkeys(TIMES, "date") | dict.fromkeys(TEXTS, "string")


def typed(result: Result, stated: Mapping[str, str]) -> pd.DataFrame:
    """`stated` has the kinds that the statement cannot tell. Any other column is a double."""
    frame, statement = result.frame, result.statement
    kinds = {**statement.kinds, **dict.fromkeys(statement.whole_numbers, "whole"), **stated}
    changed = {
        name: _converted(frame[name], kind)
        for name, dtype in frame.dtypes.items()
        if ((kind := kinds.get(str(name), "real")), dtype) not in _FINAL
    }
    if not changed:
        return frame
    columns = {name: changed[name] if name in changed else frame[name] for name in frame}
    return pd.DataFrame(columns, index=frame.index, copy=False)


def _converted(values: pd.Series[Any], kind: str | None) -> Any:
    """A Series, or for plain numbers an array, which is much quicker to make."""
    match kind:
        case "whole":
            return _whole(values)
        case "real":
            return _reals(values)
        case "period":
            return _times(values)
        case "flag":
            return values.astype("bool")
        case "class" | "truth":
            return _classes(values, are_booleans=kind == "truth")
    return _users_values(values, kind)


def _whole(values: pd.Series[Any]) -> Any:
    array = values.to_numpy()
    return values.astype("Int64") if pd.isna(array).any() else array.astype("int64")


def _reals(values: pd.Series[Any]) -> Any:
    return values.to_numpy("float64", na_value=float("nan"), copy=True)


def _times(values: pd.Series[Any]) -> pd.Series[Any]:
    return pd.to_datetime(values).astype("datetime64[us]")


def _classes(values: pd.Series[Any], *, are_booleans: bool) -> pd.Series[Any]:
    values = pd.Series(_users_values(values), index=values.index)
    if values.dtype.kind in "if" and not values.hasnans:
        if are_booleans:
            return values.astype("bool")
        if (values % 1 == 0).all():
            return values.astype("int64")
    return values


def _outgrow_doubles(decimals: pd.Series[Any]) -> bool:
    """Whether doubles would change a whole number, or give two values one name."""
    distinct = {v for v in decimals if v.is_finite()}
    return any(abs(v) >= 2**53 for v in distinct) or len({*map(float, distinct)}) < len(distinct)


def _fit_64_bits(whole: pd.Series[Any]) -> bool:
    return whole.empty or -(2**63) <= int(whole.min()) <= int(whole.max()) < 2**63


def _users_values(values: pd.Series[Any], declared: str | None = None) -> Any:
    """Whole numbers, booleans and text stay so, also beside a NULL."""
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if values.isna().all():
        kind = _INFERRED.get(declared or "", declared or kind)
    if declared == "integer" and kind == "floating":  # from DuckDB 1.0, beside a NULL
        kind = "integer"
    if kind == "decimal" and _outgrow_doubles(present := values.dropna()):
        if any(v.as_tuple().exponent for v in present):
            return values
        kind = "integer"
        whole = [None if pd.isna(v) else int(v) for v in values]
        values = pd.Series(whole, index=values.index, dtype=object)
    if kind == "integer" and _fit_64_bits(values.dropna()):
        return _whole(values)
    if kind == "boolean":
        return values.astype("boolean" if values.hasnans else "bool")
    if kind in ("floating", "decimal", "mixed-integer-float"):
        return _reals(values)
    if kind in ("date", "datetime", "datetime64"):
        first = next(iter(values.dropna()), None)
        if getattr(first, "tzinfo", None) or isinstance(values.dtype, pd.DatetimeTZDtype):
            return pd.to_datetime(values, utc=True).astype("datetime64[us, UTC]")
        return _times(values)
    if kind == "string" and values.dtype == object:
        return values.where(values.notna(), None).astype(_TEXT)
    return values
