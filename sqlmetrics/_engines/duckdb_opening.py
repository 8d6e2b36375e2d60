"""The DuckDB connections that we open ourselves, and where they spill."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
import uuid
from collections import Counter
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from sqlmetrics._engines import turns
from sqlmetrics._engines.duckdb import translated
from sqlmetrics._errors import Error, similar_files

_calls: Counter[str] = Counter()  # on each file; the last to end restores where it spills


def private(cleanup: ExitStack) -> Any:
    """A fresh connection to one in-memory database, since starting one takes 10 ms."""
    return _quiet(cleanup.enter_context(_private(os.getpid()).cursor()))


def _quiet(connection: Any) -> Any:
    """Our own connections track progress for whoever asks, but print none."""
    with suppress(duckdb.InvalidInputException):  # the user has locked the configuration
        connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
    return connection


def open_file(cleanup: ExitStack, path: str) -> Any:
    if not Path(path).is_file():
        raise Error(f"There is no database file {path!r}.{similar_files(Path(path))}")
    # If this process has it open already, DuckDB shares that database, but only in the same mode.
    for read_only in (True, False):
        with translated(None), suppress(duckdb.ConnectionException):
            connection = _quiet(cleanup.enter_context(duckdb.connect(path, read_only=read_only)))
            if read_only:
                _spill_elsewhere(cleanup, connection)
            return connection
    raise Error(f"{path!r} is already open with other options. Pass that connection as con=.")


def _spill_elsewhere(cleanup: ExitStack, connection: Any) -> None:
    """The database's own folder may be read-only. A connection of the user's shares the setting."""

    def spill_to(folder: str) -> None:
        with suppress(duckdb.Error):  # it has spilled already, or is locked
            text = folder.replace("'", "''")
            connection.execute(f"SET temp_directory = '{text}'")

    def leave() -> None:
        with turns.turn("temp_directory"):
            _calls[path] -= 1
            if not _calls[path]:
                spill_to(f"{path}.tmp")

    with turns.turn("temp_directory"):
        ((path, found),) = connection.execute(
            "SELECT path, current_setting('temp_directory') "
            "FROM duckdb_databases() WHERE database_name = current_database()"
        ).fetchall()
        if is_default := found == f"{path}.tmp":
            spill_to(f"{spill_folder()}-{uuid.uuid4().hex}")
        if is_default or _calls[path]:
            _calls[path] += 1
            cleanup.callback(leave)


@cache
def spill_folder() -> str:
    """Where our own connections spill. DuckDB's default is the user's working folder."""
    parent, owner = tempfile.mkdtemp(prefix="sqlmetrics-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(parent, ignore_errors=True)

    return str(Path(parent) / "spill")


@cache
def _private(process_id: int) -> Any:
    """One for each process: DuckDB's threads do not survive a fork."""
    return duckdb.connect(config={"temp_directory": f"{spill_folder()}-{process_id}"})
