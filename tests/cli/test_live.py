"""A daily gate at the command line."""

import json
from xml.etree import ElementTree

import pytest

SPEC = """version: 1
models:
  training: {{source: {path}, score: score, where: id <= 1000}}
  live:
    source: {path}
    label: is_fraud
    score: score
    time: {{column: scored_at, timezone: Asia/Tokyo}}
    label_delay: 70
    as_of: 2025-03-31
    checks:
      - {{metric: recall, at_least: 0.99, last_days: 7, severity: {severity}}}
      - {{metric: accuracy, at_least: 0.5}}
      - {{metric: psi, at_most: 0.2, last_days: 7, reference: training}}
"""


@pytest.mark.parametrize(("severity", "status"), [("warn", 0), ("error", 1)])
def test_a_warning_is_reported_but_stops_nothing(cli, example, tmp_path, severity, status):
    spec, junit, records = (tmp_path / name for name in ("m.yml", "j.xml", "r.json"))
    spec.write_text(SPEC.format(path=example, severity=severity))
    result = cli("check", spec, "--junit", junit, "--json", records)
    assert result.status == status
    assert result.out.startswith("FAIL" if status else "WARN")
    assert "(only 833 rows; 4,167 more were skipped)" in result.out
    assert [(r["passed"], r["severity"], r["n"]) for r in json.loads(records.read_text())] == [
        (False, severity, 416),
        (True, "error", 833),
        (True, "error", 417),
    ]
    (suite,) = ElementTree.parse(junit).getroot()
    assert suite.get("failures") == str(status)
    assert [[part.tag for part in case] for case in suite] == [
        ["failure" if status else "system-out"],
        ["system-out"],
        [],
    ]


def test_drift_and_estimate_need_no_label(cli, example):
    flags = [example, "--score=score", "--format=json"]
    (moved,) = json.loads(
        cli("drift", *flags, "--reference-where=id <= 1000", "--bins=0.1,0.5").out
    )
    assert (moved["n"], moved["n_reference"]) == (5000, 1000)
    assert json.loads(cli("estimate", *flags).out)[0]["n"] == 5000
    assert cli("check", *flags, "--at-most=psi=0", "--reference-where=id <= 1000").status == 1
    assert "Name the reference" in cli("drift", *flags).err
    assert "--label" in cli("metrics", *flags).err


def test_a_group_named_severity_softens_no_failure(cli, tmp_path):
    (path := tmp_path / "alerts.csv").write_text("y,s,severity\n1,0.9,error\n1,0.1,warn\n")
    columns = ("--label", "y", "--score", "s", "--by", "severity")
    assert cli("check", path, *columns, "--at-least", "recall=0.8").status == 1
