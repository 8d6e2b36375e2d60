"""Status 1 is a failed check alone, and no failure shows a password."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from sqlmetrics._cli import calls, messages
from sqlmetrics._engines import duckdb_opening

COLUMNS = ["--label=is_fraud", "--score=score"]
FAILING = ["check", "examples/transactions.csv", *COLUMNS, "--at-least=recall=0.99"]
LONG = ["sweep", "examples/transactions.csv", *COLUMNS, "--format=csv"]
OUTPUTS = pytest.mark.parametrize("line", [["--help"], FAILING, LONG], ids=lambda line: line[0])
has_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def process(line, stdout=None, stderr=subprocess.PIPE):
    command, root = [sys.executable, "-m", "sqlmetrics", *line], Path(__file__).parents[2]
    return subprocess.run(command, stdout=stdout, stderr=stderr, text=True, cwd=root)


@pytest.mark.skipif(sys.platform == "win32", reason="has no EPIPE")
@OUTPUTS
def test_a_closed_pipe_gives_141_in_silence(line):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        result = process(line, pipe)
    assert (result.returncode, result.stderr) == (141, "")


@has_full_device
@OUTPUTS
def test_a_full_disk_gives_2_and_one_message(line):
    with Path("/dev/full").open("w") as full:
        result = process(line, full)
    assert result.returncode == 2
    (message,) = result.stderr.splitlines()
    assert "No space left" in message


@has_full_device
def test_an_error_that_cannot_be_told_still_gives_2():
    with Path("/dev/full").open("w") as full:
        assert process(["metrics", "--nonsense"], stderr=full).returncode == 2


def test_no_temporary_folder_gives_2_and_a_remedy(cli, example, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", None)
    for name in ("spill_folder", "_private"):  # an earlier test has made them
        monkeypatch.setattr(duckdb_opening, name, getattr(duckdb_opening, name).__wrapped__)
    monkeypatch.setattr(tempfile, "_candidate_tempdir_list", lambda: [str(tmp_path / "absent")])
    result = cli("check", example, *COLUMNS, "--at-least=recall=0.99")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "TMPDIR" in result.err


@pytest.mark.parametrize("crash", [KeyError("k"), EOFError(), SystemExit(1), MemoryError()])
def test_a_crash_gives_2_and_one_message(cli, example, monkeypatch, crash):
    def fail(*_):
        raise crash

    monkeypatch.setattr(calls, "predictions", fail)
    result = cli("check", example, *COLUMNS, "--at-least=recall=0.1")
    assert result.status == 2
    assert result.err.startswith("Error: ")
    assert "Traceback" not in result.err


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://127.0.0.1/db?password=hunter2",
        "postgresql://me:hunter2@127.0.0.1/db",
        "jdbc:sqlserver://127.0.0.1;user=me;password=hunter2",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_misplaced_password_is_not_echoed(cli, example, url):
    table = ["metrics", example, *COLUMNS]
    flags = ["--format", "--spec", "--dialect", "--threads", "--where", "--metrics"]
    lines = [[url], [*table, url], ["metrics", url, *COLUMNS], *([*table, f, url] for f in flags)]
    if "://" in url:
        lines += [["metrics", url, *COLUMNS, "--sql=duckdb"], [*table, f"--by={url}"]]
    for line in lines:
        result = cli(*line)
        assert result.status == 2, line
        assert "hunter2" not in result.out + result.err, line


def test_a_url_is_at_home_in_db_and_in_a_condition(cli, example):
    url = "postgresql://me:hunter2@127.0.0.1/db"
    for flags in (["--db", url], [f"--db={url}"], ["--where=page = 'https://a/?key=1'"]):
        assert cli("metrics", "t", *COLUMNS, *flags, "--sql=postgres").status == 0


@pytest.mark.parametrize(
    ("python", "flags"),
    [
        (
            "Pass score_of='prediction' and prediction=.",
            "Pass --score-of 'prediction' and --prediction.",
        ),
        ("Use names= or header_row=0.", "Use --names or --header-row 0."),
        ("Use names=['y', 's'].", "Use --names y,s."),
        ("Use names=[...].", "Use --names A,B."),
        (
            "Use missing=['?', 'NA'] or missing=[].",
            "Use --missing '?' --missing NA or --missing ''.",
        ),
        ("Not \"label='a'\" or 'score=1'.", "Not \"label='a'\" or 'score=1'."),
    ],
)
def test_arguments_in_messages_become_flags(python, flags):
    assert messages.in_flags(python) == flags
