"""Copies a sheet of an .xlsx workbook into a CSV file."""

from __future__ import annotations

import csv
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sqlmetrics._errors import Error, listing, suggestion
from sqlmetrics._files.layout import key


def copy_sheet(path: Path, sheet: str | None, wanted: Collection[str], target: Path) -> None:
    try:
        import python_calamine as calamine
    except ImportError:
        raise Error("Reading a workbook needs an extra: pip install 'sqlmetrics[excel]'") from None
    try:
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        name = _chosen(path, book, sheet, {key(name) for name in wanted})
        # With the empty rows and columns, so that a line number is the sheet's row number.
        rows = _cells(book, name, skip_empty_area=False)
    except calamine.CalamineError as error:
        raise Error(f"{path.name!r} is a damaged or binary file, not a workbook: {error}") from None
    with target.open("w", encoding="utf-8", newline="") as copy:
        csv.writer(copy).writerows([_text(cell) for cell in row] for row in rows)


def _chosen(path: Path, book: Any, sheet: str | None, keys: set[str]) -> str:
    names: list[str] = book.sheet_names
    if sheet is not None:
        if sheet not in names:
            raise Error(
                f"{path.name!r} has no sheet {sheet!r}.{suggestion(sheet, names)} "
                f"Its sheets are {listing(names)}."
            )
        return sheet

    def has_columns(name: str) -> bool:
        head = _cells(book, name, nrows=200)
        return any(keys <= {key(_text(cell)) for cell in row} for row in head)

    fitting = [name for name in names if has_columns(name)] if len(names) > 1 else names
    if len(fitting) != 1:
        raise Error(f"{path.name!r} has the sheets {listing(names)}. Choose one with sheet=.")
    return fitting[0]


def _cells(book: Any, sheet: str, **options: object) -> Any:
    return book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(**options)


def _text(cell: object) -> str:
    whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return str(int(cell)) if whole and isinstance(cell, float) else str(cell).replace("\0", "")
