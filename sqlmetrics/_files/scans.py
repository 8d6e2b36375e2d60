"""The untyped rows of each format, as DuckDB SQL."""

from __future__ import annotations

import codecs
import csv
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sqlmetrics._engines.base import Engine
from sqlmetrics._engines.duckdb_version import DUCKDB
from sqlmetrics._errors import DatabaseError, Error, listing
from sqlmetrics._files import (
    decoding,
    encodings,
    layout,
    locating,
    partitions,
    quoting,
    schemas,
    workbooks,
)
from sqlmetrics._files.layout import Layout, key
from sqlmetrics._request.sources import Files
from sqlmetrics._request.types import TEXTS, by_name

# Else DuckDB trusts a file's maximum, which leaves NaN out.
_ALLOWS_NAN = ", can_have_nan = true" * (DUCKDB >= (1, 4))


class Scan:
    """Rows whose types were declared. `columns` pairs each name in the SQL with the user's."""

    sql: str
    columns: list[tuple[str, str]]
    texts: set[str]  # the columns that hold text
    undeclared: set[str]  # of those, the ones whose type the file does not tell
    decimal: str | None = None  # the likely mark, where the values do not show it
    lists: Collection[str] = ()  # the columns of a JSON file that hold a list at any depth
    headings: Mapping[str, str] = {}  # of a text file, which may repeat them among its rows
    merged: Sequence[schemas.Schema] = ()  # of several files, where their columns may differ
    may_have_blank_rows = False
    is_quick = True

    def __init__(self, engine: Engine, sql: str, *, hides_nan: bool = not _ALLOWS_NAN) -> None:
        self.hides_nan = hides_nan
        schema = engine.describe(f"SELECT * FROM {sql}")
        self.sql, self.decimal, self.undeclared = sql, ".", set()
        self.columns = [(name, name) for name, _ in schema]
        self.texts = {name for name, kind in schema if kind in TEXTS}

    def mend(self, error: DatabaseError) -> bool:
        """Whether the read is worth another try after this error; a better one may be raised."""
        return False

    def place_of(self, column: str, value: str) -> str:
        return ""


def scan(engine: Engine, files: Files, wanted: Collection[str]) -> Scan:
    if "://" in files.path:  # DuckDB's own extensions read these
        form = files.format or "parquet"
        options = _ALLOWS_NAN * (form == "parquet")
        return Scan(engine, f"read_{form}({quoting.string(files.path)}{options})")
    paths = locating.located(files)
    formats = {locating.format_of(path, files) for path in paths}
    if len(formats) > 1:
        raise Error(f"{files!r} has files of several formats. Use a pattern such as '*.parquet'.")
    if formats == {"parquet"}:
        return Parquet(engine, paths)
    return JSON(engine, paths, files) if formats == {"json"} else Text(engine, paths, files, wanted)


def _scratch(engine: Engine, name: str) -> Path:
    folder = tempfile.mkdtemp(prefix="sqlmetrics-")
    engine.cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder) / name


class Parquet(Scan):
    def __init__(self, engine: Engine, paths: list[Path]) -> None:
        for path in paths:
            with path.open("rb") as file:
                file.seek(max(path.stat().st_size - 4, 0))
                if file.read() != b"PAR1":
                    raise Error(
                        f"The Parquet file {path.name!r} is truncated. Write or copy it again."
                    )
        if len(paths) > 1 or any(partitions.of(paths, ())):
            self.merged = schemas.of_parquet(engine, paths)
        values = partitions.of(paths, schemas.in_all(self.merged))
        options = f"union_by_name = {len(paths) > 1}{_ALLOWS_NAN}"
        files = dict(zip(paths, values, strict=True))
        super().__init__(engine, partitions.read("read_parquet", options, files))
        self.undeclared = self.texts & set(values[0])
        if any(re.search(r"[_:]\d+$", name) for name, _ in self.columns):
            # DuckDB numbers names that differ only in case, which would hide the clash.
            names = f"SELECT name FROM parquet_schema({quoting.paths(paths)})"
            stored = set(engine.fetch(names)["name"])
            bare = {name: re.sub(r"[_:]\d+$", "", name) for name, _ in self.columns}
            self.columns = [
                (n, b if n not in stored and b in stored else n) for n, b in bare.items()
            ]


