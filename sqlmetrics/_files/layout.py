"""Finds a text file's delimiter and header, and reads its records strictly."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sqlmetrics._errors import Error, counted, warn
from sqlmetrics._files import decoding
from sqlmetrics._request.sources import Files

_DELIMITERS = ",;\t|"
_HEAD = 200  # lines in which the header must lie, unless header_row says where it is


@dataclass(frozen=True)
class Layout:
    encoding: str
    delimiter: str
    header_line: int  # from 1; without a header, the number of lines before the rows
    names: tuple[str, ...]
    headings: tuple[str, ...]  # as the file has them, which `names=` may replace
    padded: bool  # with a space after each delimiter
    is_plain: bool  # as far as we have seen, DuckDB can read the file as it is


def key(name: str) -> str:
    return name.strip().casefold()


def kept(names: Collection[str], wanted: Collection[str] | None) -> list[str]:
    """The wanted columns; or all if one is missing, so that the error can list them."""
    keys = set(map(key, names if wanted is None else wanted))
    is_whole = keys <= set(map(key, names))
    return [name for name in names if key(name) in keys or not is_whole]


def sniff(path: Path, files: Files, wanted: Collection[str], *, whole: bool = False) -> Layout:
    encoding = files.encoding or decoding.guess(path, whole=whole)
    head = list(islice(decoding.lines(path, encoding), _HEAD + (files.header_row or 0)))
    announced = re.fullmatch(r'"?sep=(.)"?[,;\t]*\r?\n?', head[0], re.I) if head else None
    stated = files.delimiter or (announced[1] if announced else None)
    if files.header_row == 0:
        return _without_header(path, files, encoding, head, stated, bool(announced))
    delimiter, line = _header(path, head, stated, files.header_row, wanted)
    names = _fields(head[line - 1], delimiter)
    raw = next(csv.reader([head[line - 1]], delimiter=delimiter))
    padded = len(raw) > 1 and all(name.startswith(" ") for name in raw[1:] if name)
    body = [row for row in (_fields(text, delimiter) for text in head[line:]) if any(row)]
    if _has_row_names(head[line - 1 :], names, body):
        names = ["", *names]
    for number, text in enumerate(head[: line - 1], 1) if not files.header_row else ():
        row = _fields(text, delimiter)
        if len(row) == len(names) > 1 and all(row) and not text.startswith("#"):
            warn(f"Line {number} of {path.name!r} lies above the header, and is left out.")
    while (
        len(names) > 1
        and not names[-1]
        and all(len(row) < len(names) or not row[len(names) - 1] for row in body)
    ):
        names = names[:-1]
    regular = len(raw) == len(names) and all(len(row) == len(names) for row in body)
    is_plain = encoding == "utf-8" and line == 1 and regular and not padded and bool(body)
    own = _names(path, files, len(names)) if files.names else tuple(names)
    return Layout(encoding, delimiter, line, own, tuple(names), padded, is_plain)


def _without_header(
    path: Path, files: Files, encoding: str, head: list[str], stated: str | None, announced: bool
) -> Layout:
    lines = [line for line in head[announced:] if line.strip()] or [""]

    def merit(delimiter: str) -> tuple[bool, bool]:
        widths = [len(_fields(line, delimiter)) for line in lines]
        return widths[0] == len(files.names or ()), widths[0] == max(
            set(widths), key=widths.count
        ) > 1

    # Commas and spaces come last, since they also occur within numbers and text.
    delimiter = stated or max("\t;|, ", key=merit)
    rows = [_fields(line, delimiter) for line in lines]
    width = len(rows[0])
    if files.names and not any(any(row[len(files.names) :]) for row in rows):
        width = min(width, len(files.names))
    names = _names(path, files, width)
    padded = width > 1 and lines[0].count(f"{delimiter} ") >= width - 1
    regular = all(len(row) == width for row in rows)
    is_plain = encoding == "utf-8" and regular and not padded and lines[0] == head[0]
    return Layout(encoding, delimiter, int(announced), names, names, padded, is_plain)


def _names(path: Path, files: Files, width: int) -> tuple[str, ...]:
    if files.names and len(files.names) != width:
        raise Error(
            f"{path.name!r} has {counted(width, 'column')}, but names= lists {len(files.names)}. "
            "Name every column. If the layout was misread, pass delimiter=."
        )
    return files.names or tuple(f"column{position}" for position in range(width))


def _has_row_names(lines: list[str], names: list[str], body: list[list[str]]) -> bool:
    """R's write.table starts each row with a name, and gives that column no heading at all."""
    if not body or any(len(row) != len(names) + 1 for row in body):
        return False
    numbered = all(row[0] == str(number) and row[-1] for number, row in enumerate(body, 1))
    quoted = all(line.startswith('"') for line in lines if line.strip())
    unique = len({row[0] for row in body}) == len(body)
    return numbered or (quoted and unique and any(row[-1] for row in body))


