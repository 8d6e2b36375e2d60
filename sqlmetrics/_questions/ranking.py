"""`ranking`: how well the items of each query are ordered."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlmetrics._curves import planning
from sqlmetrics._errors import Error
from sqlmetrics._inputs import data_checks, label_errors
from sqlmetrics._inputs.graded import Graded
from sqlmetrics._questions.base import Answer, Asker, Question
from sqlmetrics._request import arguments
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By, Group, groups
from sqlmetrics._request.metrics import Metrics
from sqlmetrics._request.references import Expr, Param, Reference, mentions
from sqlmetrics._run.probes import SourceProbe, keys_in
from sqlmetrics._sql.narrowing import common_form

if TYPE_CHECKING:
    from sqlmetrics._run.session import Checks, Result, Session
    from sqlmetrics._sql.pipeline import Pipeline

DEFAULT_LIST_METRICS = ("precision_at_10", "recall_at_10", "ndcg_at_10", "map", "mrr")


class AsksRanking(Asker[Answer]):
    def ranking(
        self,
        query: By,
        metrics: Metrics = None,
        *,
        per_query: bool = False,
        by: By = None,
        ci: float | None = None,
    ) -> Answer:
        """Precision, recall and NDCG at k, MAP and MRR of ranked lists, as means over queries.

        `query` is the column that says which list a row is in. The label may be a grade, and
        above 0 is relevant. A query with nothing relevant is counted, and left out of the means.

        >>> p.ranking("country", ["precision_at_10", "ndcg_at_10", "mrr"]).round(3)
           n_queries  n_without_relevant  precision_at_10  ndcg_at_10  mrr
        0          5                   0              0.6       0.628  0.8
        """
        self._table.require_score("ranking")
        self._table.require_answers("ranking")
        table = self._two_classes("ranking").as_kind(Graded)
        lists = groups({"query": query} if isinstance(query, Expr) else query, table)
        if not lists:
            raise Error("ranking needs query, the column that says which list a row is in.")
        scope = self._scope(by, metrics, DEFAULT_LIST_METRICS, fitted_to=table)
        scope["table"] = table
        if per_query := arguments.flag("per_query", per_query):
            if ci is not None:
                raise Error("An interval is over queries. Leave out ci= or per_query=.")
            scope["groups"] += lists
        z = None if ci is None else confidence(ci)
        return self._answer(Ranking(**scope, query=lists, per_query=per_query, z=z))


@dataclass(frozen=True, kw_only=True)
class Ranking(Question):
    table: Graded
    query: tuple[Group, ...]
    per_query: bool  # the query is then among the groups
    has_shortlist: bool = False  # only the top of each list is sorted

    def __post_init__(self) -> None:
        super().__post_init__()
        keys = self.join_keys
        if keys and any(group.period or group.column not in keys for group in self.query):
            raise Error(
                "With labels=, the judgements must say which query they are for. "
                "List its column in on=, beside that of the item."
            )

    @property
    def all_groups(self) -> tuple[Group, ...]:
        return self.groups if self.per_query else (*self.groups, *self.query)

    @property
    def columns(self) -> dict[str, Reference | Param]:
        return super().columns | ({"item": self.table.item} if self.table.item else {})

    @property
    def list_keys(self) -> tuple[str, ...]:
        return tuple(f"group_{i}" for i in range(1, len(self.all_groups) + 1))

    @property
    def query_keys(self) -> tuple[str, ...]:
        return self.list_keys[-len(self.query) :]

    @property
    def join_keys(self) -> list[Reference]:
        """The columns of on=, as the scored rows name them."""
        return [own for own, _ in self.table.on]

    @property
    def judged_groups(self) -> dict[str, Group]:
        """Those that the judgements have too, by their keys: the query, and any other in on=."""
        keys, found = self.join_keys, zip(self.list_keys, self.all_groups, strict=True)
        return {key: group for key, group in found if not group.period and group.column in keys}

    @property
    def caveats(self) -> list[str]:
        judged = [group.column for group in self.judged_groups.values()]
        of_item = [key for key in self.join_keys if key not in judged]
        narrowing = [*self.table.where, *(group.column for group in self.groups)]
        # A single key is the item's. Of several, one may tell the lists apart.
        return super().caveats + [
            f"The judgements are not narrowed by {key!r}, so those of its other values count as "
            f"missed. If it tells the lists apart, add {key!r} to by= or to the query."
            for key in of_item
            if len(of_item) > 1 and any(mentions(given, key) for given in narrowing)
        ]

    @property
    def depth(self) -> int | None:
        """How many items of each list matter."""
        depths = [metric.depth or 0 for metric in self.metrics]
        return max(depths) if depths and all(depths) else None

    @property
    def gain_depths(self) -> list[int]:
        """0 stands for the whole list."""
        return sorted({metric.depth or 0 for metric in self.metrics if metric.has_gains})

    @property
    def counts_unanswered(self) -> bool:
        """A query without a scored row has no group, weight or time, and no condition applies."""
        t = self.table
        is_plain = not (t.where or t.weight or t.cluster or "time" in t.columns)
        return is_plain and self.list_keys == self.query_keys

    def build(self, sql: Pipeline) -> None:
        each = {"keys": self.list_keys}
        self.table.add_rows(sql, self)
        sql.add("ranking/listed", self)
        if self.has_shortlist:
            sql.add("ranking/shortlist", self, **each)
        sql.add("ranking/kept", self, **each)
        sql.add("ranking/ideal", self, **each)
        sql.add("ranking/ties", self, **each)
        sql.add("ranking/lists", self, **each)
        if self.has_shortlist:
            sql.add("beside", self, totals="cuts", **each)
        if self.table.labels:
            self._add_judgements(sql)
        sql.add("ranking/queries", self, "units")
        if not self.per_query:
            sql.add("ranking/means", self)
            self.add_intervals(sql)
        sql.result("questions/ranking", self)

    def _add_judgements(self, sql: Pipeline) -> None:
        lists, theirs, own = sql.last, dict(self.table.on), self.judged_groups
        judged = Question(
            table=self.table.judgements,
            groups=tuple(replace(group, column=theirs[group.column]) for group in own.values()),
        )
        ours = [sql.kinds(self)[key] for key in own]
        kinds = zip(ours, (sql.kinds(judged)[key] for key in judged.keys), strict=True)
        forms = list(map(common_form, kinds))
        self.table.judgements.add_rows(sql, judged)
        sql.add("ranking/ideal", judged)
        sql.add("ranking/judgements", judged, asked=self, forms=forms)
        sql.add("ranking/beside_judgements", self, keys=self.list_keys, lists=lists, forms=forms)

    def add_single_rows(self, sql: Pipeline) -> Question:
        sql.resume("units", self)
        return self

    def run(self, session: Session) -> Result:
        lists = replace(self, groups=self.all_groups)
        shortlists = planning.wants_shortlist(session, lists, self.depth)
        return Question.run(replace(self, has_shortlist=shortlists), session)

    def vet(self, session: Session, checks: Checks) -> None:
        if checks.get("uneven"):
            raise Error(
                f"A query has one weight, but {self.table.weight!r} differs among the rows of "
                f"{checks['uneven']:,} of them. Give all rows of a query the same."
            )
        # Carrying these checks through the sort would take longer than a scan of their own.
        super().vet(session, data_checks.alone(session, self) | checks)
        t, keys = self.table, self.join_keys
        if found := self._repeated(session, [t.item] if t.item else keys):
            raise Error(
                f"An item is listed twice for one query: {found}. Keep one row for each, or tell "
                "the lists apart with by=."
            )
        if t.item and t.item not in keys and (found := self._repeated(session, keys)):
            raise Error(
                f"Several items of a query have the same key in on=, so one judgement would count "
                f"for each of them: {found}. Add {t.item!r} to on=."
            )
        if t.labels and t.positive:  # an item that was never scored may have a third label
            judged = Question(table=t.judgements)
            label_errors.reject(session, judged, data_checks.alone(session, judged))

    def _repeated(self, session: Session, columns: list[Reference]) -> str:
        """Some values of these columns that occur twice in one list."""
        if not columns:
            return ""
        key = dict.fromkeys([*(group.column for group in self.all_groups), *columns])
        read = tuple((f"key_{i}", column) for i, column in enumerate(key))
        table = replace(self.table, labels=None)
        return keys_in(session.fetch(SourceProbe(table=table, template="repeated_keys", read=read)))
