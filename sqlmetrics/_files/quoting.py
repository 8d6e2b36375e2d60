"""Short names for sqlglot's quoting in the DuckDB SQL that reads files."""

import glob
from collections.abc import Iterable
from pathlib import Path

from sqlglot import exp


def string(text: str) -> str:
    return exp.Literal.string(text).sql("duckdb")


def strings(texts: Iterable[str]) -> str:
    return ", ".join(map(string, texts))


def paths(files: Iterable[Path | str]) -> str:
    """DuckDB would take some characters in a file's name for a pattern."""
    return f"[{strings(glob.escape(str(path)) for path in files)}]"


def name(text: str) -> str:
    return exp.to_identifier(text, quoted=True).sql("duckdb")
