"""`Predictions`, the description of a table that users hold."""

from __future__ import annotations

import inspect
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

from sqlmetrics import _dialects, _engines
from sqlmetrics._api.sql_text import SqlText
from sqlmetrics._errors import Error, suggestion, warn
from sqlmetrics._inputs.describing import table
from sqlmetrics._questions import Questions
from sqlmetrics._questions.base import Question, ThresholdLike
from sqlmetrics._request import arrays
from sqlmetrics._request.groups import By
from sqlmetrics._request.references import Expr, ReferenceLike
from sqlmetrics._request.sources import Files, lineage
from sqlmetrics._show.plots import Plots

if TYPE_CHECKING:
    import pandas as pd

_ROWS: tuple[str, ...] = ("source", "where", "labels", "on", "label", "weight", "con", "dialect")
_ROWS += ("missing_label", "time", "label_delay", "as_of")
_COLUMNS = ("label", "score", "prediction", "weight", "cluster", "time", "item", "tag")


class Predictions(Questions["pd.DataFrame"]):
    """A table of labels and predictions. Making one runs nothing, and it never changes.

    Args:
        source: A table or view name, a file path or glob, a pandas, Polars or Arrow table,
            a DuckDB relation, a Spark DataFrame, a dict of columns, or `sm.query("select ...")`.
            With rows in memory an array or Series may stand for any column, and if all are
            arrays, the source may be left out.
        label: The column with the true class; `drift` and `estimate` need none.
            For tags, {tag: column} or a 2-D array. Any column may be `sm.expr("...")` instead.
        score: The column with the scores; higher means more positive. For many classes,
            {class: column}, or with `classes` a list column or a 2-D array.
        prediction: The column with the predicted class, where the table holds decisions.
        score_of: "prediction" where the score is the probability of whichever class was
            predicted. By default it speaks for the "positive" class.
        positive: The positive label. Needed unless the labels are booleans, 0/1, -1/+1,
            true/false, t/f or yes/no.
        negative: The negative label. By default, the one other label.
        multiclass: Allow any number of classes; with `positive`, that one against the rest.
        classes: All the classes in order, for ordinal metrics and display. Implies `multiclass`.
        item: The column that says what is tagged or ranked.
        tag: The column with the tag, where each row is a pair of an item and a tag.
        multilabel: The label and the prediction are lists of tags.
        abstain: The prediction that means no answer, or two scores (low, high) between which a
            row goes to a person. Metrics are then of the answered rows.
        threshold: The default for every method: a number, a column, or the result of
            `best_threshold`.
        strict: Flag a row when its score is above the threshold, not at or above it.
        score_range: What an evenly spaced grid of thresholds spans.
        missing_score: "skip", "lowest" (never flagged), "highest" (always flagged) or "error".
        weight: The column with each row's weight.
        weight_kind: "sampling", or "frequency" where a row stands for that many.
        cluster: What makes rows depend on each other, such as a customer. Every interval and
            test then allows for it.
        values: The worth of each outcome, as a number or a column: {"tp": "amount", "fp": -5}.
        labels: Another table that holds `label`, where labels arrive later.
        on: The key that joins it: a column, several, or {column here: column there}.
        missing_label: "skip", or "negative" where only positives ever get a label.
        time: The column that says when a row was scored.
        label_delay: The days until a label can be trusted. A younger row counts as unlabelled.
        as_of: The moment from which ages count. By default, now.
        where: A SQL condition on the source's rows, or a list of them that must all hold.
        types: {column: type}, which makes generated SQL short. A type is the engine's own name
            for it, or boolean, integer, number, text, date, timestamp or timestamptz.
        con: A DuckDB or DB-API connection, a database file, a SQLAlchemy engine or URL, a
            SparkSession or a BigQuery client. By default, a private in-memory DuckDB.
        dialect: The SQL dialect, where it cannot be told from `con`.

    >>> sm.Predictions(label=[1, 0, 1], score=[0.9, 0.4, 0.3]).metrics("recall")
       n  n_skipped  tp  fp  fn  tn  recall
    0  3          0   1   0   1   1     0.5
    """

    __module__ = "sqlmetrics"
    _given: dict[str, Any]
    _name: str | None = None  # in a spec

    def __init__(
        self,
        source: object = None,
        *,
        label: ReferenceLike | Mapping[Any, ReferenceLike] | None = None,
        score: ReferenceLike | Mapping[Any, ReferenceLike] | None = None,
        prediction: ReferenceLike | Mapping[Any, ReferenceLike] | None = None,
        score_of: str | None = None,
        positive: object = None,
        negative: object = None,
        multiclass: bool = False,
        classes: Iterable[Any] | None = None,
        item: ReferenceLike | None = None,
        tag: ReferenceLike | None = None,
        multilabel: bool = False,
        abstain: object = None,
        threshold: ThresholdLike = None,
        strict: bool = False,
        score_range: tuple[float, float] = (0, 1),
        missing_score: str = "skip",
        weight: ReferenceLike | None = None,
        weight_kind: str = "sampling",
        cluster: ReferenceLike | None = None,
        values: Mapping[str, float | ReferenceLike] | None = None,
        labels: object = None,
        on: ReferenceLike | Sequence[ReferenceLike] | Mapping[Any, ReferenceLike] | None = None,
        missing_label: str = "skip",
        time: ReferenceLike | None = None,
        label_delay: float | None = None,
        as_of: date | str | None = None,
        where: str | Expr | Sequence[str | Expr] | None = None,
        types: Mapping[str, str] | None = None,
        con: object = None,
        dialect: str | None = None,
    ) -> None:
        passed = locals()
        given: dict[str, Any] = {name: _snapshot(passed[name]) for name in PARAMETERS}
        if isinstance(source, dict):  # once, so that copies have the same rows
            given["source"] = arrays.frame(source)
        for name in _COLUMNS:
            if isinstance(given[name], list | tuple) and _are_values(given[name], source):
                given[name] = arrays.from_list(given[name], of_lists=bool(multilabel))
        if dialect is not None:
            _dialects.named(dialect)
        self.__dict__.update(_given=given, _table=table(given))

    def replace(self, **changes: Any) -> Predictions:
        """A copy with some arguments changed.

        >>> p.replace(threshold=0.1, where="country = 'DE'").metrics("recall").round(3)
              n  n_skipped  tp  fp  fn    tn  recall
        0  1590          0  18  53  18  1501     0.5
        """
        for name in changes.keys() - PARAMETERS.keys():
            raise Error(f"Predictions has no argument {name!r}.{suggestion(name, PARAMETERS)}")
        checks = (self._with_others_moved(check, changes) for check in self._checks)
        return Predictions(**(self._given | changes))._as_model(self._name, checks)

    def typed(self) -> Predictions:
        """A copy whose `types` are those in the database. It reads no rows of a table.

        >>> len(p.typed().sql().metrics()) < len(p.sql().metrics())
        True
        """
        from sqlmetrics._api.answering import column_types

        return self.replace(types=column_types(self._table, self._place))

    def _with_others_moved(
        self, check: Mapping[str, Any], changes: dict[str, Any]
    ) -> Mapping[str, Any]:
        """A rival that read the same rows goes on doing so. A reference stays on our connection."""
        moved = dict(check)
        for key, names in (("no_worse_than", _ROWS), ("reference", ("con", "dialect"))):
            if isinstance(other := check.get(key), Predictions):
                shared = [name for name in names if _is_same(other._given[name], self._given[name])]
                shared += ["types"] if {"source", "labels", "con"} <= {*shared} else []
                moved[key] = other.replace(**{n: changes[n] for n in shared if n in changes})
        return moved

    def _as_model(self, name: str | None, checks: Iterable[Mapping[str, Any]]) -> Predictions:
        self.__dict__.update(_name=name, _checks=tuple(checks))
        return self

    def sql(self, dialect: str | None = None, *, ordered: bool = True) -> SqlText:
        """The same methods, each returning SQL for `dialect` instead of running it.

        With `ordered=False` the text has no ORDER BY, so that it fits a view or a subquery.

        >>> text = p.replace(source="ml.scored").sql("postgres").metrics(by="country")
        """
        name = dialect or self._given["dialect"] or "duckdb"
        return SqlText(self._table, name, ordered, self._checks, self._given["con"])

    @property
    def plot(self) -> Plots:
        """Altair charts: confusion, roc, pr, thresholds, scores, calibration, gains, trend, drift.

        >>> chart = p.plot.pr(by="channel")
        """
        return Plots(self)

    def report(self, path: str | os.PathLike[str], by: By = None) -> None:
        """Write one self-contained HTML file, with a verdict, a threshold slider and the SQL.

        >>> p.report("report.html", by="country")
        """
        from sqlmetrics._show import report

        report.write(self, path, by)

    def _dialect_in_use(self) -> str:
        with _engines.opened(*self._place, self._table.anchor) as engine:
            return engine.dialect

    def _answer(self, question: Question, **others: object) -> pd.DataFrame:
        from sqlmetrics._api.answering import answer

        places = {name: p._place for name, p in others.items() if isinstance(p, Predictions)}
        return answer(question, self._place, places)

    @property
    def _place(self) -> tuple[object, str | None]:
        return self._given["con"], self._given["dialect"]

    @property
    def _files(self) -> list[str]:
        """What a call reads, and so must not write."""
        sources = (self._table.source, self._table.labels)
        paths = [source.path for source in sources if isinstance(source, Files)]
        with suppress(TypeError, Error):  # a connection, or a variable that is not set
            paths.append(os.fspath(self._given["con"]))
        return paths

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A Predictions never changes. Use p.replace({name}=...) for a copy.")

    def __repr__(self) -> str:
        shown = [repr(self._table.source)]
        for name, parameter in PARAMETERS.items():
            value = self._given[name]
            if name == "con" and value is not None:
                shown.append(f"con=<{type(value).__name__}>")
            elif name == "labels" and value is not None:
                shown.append(f"labels={self._table.labels!r}")
            elif name == "threshold" and hasattr(value, "columns"):
                shown.append("threshold=<one for each group>")
            elif name != "source" and arrays.is_array(value):
                shown.append(f"{name}=<array of {len(value):,}>")
            elif name != "source" and repr(value) != repr(parameter.default):
                shown.append(f"{name}={value!r}")
        return f"Predictions({', '.join(shown)})"


def _is_same(a: object, b: object) -> bool:
    is_table = any(hasattr(one, "columns") or arrays.is_array(one) for one in (a, b))
    return a is b or (not is_table and a == b)


def _are_values(items: Sequence[object], source: object) -> bool:
    """A list of names, for a table that has columns, is a slip."""
    return source is None or not all(isinstance(item, str) for item in items)


def _snapshot(value: Any) -> object:
    """So that `replace` sees an argument as it was, whatever the caller does with it later."""
    if isinstance(value, dict | list):
        return value.copy()
    if ("pyarrow", "RecordBatchReader") in lineage(value):
        if not len(table := value.read_all()):
            warn(
                "The RecordBatchReader gave no rows. It can be read only once, so keep "
                "reader.read_all() and pass that."
            )
        return table
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "cursor") else value


PARAMETERS = dict(inspect.signature(Predictions).parameters)
