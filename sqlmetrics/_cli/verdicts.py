"""The outcome of checks, for people, for programs and for CI servers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, TextIO
from xml.etree import ElementTree

import pandas as pd

from sqlmetrics._api.predictions import Predictions
from sqlmetrics._cli import records
from sqlmetrics._errors import counted
from sqlmetrics._questions import conditions
from sqlmetrics._questions.check import rests_on_few
from sqlmetrics._request.groups import By
from sqlmetrics._safe_text import printable
from sqlmetrics._tabulating import plain_records
from sqlmetrics._writing import replacing


@dataclass(frozen=True)
class Verdict:
    model: str
    check_name: str
    group: dict[str, Any]
    passed: bool
    observed: float | None
    bound: float | None
    n: int
    message: str
    severity: str | None = None  # only if the check states one

    is_thin: bool = False  # most of its rows were skipped

    @property
    def stops(self) -> bool:
        return not self.passed and self.severity != "warn"

    @property
    def where(self) -> str:
        return ", ".join(f"{k} = {'NULL' if v is None else v}" for k, v in self.group.items())

    @property
    def title(self) -> str:
        return printable(self.check_name + (f" [{self.where}]" if self.group else ""))


def of(model: str, p: Predictions, checks: list[Any], by: By) -> Iterator[Verdict]:
    rows = plain_records(p._gated(checks, by, shows_skipped=True))
    for check in conditions.checks(p._table, checks, by):
        own = [row for row in rows if row["check_name"] == check.name]
        # Where no group has enough rows, the one row that says so is of no group.
        has_groups = (
            own[0]["n"] > 0 or len(own) > 1 or any(own[0][g] is not None for g in check.group_names)
        )
        for row in own:
            group = {name: row[name] for name in check.group_names if has_groups}
            figures = {name: row[name] for name in ("passed", "observed", "bound", "n")}
            message = _message(row, check.min_rows, bool(check.group_names) and not has_groups)
            yield Verdict(
                model,
                check.name,
                group,
                **figures,
                message=message,
                severity=check.severity,
                is_thin=rests_on_few(row["n"], row["n_skipped"]),
            )


def _message(row: dict[str, Any], min_rows: int, lacks_groups: bool) -> str:
    observed, bound, rows = row["observed"], row["bound"], counted(row["n"], "row")
    if lacks_groups:
        return f"no group has {counted(max(min_rows, 1), 'usable row')}"
    if row["n"] < max(min_rows, 1):
        return f"{rows} could be used, and it takes {max(min_rows, 1):,}"
    if observed is None or bound is None:
        return f"{'the value' if observed is None else 'the bound'} is undefined ({rows})"
    if rests_on_few(row["n"], row["n_skipped"]):
        rows = f"only {rows}; {row['n_skipped']:,} more were skipped"
    gap = "" if row["passed"] else f", missed by {abs(observed - bound):.3g}"
    return f"{observed:.6g} against {bound:.6g}{gap} ({rows})"


def _write_lines(verdicts: list[Verdict], out: TextIO) -> None:
    for v in verdicts:
        mark = "ok  " if v.passed else "FAIL" if v.stops else "WARN"
        out.write(f"{mark}  {printable(v.model)}: {v.title}: {v.message}\n")
    passed, failed = sum(v.passed for v in verdicts), sum(v.stops for v in verdicts)
    warned = f", {n:,} warned" if (n := len(verdicts) - passed - failed) else ""
    out.write(f"\n{passed:,} passed, {failed:,} failed{warned}\n")


def _records(verdicts: list[Verdict]) -> list[dict[str, Any]]:
    hidden = {"is_thin"} if any(v.severity for v in verdicts) else {"is_thin", "severity"}
    found = (asdict(v) | {"severity": v.severity or "error"} for v in verdicts)
    return [{key: value for key, value in record.items() if key not in hidden} for record in found]


def _write_json(verdicts: list[Verdict], out: TextIO) -> None:
    records.write_json(_records(verdicts), out)


def _write_csv(verdicts: list[Verdict], out: TextIO) -> None:
    records.write_csv(
        pd.DataFrame(_records(verdicts)).assign(group=[v.where for v in verdicts]), out
    )


def _write_junit(verdicts: list[Verdict], out: TextIO) -> None:
    def element(parent: Any, tag: str, **attributes: object) -> Any:
        texts = {k: re.sub("[\ufffe\uffff]", "?", printable(str(v))) for k, v in attributes.items()}
        return ElementTree.SubElement(parent, tag, texts)

    root = ElementTree.Element("testsuites")
    for model in dict.fromkeys(v.model for v in verdicts):
        own = [v for v in verdicts if v.model == model]
        failures = sum(v.stops for v in own)
        suite = element(root, "testsuite", name=model, tests=len(own), failures=failures, errors=0)
        for v in own:
            case = element(suite, "testcase", classname=model, name=v.title)
            if v.stops:
                element(case, "failure", message=v.message).text = v.message
            elif not v.passed or v.is_thin:
                element(case, "system-out").text = ("" if v.passed else "WARN: ") + v.message
    ElementTree.indent(root)
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
    )


WRITERS = {"table": _write_lines, "json": _write_json, "csv": _write_csv, "junit": _write_junit}


def save(verdicts: list[Verdict], form: str, path: str, inputs: list[str]) -> None:
    with (
        replacing(path, *filter(None, inputs)) as scratch,
        scratch.open("w", encoding="utf-8") as out,
    ):
        WRITERS[form](verdicts, out)
