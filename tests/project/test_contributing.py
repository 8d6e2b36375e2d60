"""The guide's metric, question and input work in a copy of the package."""

import json
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from tests.support.shared import ROOT

PAGE = (ROOT / "docs" / "contributing.md").read_text("utf-8")
NEW_FILES = [
    "sqlmetrics/_questions/mean_score.py",
    "templates/questions/mean_score.sql",
    "sqlmetrics/_inputs/counted.py",
    "templates/stages/counted/sums.sql",
    "sqlmetrics/_api/counts.py",
]
TRIAL = """
import sqlmetrics as sm
from sqlmetrics._api.counts import Counts

rows = {"y": [1, 1, 0], "s": [0.8, None, 0.1]}
p = sm.Predictions(rows, label="y", score="s", missing_score="lowest")
counts = Counts({"tp": [3, None], "fp": [3, 4], "fn": [1, 9], "tn": [5, 5]})
for frame in p.metrics("g_mean"), p.mean_score(), counts.metrics("recall"), counts.confusion():
    print(frame.to_json(orient="records"))
"""


def test_the_guide_s_additions_give_the_right_numbers(tmp_path):
    for folder in ("sqlmetrics", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    blocks = re.findall(r"   ```(?:py|sql)\n(.*?)   ```", PAGE, re.S)
    for name, code in zip(NEW_FILES, blocks, strict=True):
        assert f"`{name}`" in PAGE
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(code))

    def insert(name, line, before):
        text = (tmp_path / name).read_text()
        (tmp_path / name).write_text(text.replace(before, f"{line}\n{before}", 1))

    formula, entry = re.findall(r"^   `(.*g_mean.*)`$", PAGE, re.M)
    insert("templates/metrics/counts.sql", formula, "  recall - fpr AS")
    insert("sqlmetrics/_request/catalog.py", entry, '    Entry("youden_j"')
    questions = "sqlmetrics/_questions/__init__.py"
    insert(questions, "from .mean_score import AsksMeanScore", "from sqlmetrics._questions.metrics")
    insert(questions, "AsksMeanScore[Answer],", "    AsksPerClass[")

    run = subprocess.run(
        [sys.executable, "-c", TRIAL], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    (metric,), (question,), (counted,), cells = map(json.loads, run.stdout.splitlines())
    assert metric["g_mean"] == pytest.approx(0.5**0.5)
    assert question["mean_score"] == pytest.approx(0.4)
    assert (counted["n"], counted["n_skipped"], counted["recall"]) == (12, 1, 0.75)
    assert [cell["weight"] for cell in cells] == [5, 3, 1, 3]
    assert "were skipped" in run.stderr
