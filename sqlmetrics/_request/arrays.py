"""Arrays and Series in place of columns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from sqlmetrics._errors import Error

_LIBRARIES = ("numpy", "pandas", "polars", "pyarrow", "torch", "jax", "jaxlib")


@runtime_checkable
class ArrayLike(Protocol):
    def __array__(self) -> Any: ...


@dataclass(frozen=True, eq=False)
class Values:
    """One value for each row of an in-memory source, by position."""

    series: Any  # of pandas
    has_index: bool = False  # it came with one, which must then agree with others

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Values) and (other is self or self.series.equals(other.series))

    def __hash__(self) -> int:
        return len(self.series)


def is_array(value: object) -> bool:
    """Of NumPy, pandas, Polars or Arrow, with at least one dimension."""
    is_theirs = type(value).__module__.partition(".")[0] in _LIBRARIES
    return is_theirs and hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0


def dimensions(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 2 if value and isinstance(value[0], list | tuple) else 1
    return len(getattr(value, "shape", (0,)))


def column_names(value: Any) -> list[Any] | None:
    """Of a DataFrame or an Arrow table."""
    found = getattr(value, "column_names", getattr(value, "columns", None))
    return None if found is None else list(found)


def from_list(items: Any, *, of_lists: bool) -> Any:
    import numpy as np

    is_matrix = dimensions(items) > 1 and not of_lists
    is_matrix = is_matrix and all(hasattr(r, "__len__") and len(r) == len(items[0]) for r in items)
    # NumPy would turn the None beside a number, or the number beside a text, into something else.
    return np.array(items) if is_matrix else _series(items).array


def values(argument: str, given: Any) -> Values:
    import numpy as np
    import pandas as pd

    if isinstance(given, pd.Series):
        return Values(given, has_index=True)
    if dimensions(given) > 1:
        if (shape := np.shape(given))[1:] != (1,):
            raise Error(
                f"{argument} must have one value for each row, but its shape is {shape}. For two "
                "classes take the positive one's column, as in proba[:, 1]; for more, pass classes=."
            )
        names = column_names(given)
        return values(argument, given[names[0]] if names else np.ravel(given))
    if isinstance(given, pd.MultiIndex):
        raise Error(f"{argument} is a MultiIndex. Pass its levels: index.to_frame(index=False).")
    return Values(_series(given))


def _series(given: Any) -> Any:
    """Beside a gap, integers must not be rounded to doubles."""
    import numpy as np
    import pandas as pd

    if isinstance(given, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(given, copy=False)
    if isinstance(given, list | tuple | range):
        found = pd.Series(given)
        is_rounded = found.dtype.kind == "f" and pd.api.types.infer_dtype(given) == "integer"
        return pd.Series(given, dtype=object) if is_rounded else found
    if hasattr(getattr(given, "type", None), "index_type"):
        given = given.cast(given.type.value_type)  # NumPy takes a dictionary's NULL for a value
    plain = given if isinstance(given, np.ndarray) else np.asarray(given)
    found = pd.Series(list(plain) if plain.ndim > 1 else plain, copy=False)
    fill = getattr(given, "filled", getattr(given, "fill_null", None))
    if fill and found.dtype.kind == "f" and found.hasnans:
        filled = np.asarray(fill(0))
        if filled.dtype.kind in "iu":
            return pd.Series(pd.arrays.IntegerArray(filled, found.isna().to_numpy()))
    return found


def common_index(columns: Iterable[tuple[str, Values]], index: Any = None) -> Any:
    """Rows pair by position, which would be wrong where pandas would pair them otherwise."""
    owner = "the source"
    for name, column in ((n, c) for n, c in columns if c.has_index):
        if index is None:
            owner, index = name, column.series.index
        elif not index.equals(column.series.index):
            raise Error(
                f"The indexes of {owner} and {'another ' * (name == owner)}{name} differ, so their "
                "rows may not match. Align them with .reindex(...), or pair them by position with .to_numpy()."
            )
    return index


def frame(columns: dict[Any, Any]) -> Any:
    """A dict of columns as a DataFrame."""
    import pandas as pd

    for name, column in columns.items():
        if not (is_array(column) or isinstance(column, list | tuple | range)):
            raise Error(f"The column {name!r} must be an array or a list, not {column!r}.")
    found = {
        str(name): Values(pd.Series(list(column)))
        if dimensions(column) > 1 and not hasattr(column, "columns")
        else values(repr(name), column)
        for name, column in columns.items()
    }
    if len(sizes := {len(column.series) for column in found.values()}) != 1:
        lengths = {name: len(column.series) for name, column in found.items()}
        raise Error(f"A dict as source needs columns of one length, not {lengths}.")
    index = common_index(found.items())
    index = pd.RangeIndex(sizes.pop()) if index is None else index
    return pd.DataFrame({n: c.series.array for n, c in found.items()}, index=index, copy=False)
