"""The first stages of every statement, and what all tables of raw rows share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from sqlmetrics._errors import Error
from sqlmetrics._inputs import data_checks, lookups
from sqlmetrics._inputs.base import Input
from sqlmetrics._request.metrics import Asked
from sqlmetrics._request.references import Param
from sqlmetrics._request.table import EACH_TAG
from sqlmetrics._request.thresholds import Listed

if TYPE_CHECKING:
    from sqlmetrics._request.base import Request
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline

_WITHOUT_NAN = ("boolean", "integer", "text", "symbol")


class RawRows(Input):
    """A row for each prediction."""

    used: ClassVar[str]  # the condition, after `add_rows`, under which a row counts
    checks: ClassVar[str]  # the fragment with the checks of its labels

    @property
    def fills_labels(self) -> bool:
        """Whether a row without a label counts as negative."""
        return self.missing_label == "negative"

    @abstractmethod
    def add_rows(self, sql: Pipeline, q: Request, **options: Any) -> None:
        """Each row's groups, weight, class and decision. For the options, see `add_weighed`."""

    @abstractmethod
    def add_sums(self, sql: Pipeline, q: Request) -> None:
        """The rows' measures, checks included, for each of the keys."""

    @abstractmethod
    def scored_by(self, given: object) -> Self:
        """The same rows with another model's predictions."""

    @abstractmethod
    def add_areas(self, sql: Pipeline, q: Request, metrics: Sequence[Asked]) -> None:
        """From the last stage's rows, which all count, to these metrics of the ranking."""

    @abstractmethod
    def add_classes(self, sql: Pipeline, q: Request, *, as_text: bool = False) -> None:
        """One row for each group and class, with its four counts against the rest."""

    @abstractmethod
    def add_against_rest(self, sql: Pipeline, q: Request) -> None:
        """After that, the rows that count, as rows of two classes for each `class_key`."""

    def add_units(self, sql: Pipeline, q: Request) -> None:
        """After `add_totals`, the rows or items whose influences make an interval."""
        self.add_rows(sql, q)

    @abstractmethod
    def add_dummies(self, sql: Pipeline, q: Any) -> None:
        """From the totals to one row for each group and strategy `i`, the model's first."""

    def vet(self, session: Session, q: Request, checks: Checks) -> None:
        data_checks.vet(session, q, checks)

    def report_skipped(self, q: Request, checks: Checks, rows_of: str = "") -> None:
        data_checks.report_skipped(q, checks, rows_of)


def add_source(sql: Pipeline, q: Request, sampled_percent: float | None = None) -> None:
    """Each column that is read, as sm_<part>, with the label from another table if it is there."""
    if not sampled_percent and sql.reuses_source(q):
        return
    own, *theirs = q.reads
    predictions = sql.add_source(q, *own, sampled_percent=sampled_percent, recent=q.recent)
    for table, columns in theirs:
        sql.add_source(q, table, columns, "labels")
        keys = tuple(f"sm_pair_key_{i}" for i in range(len(q.table.on)))
        parts = [part for part in columns if not part.startswith("pair_key")]
        sql.add("rows/label_copies", q, keys=keys)
        sql.add("rows/single_labels", q)
        sql.add("rows/labelled", q, keys=keys, parts=parts, own=predictions)
    if not sampled_percent:
        sql.keep_source(q)


def add_groups(sql: Pipeline, q: Request, stored_zone: str | None = None) -> None:
    """Each number as <part>_value, and the groups."""
    sql.add("rows/read", q)
    _add_unpacked(sql, q)
    read = (part for part in q.number_parts if not isinstance(q.columns[part], Param))
    numbers = (part for part in (*read, *q.table.score_parts) if not part.startswith("stored"))
    add_with_nan(sql, q, {part: f"{part}_value" for part in numbers})
    if q.table.abstain and not q.table.band:
        sql.add("rows/abstained", q)
    if "time" in q.table.columns:
        sql.add("rows/aged", q)
    if q.table.waits_for_labels:
        sql.add("rows/trusted", q)
    if any(group.is_zoned for group in q.all_groups):
        sql.add("rows/zoned", q, stored_zone=stored_zone)
    if any(group.period for group in q.all_groups):
        sql.add("rows/periods", q, recent=q.recent)


def add_with_nan(sql: Pipeline, q: Request, columns: dict[str, str]) -> None:
    """Where the source may be Parquet, as any view may. `columns` are doubles, by their parts."""
    sources = (table.source for table, _ in q.reads)
    if "WITH_NAN" in sql.dialect.functions and any(map(sql.target.may_hide_nan, sources)):
        floats = [c for part, c in columns.items() if sql.kinds(q).get(part) not in _WITHOUT_NAN]
        if floats:
            sql.add("rows/with_nan", q, columns=floats)


def _add_unpacked(sql: Pipeline, q: Request) -> None:
    """Scores from a list, and a row for each pair of an item and a tag."""
    t, kinds = q.table, sql.kinds(q)
    has_list = t.class_list or (t.score_slot is not None and kinds.get("score") == "nested")
    if (has_list or t.multilabel) and not sql.dialect.has_lists:
        raise Error(
            f"Lists cannot be read in {sql.dialect.name}. "
            + (
                "Give a column for each class: score={class: column}."
                if has_list
                else "The long form works there: a row for each item and tag, with item= and tag=."
            )
        )
    if has_list:
        sql.add("rows/unlisted", q)
    if t.tag:
        sql.add("tags/long", q)
    elif t.tags:
        sql.add("tags/wide", q, mixed=t.mixed_parts(kinds), each_tag=EACH_TAG)
    elif t.multilabel:
        sql.stages[sql.add("tags/listed", q)].kinds["class_key"] = None  # of the user's
        sql.add("tags/in_lists", q)


def add_weighed(
    sql: Pipeline,
    q: Request,
    *,
    sampled_percent: float | None = None,
    has_source: bool = False,  # the last stage already has the columns that `add_source` gives
    keeps_weightless: bool = False,
) -> None:
    if not has_source:
        add_source(sql, q, sampled_percent)
    add_groups(sql, q)
    if q.decision and isinstance(q.decision.threshold, Listed):
        sql.add("rows/each_threshold", q)
    if given := q.decision and q.decision.by_group:
        sql.add("rows/threshold_keys", q)
        by_key = given.by_key([sql.kinds(q)[part] for part in q.tuned_keys])
        lookup = lookups.add(sql, q, given.forms, by_key)
        sql.add("rows/group_thresholds", q, by_key=by_key, lookup=lookup)
    sql.add("rows/weighed", q, keeps_weightless=keeps_weightless)


def add_labels(sql: Pipeline, q: Request, template: str, **context: object) -> None:
    sql.add("rows/label_keys", q)
    if sql.reading(q).numeric:
        add_with_nan(sql, q, {part: f"{part}_key" for part in q.table.class_parts})
    if sql.reading(q).parses:
        sql.fence(may_limit=sql.target.checked)  # in a view, a LIMIT would keep filters out
    sql.add(template, q, "meanings", **context)
