"""Where the rows are: a table, a query, files or an object in memory."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, TypeAlias

from sqlmetrics._errors import Error
from sqlmetrics._request import arguments, arrays
from sqlmetrics._request.references import ArrayColumn, Query, text_argument

FORMATS = ("csv", "parquet", "json", "xlsx")
_EXTENSIONS = {
    **dict.fromkeys(("csv", "tsv", "tab", "psv", "txt"), "csv"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("xlsx", "xlsm"), "xlsx"),
}
_LOOKS_LIKE_QUERY = re.compile(r"\s*\(?\s*(select|with)\s.*\b(from|select)\b", re.I | re.S)
_SECRET = r"(?:pass(?:word|wd|phrase)?|pwd|token|secret|key|sig|signature)="
_SECRET_OPTION = re.compile(rf"([?&;][\w-]*{_SECRET})[^&\s\"']+", re.I)
_FILE_URL = re.compile(r"(https?|s3[an]?|gc?s|r2|az|azure|abfss?|hf)://", re.I)
_HAS_LOGIN = re.compile(
    rf"[\w+]+://[^/]*:[^/]*@|(?!{_FILE_URL.pattern})[\w+:]+:/.*[?&;][\w-]*{_SECRET}", re.I
)
_IN_MEMORY = {
    ("pandas", "DataFrame"): "pandas",
    ("polars", "DataFrame"): "polars",
    ("polars", "LazyFrame"): "polars",
    ("pyarrow", "Table"): "arrow",
    ("pyarrow", "RecordBatch"): "arrow",
    ("pyarrow", "Dataset"): "arrow",
    ("pyspark", "DataFrame"): "spark",
    ("duckdb", "DuckDBPyRelation"): "relation",
}


@dataclass(frozen=True)
class TableName:
    name: str
    exact: bool = False

    def __repr__(self) -> str:
        return repr(self.name)


@dataclass(frozen=True)
class Files:
    path: str
    stated_format: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    date_format: str | None = None
    missing: tuple[str, ...] | None = None
    names: tuple[str, ...] | None = None

    @property
    def format(self) -> str | None:
        _, dot, extension = self.path.lower().removesuffix(".gz").rpartition(".")
        return self.stated_format or (_EXTENSIONS.get(extension) if dot else None)

    @property
    def stem(self) -> str:
        """The name by which the files would go as a table."""
        parts = (part.partition(".")[0] for part in reversed(PurePath(self.path).parts))
        return next((p for p in parts if p and not re.search(r"[*?\[]", p)), "predictions")

    def __repr__(self) -> str:
        return repr(without_secrets(self.path))


@dataclass(frozen=True)
class Reader:
    """Our own DuckDB query that reads and types files."""

    sql: str
    is_quick: bool  # cheap to read again
    hides_nan: bool = False  # DuckDB may conclude from statistics that a column has none


@dataclass(frozen=True)
class Relation:
    """Text that another tool will replace with a table, under the name that the user knows."""

    sql: str
    name: TableName


@dataclass(frozen=True, eq=False)
class InMemory:
    """Engines swap it for a name before compiling, so that no cache keeps the data alive."""

    library: str
    data: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InMemory) and other.data is self.data

    def __hash__(self) -> int:
        return id(self.data)

    @property
    def column_names(self) -> list[Any]:
        if self.library == "polars":
            return list(self.data.lazy().collect_schema())
        return list(self.data.schema.names if self.library == "arrow" else self.data.columns)

    @property
    def size(self) -> int | None:
        """The number of rows, where they have an order."""
        has_order = self.library in ("pandas", "polars", "arrow") and hasattr(self.data, "__len__")
        return len(self.data) if has_order else None

    def __repr__(self) -> str:
        return f"<{self.library} {type(self.data).__name__}>"


@dataclass(frozen=True)
class NoTable:
    """Rows whose columns are all given as arrays."""

    size: int
    column_names = ()

    def __repr__(self) -> str:
        return f"<{self.size:,} rows>"


Source: TypeAlias = TableName | Query | Files | Reader | Relation | InMemory | NoTable


def file(
    path: str | os.PathLike[str],
    *,
    file_format: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    date_format: str | None = None,
    missing: str | Iterable[str] | None = None,
    names: Iterable[str] | None = None,
) -> Files:
    """A file, glob or folder as a source, with options that override the guesses about it.

    Args:
        file_format: "csv", "parquet", "json" or "xlsx".
        delimiter: The character between fields.
        decimal: The decimal mark, "." or ",".
        encoding: Any text encoding that Python knows.
        header_row: The line with the column names, counted from 1. With 0 there is none, and
            the columns are column0, column1 and so on.
        sheet: The name of a workbook's sheet.
        date_format: How a period's column is written, as in "%d/%m/%Y".
        missing: The words that stand for no value, in place of NA, NULL and the like.
        names: A name for each column of a file without a header. With `header_row`, they
            replace the names on that line.

    >>> german = sm.file("scored.csv", delimiter=";", decimal=",", missing="-999")
    """
    delimiter = {"tab": "\t", "\\t": "\t"}.get(delimiter or "", delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise Error(f"delimiter must be one character, such as ';' or 'tab', not {delimiter!r}.")
    try:
        encoding = encoding and codecs.lookup(encoding).name.removesuffix("-sig")
        "".encode(encoding or "utf-8")
    except LookupError:
        raise Error(f"Unknown encoding {encoding!r}. Usual ones are utf-8 and cp1252.") from None
    path = text_argument("path", os.fspath(path))
    if names is not None:
        names = tuple(text_argument("Each of names", n) for n in arguments.one_or_many(names))
        if not names or len({name.strip().casefold() for name in names}) < len(names):
            raise Error(f"names must give each column a name of its own, not {list(names)!r}.")
        header_row = 0 if header_row is None else header_row
    return Files(
        path if _FILE_URL.match(path) else _without_login("path", path),
        file_format and arguments.choice("file_format", file_format, FORMATS),
        delimiter,
        decimal and arguments.choice("decimal", decimal, (".", ",")),
        encoding,
        None
        if header_row is None
        else arguments.whole_number("header_row", header_row, at_least=0),
        sheet,
        date_format,
        None if missing is None else tuple(map(str, arguments.one_or_many(missing))),
        names,
    )


def index_of(source: Source, columns: Iterable[object]) -> Any:
    """That of the pandas objects which hold the rows, if any do."""
    own = [(c.name, c.values) for c in columns if isinstance(c, ArrayColumn)]
    index = (
        source.data.index if isinstance(source, InMemory) and source.library == "pandas" else None
    )
    return arrays.common_index(own, index)


def without_secrets(text: str) -> str:
    """Hides the passwords and tokens among the options of any URL in the text."""
    return _SECRET_OPTION.sub(r"\1***", text)


def _without_login(argument: str, text: str) -> str:
    if _HAS_LOGIN.match(text.strip()):
        raise Error(f"{argument} must be a table or a file. A database URL belongs in con=.")
    return text


def lineage(value: object) -> list[tuple[str, str]]:
    """Package and name of each class of a value, to recognise it without importing anything."""
    return [(c.__module__.partition(".")[0].lstrip("_"), c.__name__) for c in type(value).__mro__]


def source(value: object, argument: str = "source") -> Source:
    if isinstance(value, TableName | Query | Files | InMemory | NoTable):
        return value
    if isinstance(value, dict):
        return InMemory("pandas", arrays.frame(value))
    if isinstance(value, os.PathLike):
        return Files(_without_login(argument, os.fspath(value)))
    if isinstance(value, str):
        _without_login(argument, value)
        if _LOOKS_LIKE_QUERY.match(text_argument(argument, value)):
            raise Error(f"{argument} looks like SQL. A query is explicit: sm.query({value!r}).")
        is_path = (
            value == "-"
            or Files(value).format
            or (re.search(r"[/\\*]", value) and value[-1] not in '"`]')
        )
        return Files(value) if is_path else TableName(value)
    for ancestor in lineage(value):
        if ancestor in _IN_MEMORY:
            return InMemory(_IN_MEMORY[ancestor], value)
    raise Error(
        f"{argument} cannot be a {type(value).__name__}. Pass a table name, a file path, a pandas, "
        "Polars or Arrow table, a dict of columns, a DuckDB relation, a Spark DataFrame or "
        "sm.query('select ...'). Arrays go by name: Predictions(label=y, score=s)."
    )
