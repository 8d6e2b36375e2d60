"""The arguments that give a column for each class or tag."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sqlmetrics._errors import Error, listing, warn
from sqlmetrics._request import arguments, arrays, labels
from sqlmetrics._request.labels import Label
from sqlmetrics._request.references import ArrayColumn, Reference, reference


def are_several(given: object) -> bool:
    is_matrix = arrays.is_array(given) and arrays.dimensions(given) > 1
    return isinstance(given, Mapping) or (is_matrix and given.shape[1] > 1)  # type: ignore[attr-defined]


def names(listed: Any, given: Any, *, numbers: bool = False) -> tuple[Label, ...]:
    """Those that are listed, or else the keys of the columns. With `numbers`, or their places."""
    if listed is not None:
        found = arguments.one_or_many(listed)
    elif isinstance(given, Mapping):
        found = list(given)
    elif are_several(given) and (numbers or arrays.column_names(given)):
        found = arrays.column_names(given) or list(range(given.shape[1]))
    else:
        return ()
    named = tuple(labels.label("Each class", value) for value in found)
    if isinstance(listed, set | frozenset):  # whose order changes from run to run
        named = tuple(sorted(named, key=lambda label: (label.type_name == "str", label.value)))
    if len(named) < 2 or len({label.text for label in named}) < len(named):
        raise Error(f"There must be two or more classes, each named once, not {listing(named)}.")
    return named


def matched(order: tuple[Label, ...], given: Any, argument: str = "score") -> tuple[Reference, ...]:
    """The columns, in the order of the classes. Those of a matrix are in that order already."""
    if not isinstance(given, Mapping):
        given = _of_matrix(order, given, argument)
    columns = {labels.label("Each class", key): value for key, value in given.items()}
    found = [
        [columns[label]] if label in columns else [c for k, c in columns.items() if k.means(label)]
        for label in order
    ]
    if len(columns) != len(order) or any(len(own) != 1 for own in found):
        raise Error(
            f"{argument} has columns for {listing(columns)}, but classes is {listing(order)}."
        )
    return tuple(
        ArrayColumn(f"{argument}_{label.text.text}", values=arrays.values(argument, own))
        if arrays.is_array(own)
        else reference(f"Each class's {argument}", own)
        for label, (own,) in zip(order, found, strict=True)
    )


def _of_matrix(order: tuple[Label, ...], matrix: Any, argument: str) -> dict[object, Any]:
    import numpy as np

    if arrays.dimensions(matrix) > 2:
        raise Error(f"{argument} must have rows and columns, but its shape is {matrix.shape}.")
    if matrix.shape[1] != len(order):
        raise Error(
            f"{argument} has {matrix.shape[1]} columns, but there are {len(order)} classes: "
            f"{listing(order)}."
        )
    if not (own := arrays.column_names(matrix)):
        rows = matrix if np.ma.isMaskedArray(matrix) else np.asarray(matrix)
        return dict(zip((label.value for label in order), rows.T, strict=True))
    keys = own if _is_named(order, matrix, argument) else [label.value for label in order]
    return {key: matrix[name] for key, name in zip(keys, own, strict=True)}


def _is_named(order: tuple[Label, ...], frame: Any, argument: str) -> bool:
    """Whether its columns go by their names rather than by their places."""
    written = arrays.column_names(frame) or []
    own = [labels.label("A column", n if isinstance(n, int | float) else str(n)) for n in written]
    if not all(any(name.means(label) for name in own) for label in order):
        return False
    if type(frame.columns).__name__ != "RangeIndex" or all(map(Label.means, own, order)):
        return True
    # pandas numbers the columns of a bare array so, and a model sorts '10' before '2'.
    if all(label.type_name == "str" for label in order):
        return False
    warn(
        f"The columns of {argument} are taken for the classes {listing(own)}, as they are numbered. "
        "If they are in the order of classes=, pass an array. If not, pass a dict of columns."
    )
    return True