def _fields(line: str, delimiter: str) -> list[str]:
    try:
        return [
            f.strip()
            for f in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        ]
    except csv.Error:  # a very long field; reading the records will judge it
        return line.split(delimiter)


def _header(
    path: Path, head: list[str], given: str | None, stated: int | None, wanted: Collection[str]
) -> tuple[str, int]:
    """The line with most of the wanted names; failing that, the first that is as wide as the rows."""
    keys = {key(name) for name in wanted}
    best: tuple[tuple[int, ...], str, int] | None = None
    for delimiter in given or f"{_DELIMITERS} ":
        rows = [_fields(line, delimiter) for line in head]
        widths = Counter(len(row) for row in rows if any(row))
        usual = max(widths, key=lambda width: (widths[width], width), default=0)
        for number, row in enumerate(rows, 1):
            # Titles and text are full of spaces, so a space needs more evidence.
            by_space = delimiter == " " and not given
            if by_space and (
                len(row) not in {usual, usual - 1} - {1} or set(head[number - 1]) & set(_DELIMITERS)
            ):
                continue
            if any(row) and (stated is None or number == stated):
                fits = len(row) == usual and 2 * sum(map(bool, row)) > usual > 1 and not by_space
                merit = (len(keys & set(map(key, row))), fits, -number, len(row))
                best = max(best, (merit, delimiter, number)) if best else (merit, delimiter, number)
    if best is None:
        raise Error(f"{path.name!r} has no header{f' on line {stated}' if stated else ''}.")
    return best[1], best[2]


def records(path: Path, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts. A malformed one is an error."""
    text = islice(decoding.lines(path, layout.encoding), layout.header_line, None)
    width = len(layout.names)
    for line, row in _parsed(path, text, layout):
        if not any(field.strip() for field in row):
            continue
        if len(row) < width or any(field.strip() for field in row[width:]):
            raise Error(
                f"On line {line} of {path.name!r} there are {len(row)} fields, but the table has "
                f"{width}. Put text that holds {layout.delimiter!r} in quotes, or correct the line. "
                "If the layout was misread, pass delimiter= or header_row=."
            )
        yield line, [field.strip() for field in row[:width]] if layout.padded else row[:width]


def _parsed(path: Path, text: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    # DOS programs end a file with Ctrl-Z.
    text = (line for line in text if line != "\x1a")
    reader = csv.reader(
        text, delimiter=layout.delimiter, skipinitialspace=layout.padded, strict=True
    )
    line = layout.header_line + 1
    limit = csv.field_size_limit(decoding.LONGEST_LINE)
    try:
        for row in reader:
            yield line, row
            line = layout.header_line + reader.line_num + 1
    except csv.Error:
        raise Error(
            f"A quote on line {line} of {path.name!r} is not closed properly, or its field is longer "
            f'than {decoding.LONGEST_LINE:,} characters. A quote inside a field is written as "". '
            "If the layout was misread, pass delimiter=."
        ) from None
    finally:
        csv.field_size_limit(limit)
