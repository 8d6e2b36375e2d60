"""Files of one source whose columns differ. DuckDB merges those without a word."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlmetrics._engines.base import Engine
from sqlmetrics._errors import warn
from sqlmetrics._files import quoting
from sqlmetrics._files.layout import key


@dataclass(frozen=True)
class Schema:
    example: str  # one file that has it
    types: dict[str, str]


def described(engine: Engine, rows: str) -> dict[str, str]:
    return dict(engine.rows(f"SELECT column_name, column_type FROM (DESCRIBE FROM {rows})"))


def of_parquet(engine: Engine, paths: Sequence[Path]) -> list[Schema]:
    marked = (
        "SELECT file_name, SUM(hash(name, type, converted_type, logical_type, precision, scale)) "
        f"AS mark FROM parquet_schema({quoting.paths(paths)}) GROUP BY 1"
    )
    found = []
    for (path,) in engine.rows(f"SELECT MIN(file_name) FROM ({marked}) GROUP BY mark ORDER BY 1"):
        rows = f"read_parquet({quoting.paths([path])}, hive_partitioning = false)"
        found.append(Schema(path, {key(n): kind for n, kind in described(engine, rows).items()}))
    return found


def of_json(engine: Engine, path: Path, of_all: Collection[str]) -> Schema:
    """Keys keep their case, since a row is read only by one spelling."""
    for sample in (100, -1):  # the first rows mostly have every key
        options = f"sample_size = {sample}, hive_partitioning = false"
        names = described(engine, f"read_json_auto({quoting.paths([path])}, {options})")
        if names.keys() >= set(of_all):
            break
    return Schema(str(path), {name: "VARCHAR" for name in names if name in of_all})


def in_all(schemas: Sequence[Schema]) -> list[str]:
    return [
        name
        for first in schemas[:1]
        for name in first.types
        if all(name in s.types for s in schemas)
    ]


def report(schemas: Sequence[Schema], used: Iterable[str]) -> None:
    keys = set(map(key, used))
    for name in dict.fromkeys(n for schema in schemas for n in schema.types if key(n) in keys):
        if lacking := next((schema for schema in schemas if name not in schema.types), None):
            warn(
                f"{lacking.example!r} has no column {name!r}, so it is NULL in all its rows. "
                "Narrow the pattern to the files that have it, or fill it in with COALESCE in an "
                "expression."
            )
        elif _lose_when_merged(kinds := {schema.types[name]: schema for schema in schemas}):
            found = " and ".join(f"{kind} in {s.example!r}" for kind, s in kinds.items())
            warn(
                f"The column {name!r} is {found}. Merging these types can round or shift its "
                "values. Write it with one type, or read the files apart."
            )


def _lose_when_merged(kinds: Iterable[str]) -> bool:
    kinds = set(kinds)
    if "DATE" in kinds:
        return any(kind.startswith("TIMESTAMP") for kind in kinds)
    if "FLOAT" in kinds and "DOUBLE" not in kinds:
        return any(kind.endswith(("INTEGER", "BIGINT")) or "DECIMAL" in kind for kind in kinds)
    # A merged decimal has 38 digits at most, and gives up those after the point first.
    decimals = re.findall(r"DECIMAL\((\d+),(\d+)\)", " ".join(kinds)) if len(kinds) > 1 else []
    digits = [(int(total) - int(after), int(after)) for total, after in decimals]
    return sum(map(max, zip(*digits, strict=True))) > 38
