"""`check`: whether metrics meet their conditions. Each is settled by another question, nested."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from sqlmetrics._errors import Error, each_warning_once, warn
from sqlmetrics._inputs.base import Input
from sqlmetrics._questions import conditions
from sqlmetrics._questions.base import Answer, Asker, Question
from sqlmetrics._questions.conditions import OF_DRIFT, Check
from sqlmetrics._request import arguments
from sqlmetrics._request.base import Request
from sqlmetrics._request.groups import By, Group
from sqlmetrics._request.references import Name
from sqlmetrics._request.table import Decision
from sqlmetrics._request.thresholds import Listed

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline

_MOST_SCANS = 10  # beyond so many thresholds, one scan serves them all


class AsksCheck(Asker[Answer]):
    _checks: tuple[Mapping[str, Any], ...] = ()  # from a spec

    def check(
        self,
        checks: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
        *,
        by: By = None,
    ) -> Answer:
        """Whether metrics meet their conditions; by default, those in the model's spec.

        A check has a `metric` and one of `at_least`, `at_most`, `better_than` ("dummies") and
        `no_worse_than` (another model, with a `margin`). It may have `by`, `min_rows`, `ci`,
        `where`, `last_days`, `severity`, a `name` and, for ranked lists, a `query`.
        The metric may also be `n`, `label_coverage`
        or, with a `reference`, `psi` or `js_distance`. An undefined value fails, and so does a
        check without rows.

        >>> p.check({"metric": "roc_auc", "at_least": 0.9}).round(3)
               check_name  passed  observed  bound     n
        0  roc_auc >= 0.9    True     0.946    0.9  5000
        """
        return self._gated(self._checks if checks is None else checks, by)

    def _gated(self, checks: object, by: By, *, shows_skipped: bool = False) -> Answer:
        stated = arguments.one_or_many(checks)
        others = {
            f"{key}_{i}": check.get(key)
            for i, check in enumerate(stated)
            for key in conditions.OTHER_TABLES
            if isinstance(check, Mapping)
        }
        question = Gate.of(self._table, conditions.checks(self._table, stated, by))
        return self._answer(replace(question, shows_skipped=shows_skipped), **others)


@dataclass(frozen=True, kw_only=True)
class Gate(Question):
    result_kinds: ClassVar = {"check_name": "text", "passed": "flag", "severity": "text"}

    checks: tuple[Check, ...]
    failures_only: bool = False
    shows_skipped: bool = False  # with the column n_skipped

    @classmethod
    def of(cls, table: Input, checks: list[Check]) -> Gate:
        if not checks:
            raise Error(
                "There is nothing to check. Give one, as in {'metric': 'f1', 'at_least': 0.8}."
            )
        groups: dict[Name, Group] = {}
        for group in (group for check in checks for group in check.question.groups):
            known = groups.setdefault(group.name, group)
            if known.column != group.column or bool(known.period) != bool(group.period):
                raise Error(f"The group {group.name.text!r} means two things. Rename one.")
        return cls(table=table, groups=tuple(groups.values()), checks=tuple(checks))

    @property
    def sides(self) -> tuple[Request, ...]:
        return tuple(side for check in self.checks for side in check.question.sides)

    @property
    def caveats(self) -> list[str]:
        found = (replace(check.question, z=None).caveats for check in self.checks)
        return list(dict.fromkeys(caveat for own in found for caveat in own))

    def with_tables(self, change: Callable[[Any], Any]) -> Self:
        checks = (replace(c, question=c.question.with_tables(change)) for c in self.checks)
        return replace(self, table=change(self.table), checks=tuple(checks))

    def build(self, sql: Pipeline) -> None:
        keys = dict(zip((group.name.text for group in self.groups), self.keys, strict=True))
        judged = {}
        for batch in self._batches():
            checks = list(batch.values())
            metrics = [metric for check in checks for metric in check.question.metrics]
            names = {metric: f"m{i}" for i, metric in enumerate(dict.fromkeys(metrics))}
            numbered = tuple(replace(metric, name=Name(name)) for metric, name in names.items())
            question, turns = _at_each_threshold(checks[0].question.with_metrics(numbered), checks)
            columns = [check.figure or names[check.question.metrics[0]] for check in checks]
            shared = {"checks": checks, "columns": columns}
            sql.nested(question.build)
            if checks[0].dummies:
                sql.add("check/beside_dummies", question, **shared)
            groups = dict(zip(map(keys.get, checks[0].group_names), question.keys, strict=False))
            stage = sql.add(
                "check/judged", self, places=list(batch), groups=groups, turns=turns, **shared
            )
            judged[stage] = groups
        owners = {key: next(s for s, own in judged.items() if key in own) for key in self.keys}
        sql.result("questions/check", self, judged=judged, owners=owners)

    def answer(self, session: Session) -> pd.DataFrame:
        with each_warning_once():
            for trial in dict.fromkeys(self.trials()):
                trial.vet_alone(session)
            frame = self.finished(session, session.run(replace(self, shows_skipped=True)))
            # Only the whole question can tell no drift from bins that cannot show any.
            at_zero = set(frame["check_name"][frame["observed"] == 0])
            drifts = (c for c in self.checks if c.figure in OF_DRIFT and c.name in at_zero)
            for question in dict.fromkeys(check.question for check in drifts):
                question.vet_alone(session)
        if self.shows_skipped:
            return frame
        skipped = frame.pop("n_skipped")
        for row in frame[frame["passed"] & rests_on_few(frame["n"], skipped)].head(3).index:
            warn(
                f"The check {frame['check_name'][row]!r} passed on only {frame['n'][row]:,} rows: "
                f"{skipped[row]:,} more were skipped. Add a check of label_coverage or n, or "
                "narrow it with last_days."
            )
        return frame

    def _batches(self) -> Iterable[dict[int, Check]]:
        """The checks that one question answers, by their place among all."""
        alike: dict[object, dict[int, Check]] = {}
        shares_scan = len({check.threshold for check in self.checks}) > _MOST_SCANS
        for place, check in enumerate(self.checks):
            q = check.question
            decision = None if shares_scan and check.threshold is not None else q.decision
            kind = (
                place if check.has_rival else (q.table, replace(q, metrics=(), decision=decision))
            )
            alike.setdefault(kind, {})[place] = check
        return alike.values()

    def trials(self) -> Iterator[Question]:
        fixed = (c.question.decision for c in self.checks if c.threshold is not None)
        any_fixed = next(fixed, None)  # which one it is changes no check of the rows
        for check in self.checks:
            q = check.question
            yield from (q if check.threshold is None else replace(q, decision=any_fixed)).trials()


def rests_on_few(n: Any, n_skipped: Any) -> Any:
    """Whether most of a check's rows were skipped."""
    return n_skipped > n


def _at_each_threshold(q: Question, checks: list[Check]) -> tuple[Question, list[int]]:
    """One question for all these checks and, if their thresholds differ, the turn of each."""
    if len({check.question.decision for check in checks}) == 1:
        return q, []
    thresholds: list[Any] = [check.threshold for check in checks]
    turns = {threshold: i for i, threshold in enumerate(sorted(set(thresholds)))}
    in_turn = replace(q, decision=Decision(Listed(tuple(turns))), more_keys=("turn",))
    return in_turn, [turns[threshold] for threshold in thresholds]
