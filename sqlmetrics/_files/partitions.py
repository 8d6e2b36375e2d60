"""The columns that folders such as country=DE stand for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

from sqlmetrics._engines.duckdb_version import DUCKDB
from sqlmetrics._files import quoting
from sqlmetrics._files.layout import key

Values: TypeAlias = dict[str, str | None]
_NULL = "__HIVE_DEFAULT_PARTITION__"


def of(paths: Sequence[Path], stored: Iterable[str]) -> list[Values]:
    """Only where every path has the same folders. A column that the files store is theirs."""
    found, taken = [_decoded(path) for path in paths], set(map(key, stored))
    names = list(found[0]) if all(list(own) == list(found[0]) for own in found) else []
    return [{name: own[name] for name in names if key(name) not in taken} for own in found]


def read(function: str, options: str, files: Mapping[Path, Values]) -> str:
    """A table of these files with these values. DuckDB's own way is quicker, if it agrees."""

    def reader(paths: Iterable[Path], hive: str = "false") -> str:
        return f"{function}({quoting.paths(paths)}, {options}, hive_partitioning = {hive})"

    if not any(files.values()):
        return reader(files)
    as_duckdb_reads = _decoded if DUCKDB >= (2, 0) else _written
    if all(values == as_duckdb_reads(path) for path, values in files.items()):
        return reader(files, "true, hive_types_autocast = false")
    alike: dict[str, list[Path]] = {}
    for path, values in files.items():
        columns = ", ".join(f"{text(v)} AS {quoting.name(name)}" for name, v in values.items())
        alike.setdefault(columns, []).append(path)
    selects = [f"SELECT *, {columns} FROM {reader(paths)}" for columns, paths in alike.items()]
    return united(selects, "UNION ALL BY NAME")


def text(value: str | None) -> str:
    return "CAST(NULL AS VARCHAR)" if value is None else quoting.string(value)


def united(selects: Sequence[str], union: str = "UNION ALL") -> str:
    """In batches, since DuckDB 1 refuses a chain of a thousand."""
    batches = (selects[start : start + 500] for start in range(0, len(selects), 500))
    joined = f" {union} ".join
    return f"({joined(f'SELECT * FROM ({joined(batch)})' for batch in batches)})"


def _written(path: Path) -> dict[str, str]:
    return dict(part.split("=", 1) for part in path.parent.parts if "=" in part)


def _decoded(path: Path) -> Values:
    return {name: None if v == _NULL else unquote(v) for name, v in _written(path).items()}