class JSON(Scan):
    is_quick = hides_nan = False

    def __init__(self, engine: Engine, paths: list[Path], files: Files) -> None:
        guessed = {path: files.encoding or decoding.guess(path, whole=True) for path in paths}
        plain = [self._as_utf8(engine, path, guessed[path]) for path in paths]
        if not files.encoding:
            decoding.report_guess(guessed.items())
        # Other ways to write a date are ambiguous, and so stay text.
        given = "dateformat = 'iso', timestampformat = 'iso'"
        whole = "sample_size = -1, union_by_name = true, hive_partitioning = false"
        try:
            guess = f"read_json_auto({quoting.paths(plain)}, {given}, {whole})"
            types = schemas.described(engine, guess)
            if len(paths) > 1:
                each = (schemas.of_json(engine, path, types) for path in plain)
                self.merged = [schema for schema in each if schema.types]  # [] lacks nothing
        except DatabaseError as error:
            raise Error(f"{files!r} is not valid JSON. {str(error).splitlines()[0]}") from None
        nested = {name: kind for name, kind in types.items() if by_name(kind) == "nested"}
        self.texts = self.undeclared = types.keys() - nested.keys()
        self.lists = [name for name, kind in nested.items() if "[]" in kind]
        columns = (
            f"{quoting.string(n)}: {quoting.string(nested.get(n, 'VARCHAR'))}" for n in types
        )
        options = f"{given}, format = 'auto', columns = {{{', '.join(columns)}}}"
        values = partitions.of(paths, types)
        self.sql = partitions.read("read_json", options, dict(zip(plain, values, strict=True)))
        self.columns, self.decimal = [(name, name) for name in (*types, *values[0])], "."
        # One object of nested values is a table in another shape, rather than a row.
        beyond_one_each = f"SELECT 1 FROM {self.sql} LIMIT 1 OFFSET {len(paths)}"
        if list(types) == ["json"] or not (self.texts or engine.rows(beyond_one_each)):
            raise Error(
                f"{files!r} holds no rows. JSON must be a list of objects, or one object on each "
                "line; from pandas, write it with orient='records'."
            )
        self.texts = self.undeclared = self.texts | set(values[0])

    def _as_utf8(self, engine: Engine, path: Path, encoding: str) -> Path:
        with path.open("rb") as file:
            if encoding == "utf-8" and file.read(1) not in b"\xef\x1f":
                return path
        copy = _scratch(engine, path.name.removesuffix(".gz"))
        with locating.opened(path) as file, copy.open("w", encoding="utf-8") as out:
            try:
                shutil.copyfileobj(codecs.getreader(encodings.codec(encoding))(file), out)
            except UnicodeError:
                raise Error(
                    f"{path.name!r} is not {encoding} text. Name its encoding with encoding=."
                ) from None
        return copy


