"""Asks each of a report's questions twice: for its answer, and for SQL that a reader can copy."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from sqlmetrics import _dialects, _engines
from sqlmetrics._errors import DatabaseError
from sqlmetrics._questions.audit import Reasons
from sqlmetrics._questions.baselines import Baselines
from sqlmetrics._request.base import confidence
from sqlmetrics._request.metrics import Asked, WithVerdict
from sqlmetrics._request.sources import Files, InMemory, NoTable

if TYPE_CHECKING:
    from sqlmetrics._api.predictions import Predictions

_OPEN = 0.918273645546372  # stands for the slider's threshold, and is in no template
_LONGEST = 60_000  # characters of one statement
GROUPS = "Groups"
CI = 0.95


@dataclass
class _Statement:
    own: str
    at_any: str | None  # with _OPEN as the threshold


class _Dummies(Baselines):
    @property
    def caveats(self) -> list[str]:
        return list(self.table.caveats(self))  # nobody asked for the intervals that it lacks


def _affordable(metric: Asked) -> Asked:
    """The interval of average precision would take several times as long as the whole report."""
    return metric.without_interval("") if metric.entry.name == "average_precision" else metric


class Figures:
    def __init__(self, p: Predictions) -> None:
        self.p, self.dialect = p, p._dialect_in_use()
        t = p._table
        self.has_slider = bool(t.score and not t.is_tagged and not t.band)
        self._text, self._statements = p.sql(self.dialect), dict[str, _Statement]()

    def ask(self, title: str, method: str, *, follows: bool = False, **given: Any) -> pd.DataFrame:
        """With `follows`, the figure and its SQL move with the slider."""
        frame: pd.DataFrame = getattr(self.p, method)(**given)
        self._keep_sql(title, method, follows=follows, **given)
        return frame

    def dummies(self, metrics: list[str]) -> pd.DataFrame:
        """Where there is a ranking, the model's intervals come along, so that one sort serves both."""
        p, t = self.p, self.p._table
        asked: Any = metrics if t.is_tagged else WithVerdict(metrics)
        scope = p._scope(None, asked, threshold=None)
        if t.score and not t.is_tagged:
            scope["metrics"], scope["z"] = tuple(map(_affordable, scope["metrics"])), confidence(CI)
        frame = p._answer(_Dummies(**scope))
        self._keep_sql("The model and the dummies", "baselines", follows=True, metrics=metrics)
        return frame

    def intervals(self, metrics: list[str], model: pd.Series[Any]) -> dict[str, list[Any]]:
        """Each metric that has one, with its bounds. `model` is the first row of `dummies`."""
        asked = map(_affordable, self.p._scope(None, metrics)["metrics"])
        names = [metric.name.text for metric in asked if metric.entry.interval]
        found = model if f"{names[0]}_low" in model else self.p.metrics(names, ci=CI).iloc[0]
        self._keep_sql("How sure the figures are", "metrics", metrics=names, ci=CI)
        return {name: [found[name + end] for end in ("", "_low", "_high")] for name in names}

    def _keep_sql(self, title: str, method: str, *, follows: bool = False, **given: Any) -> None:
        write = getattr(self._text, method)
        at_any = write(**given, threshold=_OPEN) if follows and self.has_slider else None
        self._statements[title] = _Statement(write(**given), at_any)

    def audit(self) -> pd.Series[Any]:
        question = Reasons(**self.p._scope(None, threshold=None))
        self._statements["Rows used and left out"] = _Statement(self._text._answer(question), None)
        return self.p._answer(question).iloc[0]

    def spellings(self, threshold: float) -> list[str]:
        """The two ways in which the dialect writes a number."""
        dialect = _dialects.named(self.dialect)
        return [dialect.double(threshold), (dialect.compared_double or dialect.double)(threshold)]

    def statements(self, *, follows: bool, follows_groups: bool) -> list[dict[str, Any]]:
        """`parts` is the text, with the number of a spelling wherever the threshold goes."""
        spellings, found = self.spellings(_OPEN), list[dict[str, Any]]()
        either = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        for title, statement in self._statements.items():
            if len(statement.own) > _LONGEST:
                found.append({"title": title, "text": "-- Too long to include.", "parts": None})
                continue
            moves = follows and statement.at_any and (follows_groups or title != GROUPS)
            pieces = re.split(f"({either})", statement.at_any or "")
            parts = [spellings.index(piece) if i % 2 else piece for i, piece in enumerate(pieces)]
            found.append({"title": title, "text": statement.own, "parts": parts if moves else None})
        return found

    def assumptions(self, model: pd.Series[Any]) -> list[str]:
        """What must hold for the SQL to give the page's numbers."""
        t, dialect, notes = self.p._table, _dialects.named(self.dialect), []
        for source, name in ((t.source, "predictions"), (t.labels, "labels")):
            is_piped = isinstance(source, Files) and source.path == "-"
            if isinstance(source, InMemory | NoTable) or is_piped:
                notes.append(_UNLOADED.format("These rows were in no table", name))
            elif isinstance(source, Files) and not dialect.reads(source):
                notes.append(_UNLOADED.format("SQL cannot read this file", source.stem))
        files = [s for s in (t.source, t.labels) if isinstance(s, Files) and s.format != "parquet"]
        if files and not notes:
            notes.append(_GUESSES + (_AGREES if self._gives_counts_of(model) else _DIFFERS))
        return notes

    def _gives_counts_of(self, model: pd.Series[Any]) -> bool:
        """Whether the first statement, run as a reader would run it, gives the model's figures."""
        try:
            with _engines.opened(*self.p._place, self.p._table.anchor) as engine:
                found = engine.fetch(next(iter(self._statements.values())).own).iloc[0]
        except DatabaseError:
            return False
        ours, theirs = (row[found.index[1:]].astype(float) for row in (model, found))
        return bool(
            (((ours - theirs).abs() <= 1e-9 * ours.abs()) | (ours.isna() & theirs.isna())).all()
        )


_UNLOADED = (
    "{}. Before you run the SQL, load them into a table named {}, with numbers as numbers, times "
    "as timestamps and missing values as NULL."
)
_GUESSES = (
    "The SQL reads the file as DuckDB guesses. It assumes UTF-8, a decimal point, ISO dates, and "
    "an empty cell for each missing value. "
)
_AGREES = "Run on this file, the first statement gave the figures of this page."
_DIFFERS = (
    "This file is written otherwise, so the SQL does not give the figures of this page. Save a "
    "copy that way, and put its path in the SQL."
)
