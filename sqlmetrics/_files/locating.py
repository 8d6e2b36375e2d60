"""Which files a path means, and what is in them."""

from __future__ import annotations

import atexit
import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from glob import glob
from pathlib import Path
from typing import IO, cast

from sqlmetrics._errors import Error, listing, similar_files, warn
from sqlmetrics._request.sources import Files

_VERSIONED = {"_delta_log": "Delta", ".hoodie": "Hudi"}


def located(files: Files) -> list[Path]:
    if files.path == "-":
        return [_standard_input(sys.stdin)]
    path = Path(files.path).expanduser()
    if path.is_dir():
        found = _inside(path)
    elif path.exists():
        return [path if path.is_file() else _spooled(path.open("rb"))]
    else:
        matches = map(Path, glob(str(path), recursive=True))  # noqa: PTH207
        of_spark = {"_SUCCESS", "_temporary"} - set(path.parts)
        found = [p for p in matches if p.is_file() and of_spark.isdisjoint(p.parts)]
    if not found:
        raise Error(f"No file matches {files!r}.{similar_files(path)}")
    _report_versioned({folder for file in found for folder in file.absolute().parents})
    return sorted(found)


def _inside(folder: Path) -> list[Path]:
    shown = [p for p in folder.rglob("*") if not any(map(_is_marker, p.relative_to(folder).parts))]
    found = {p for p in shown if p.is_file() and Files(p.name).format}
    others = sorted(p for p in shown if p not in found and _may_hold_rows(p, folder))
    pattern = f"a pattern, such as {str(folder / '**' / '*')!r}"
    if not found:
        raise Error(
            f"The folder {str(folder)!r} has no file that ends in .parquet, .csv, .json or the "
            f"like. Name its files with {pattern}."
        )
    if others:
        warn(
            f"Left out of {str(folder)!r}, as of no known ending or a link to another folder: "
            f"{listing(str(p.relative_to(folder)) for p in others)}. Say which files are meant "
            f"with {pattern}."
        )
    return list(found)


def _is_marker(name: str) -> bool:
    """Spark and others leave such as _SUCCESS and _temporary beside the data."""
    return name[0] == "." or (name[0] == "_" and "=" not in name)


def _may_hold_rows(path: Path, folder: Path) -> bool:
    if path.is_dir():
        return not path.resolve().is_relative_to(folder.resolve())
    # Hive numbers its files, and gives them no ending.
    is_numbered = not path.suffix and any(map(str.isdigit, path.name))
    return is_numbered or any(Files(ending).format or ending == ".parq" for ending in path.suffixes)


def _report_versioned(folders: set[Path]) -> None:
    for folder in sorted(folders):
        for log, kind in _VERSIONED.items():
            if (folder / log).is_dir():
                warn(
                    f"{str(folder)!r} is a {kind} table, so its files may hold rows that were "
                    "since deleted or rewritten, and those are counted too. Pass the table from a "
                    "library that reads its log, such as polars.scan_delta(path) for Delta."
                )


@cache
def _standard_input(stream: IO[str]) -> Path:
    """A pipe can be read only once, and a call may run several statements."""
    return _spooled(cast("IO[bytes]", getattr(stream, "buffer", stream)))


def _spooled(stream: IO[bytes]) -> Path:
    folder = tempfile.mkdtemp(prefix="sqlmetrics-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with (path := Path(folder) / "standard input").open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return path


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
            yield cast("IO[bytes]", file)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Error(f"{path.name!r} is a cut-off or damaged gzip file. Copy it again.") from None
    except OSError as error:
        raise Error(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def format_of(path: Path, files: Files) -> str:
    """The first bytes say more than the name."""
    with opened(path) as file:
        start = file.read(4096)
    if not start.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        raise Error(f"{path.name!r} is empty. It needs a header and at least one row.")
    if files.stated_format:
        return files.stated_format
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "xlsx"
    named = Files(path.name).format
    if named == "parquet":
        raise Error(f"{path.name!r} is not a Parquet file. If it is text, pass file_format='csv'.")
    looks_like_json = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[{", b"[\n", b"[\r"))
    return "json" if named == "json" or (looks_like_json and not named) else "csv"