class Text(Scan):
    """CSV and its kin. DuckDB reads a plain file strictly; any other is first copied to a plain one."""

    may_have_blank_rows = True
    is_quick = hides_nan = False

    def __init__(
        self, engine: Engine, paths: list[Path], files: Files, wanted: Collection[str]
    ) -> None:
        self._engine, self._wanted, self._careful = engine, wanted, False
        self._is_guess_reported = False
        is_named = Path(files.path).expanduser() in paths
        self._folders = [{}] if is_named else partitions.of(paths, ())
        self._inputs = [self._as_text(path, files) for path in paths]
        self._lay_out()

    def _as_text(self, path: Path, files: Files) -> tuple[Path, Files]:
        if locating.format_of(path, files) != "xlsx":
            return path, files
        workbooks.copy_sheet(
            path, files.sheet, self._wanted, copy := _scratch(self._engine, path.name)
        )
        return copy, replace(files, encoding="utf-8", delimiter=",")

    def _lay_out(self) -> None:
        self._layouts = [
            layout.sniff(p, f, self._wanted, whole=self._careful) for p, f in self._inputs
        ]
        first = self._layouts[0].names
        names = [*first, *(name for name in self._folders[0] if key(name) not in map(key, first))]
        self.columns = [(f"c{position}", name) for position, name in enumerate(names)]
        self.texts = self.undeclared = {column for column, _ in self.columns}
        self.decimal = "." if self._layouts[0].delimiter == "," else None
        self.headings = {f"c{i}": name for i, name in enumerate(self._layouts[0].headings)}
        self.sql = partitions.united(list(self._selects()))
        pairs = zip(self._inputs, self._layouts, strict=True)
        self._is_guess_reported = self._is_guess_reported or decoding.report_guess(
            (path, found.encoding) for (path, files), found in pairs if not files.encoding
        )

    def _selects(self) -> Iterator[str]:
        alike: dict[tuple[str, str, str, bool], list[Path]] = {}
        for (path, _), found, folders in zip(
            self._inputs, self._layouts, self._folders, strict=True
        ):
            is_plain = found.is_plain and not self._careful
            extras = (
                f"{partitions.text(folders[n])} AS {c}" for c, n in self.columns[len(found.names) :]
            )
            picked = ", ".join(
                [*(f"f{p} AS c{i}" for i, p in enumerate(self._positions(path, found))), *extras]
            )
            compression = "gzip" if is_plain and locating.is_gzipped(path) else "none"
            has_header = found.header_line > 0 or not is_plain
            reading = (picked, found.delimiter if is_plain else ",", compression, has_header)
            alike.setdefault(reading, []).append(
                path if is_plain else self._plain_copy(path, found)
            )
        types = ", ".join(f"'f{i}': 'VARCHAR'" for i in range(len(self._layouts[0].names)))
        for (picked, delimiter, compression, has_header), paths in alike.items():
            yield (
                f"SELECT {picked} FROM read_csv({quoting.paths(paths)}, auto_detect = false, "
                f"header = {has_header}, columns = {{{types}}}, delim = {quoting.string(delimiter)}, "
                f"quote = '\"', escape = '\"', compression = '{compression}', "
                f"hive_partitioning = false, max_line_size = {decoding.LONGEST_LINE * (4 if self._careful else 1)})"
            )

    def _positions(self, path: Path, found: Layout) -> list[int]:
        """Where this file has the first file's columns."""
        first, own = [key(n) for n in self._layouts[0].names], [key(n) for n in found.names]
        if sorted(first) != sorted(own) or (first != own and len(set(own)) < len(own)):
            raise Error(
                f"{path.name!r} has the columns {listing(found.names)}, but the first file has "
                f"{listing(self._layouts[0].names)}. Narrow the pattern to files of one kind."
            )
        return list(range(len(own))) if first == own else [own.index(name) for name in first]

    def _plain_copy(self, path: Path, found: Layout) -> Path:
        rows = layout.records(path, found)
        first = next(rows, None)
        if first is None and len(self._inputs) == 1:
            raise Error(f"{path.name!r} has a header but no rows.")
        copy = _scratch(self._engine, "plain.csv")
        with copy.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
            writer.writerows([range(len(found.names)), *([first[1]] if first else [])])
            writer.writerows(row for _, row in rows)
        return copy

    def mend(self, error: DatabaseError) -> bool:
        if self._careful or not re.search(
            r"(?i)csv|gzip|unicode|utf-?8|line size|IO Error", str(error)
        ):
            return False
        self._careful = True
        self._lay_out()
        return True

    def place_of(self, column: str, value: str) -> str:
        index = int(column[1:])
        for (path, _), found in zip(self._inputs, self._layouts, strict=True):
            positions = self._positions(path, found)
            for line, row in layout.records(path, found) if index < len(positions) else ():
                if row[positions[index]][:200].split() == value.split():
                    return f" on line {line} of {path.name!r}"
        return ""
