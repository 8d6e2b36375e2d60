"""What `compare` and `leaderboard` share: several models, on the rows that all have scored."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Self

from sqlmetrics._curves.portable import Levels
from sqlmetrics._errors import Error, counted, each_warning_once, warn
from sqlmetrics._inputs import data_checks
from sqlmetrics._inputs.base import Plans
from sqlmetrics._questions import influence
from sqlmetrics._questions.base import Asker, Question
from sqlmetrics._request import arguments
from sqlmetrics._request.base import Request
from sqlmetrics._request.groups import Group
from sqlmetrics._request.metrics import ACCURACY, Asked
from sqlmetrics._request.references import Param, Reference, reference
from sqlmetrics._run.probes import keys_in
from sqlmetrics._sql.narrowing import common_form

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Checks, Result, Session
    from sqlmetrics._sql.pipeline import Pipeline


@dataclass(frozen=True, kw_only=True)
class Side(Question):
    """One model's rows, with the key that pairs them."""

    table: Any
    on: tuple[Reference, ...]
    name: str = ""

    @property
    def columns(self) -> dict[str, Reference | Param]:
        return super().columns | {f"pair_{i}": key for i, key in enumerate(self.on, 1)}

    @property
    def readings(self) -> list[str]:
        """What templates/stages/influence/side.sql keeps of each row."""
        if not self.decision:
            return ["class"]
        means = [f"{self.column_of(metric)}_row" for metric in self.metrics if metric.is_mean]
        return ["class", "decision", *self.table.score_parts, *means]


def pairing_keys(on: object) -> tuple[Reference, ...]:
    return tuple(reference("on", key) for key in ([] if on is None else arguments.one_or_many(on)))


def rival(
    this: Any,
    model: object,
    *,
    groups: tuple[Group, ...],
    metrics: tuple[Asked, ...],
    on: tuple[Reference, ...],
    threshold: object,
    name: str = "",
) -> Side:
    """`model` is a `Predictions`, or what takes the place of this table's scores."""
    table = model._table if isinstance(model, Asker) else this.scored_by(model)
    table.require_label("The other model")
    if (type(table), table.classes) != (type(this), this.classes):
        raise Error("The models have different classes. Give all the same classes= and positive=.")
    for metric in (m for m in metrics if m.needs_scores and not table.score_parts):
        raise Error(f"The other model's {metric.name.text} needs scores. Pass score= for it.")
    decision = table.decision(threshold, groups)
    return Side(
        table=replace(table, cluster=None),
        groups=groups * bool(on),
        decision=decision,
        metrics=metrics,
        on=on,
        name=name,
    )


@dataclass(frozen=True, kw_only=True)
class Paired(Side):
    """Its own table supplies the groups, the weights and the clusters."""

    others: tuple[Side, ...]
    vets_apart: bool = False  # each side in a scan of its own

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.metrics or len({metric.name for metric in self.metrics}) < len(self.metrics):
            raise Error("Comparing models needs at least one metric, and each only once.")
        for metric in self.metrics:
            if loss := metric.entry.skill_of:
                raise Error(f"{metric.name.text} ranks models as {loss} does. Compare that.")
            if metric.bins or metric.needs_amounts or metric.family == "answers":
                raise Error(f"We cannot pair {metric.name.text}. Ask metrics() of each model.")
        for other in (side.table for side in self.others):
            if not self.on and not self.table.has_rows_of(other):
                raise Error("The models are in different rows. Name the key that pairs them: on=.")
            if other.weight and other.weight != self.table.weight:
                raise Error("Paired rows have one weight. Give both models the same weight=.")

    @property
    def prefixes(self) -> list[str]:
        """How the SQL names each side."""
        return [f"m{i}" for i in range(len(self.others) + 1)]

    @property
    def sides(self) -> tuple[Request, ...]:
        shared = ("table", "groups", "decision", "metrics", "on", "z")
        return Side(**{name: getattr(self, name) for name in shared}), *self.others

    @property
    def columns(self) -> dict[str, Reference | Param]:
        """Where all models are in one row, one scan reads them."""
        others = enumerate(() if self.on else self.others, 1)
        theirs = {f"other{i}_{part}": c for i, side in others for part, c in side.columns.items()}
        return super().columns | theirs

    @property
    def caveats(self) -> list[str]:
        decisions = [side.decision for side in self.sides if side.decision]
        by_column = any(decision.threshold is None for decision in decisions)
        if not (self.family("counts") and by_column and any(d.is_default for d in decisions)):
            return super().caveats
        return [
            "The two models are decided differently: one by its prediction column, the other "
            "by the default threshold 0.5. Pass threshold= or other_threshold=.",
            *super().caveats,
        ]

    @property
    def pair_keys(self) -> list[str]:
        return [f"sm_pair_{i}" for i in range(1, len(self.on) + 1)]

    @property
    def on_curves(self) -> list[Asked]:
        """The metrics that have no test, and come from each model's whole curve."""
        return [m for m in self.metrics if m.needs_scores and not m.has_row_values]

    @property
    def on_cells(self) -> list[Asked]:
        return [metric for metric in self.metrics if metric not in self.on_curves]

    @property
    def rescored(self) -> dict[str, Side]:
        """The sides that only bring a score."""
        own = replace(self.table, cluster=None, threshold=None)
        return {
            prefix: side
            for prefix, side in zip(self.prefixes[1:], self.others, strict=True)
            if not self.on
            and side.table.score
            and side.table.score_slot is None
            and replace(side.table, threshold=None) == own.scored_by(side.table.score)
            and side.decision
            and side.decision.fixed is not None
        }

    @property
    def suspects(self) -> dict[str, Side]:
        """The sides for which checks that ride along tell whether they need vetting."""
        return {} if self.vets_apart else self.rescored

    def with_tables(self, change: Callable[[Any], Any]) -> Self:
        others = tuple(side.with_tables(change) for side in self.others)
        return replace(self, table=change(self.table), others=others)

    def add_rows(self, sql: Pipeline) -> str:
        """One row for each item, with what each side says of it, and its `truth`."""
        if self.on:
            self._add_by_key(sql)
        else:
            kept = [*self.keys, "weight", "cluster_key"]
            self.table.add_rows(sql, self)
            for i, (prefix, side) in enumerate(zip(self.prefixes, self.sides, strict=True)):
                if i:
                    side.table.add_rows(sql, side, has_source=True)  # type: ignore[attr-defined]
                following = self.others[i].columns if self.others[i:] else ()
                handed = {part: f"other{i + 1}_{part}" for part in following}
                sql.add("influence/side", side, side=prefix, handed=handed, kept=kept * (not i))
            sql.add("paired/one_row", self, kept=kept)
        return self.add_truth(sql)

    def add_truth(self, sql: Pipeline) -> str:
        return sql.add("influence/agreed", self, sides=self.prefixes)

    def _add_by_key(self, sql: Pipeline) -> None:
        stages, sides = {}, (self, *self.others)
        for side in sides:
            side.table.add_rows(sql, side, keeps_weightless=side is self)
            stage = sql.add("influence/side", side, side="own", handed={}, kept=())
            stages[stage] = side.readings
        blanks = {name: "CAST(NULL AS DOUBLE)" for side in sides for name in side.readings}
        readings = blanks | {"decision": "own_class"}
        forms = {k: common_form(sql.stages[s].kinds[k] for s in stages) for k in self.pair_keys}
        given = {"sides": self.prefixes, "pair_keys": self.pair_keys, "forms": forms}
        sql.add("paired/by_key", self, stages=stages, readings=readings, **given)

    def add_areas(
        self, sql: Pipeline, rows: str, models: list[str], places: dict[str, list[int]]
    ) -> None:
        """`places` says which of the models `this` and `other` are, in the last stage."""
        if self.on_curves:
            spreads = sql.last
            sql.add("influence/both", self, rows=rows, models=models)
            self.table.add_areas(sql, replace(self, more_keys=("model",)), self.on_curves)
            given = {"spreads": spreads, "areas": sql.last, "metrics": self.on_curves}
            sql.add("paired/beside_areas", self, places=places, **given)

    def with_metrics(self, metrics: tuple[Asked, ...]) -> Self:
        others = tuple(side.with_metrics(metrics) for side in self.others)
        return replace(self, metrics=metrics, others=others)

    def trials(self) -> list[Question]:
        groups = self.groups * bool(self.table.cluster)  # whether each has enough clusters
        others = tuple(replace(side, groups=groups * bool(self.on)) for side in self.others)
        metrics = self.vetted_metrics or (self.table.fitted(ACCURACY),)
        return [replace(self, groups=groups, others=others).with_metrics(metrics)]

    def run(self, session: Session) -> Result:
        # On DuckDB, one more scan takes less time than carrying the checks through the sorts.
        sorts = session.dialect.has_plans and any(m.row_column for m in self.metrics)
        return Question.run(replace(self, vets_apart=sorts and session.can_rescan(self)), session)

    def plans(self, session: Session) -> Plans:
        for side in self.sides:
            if side not in self.suspects.values():
                _vet_alone(session, side)
        return [None, Levels()]

    def answer(self, session: Session) -> pd.DataFrame:
        with each_warning_once():
            return super().answer(session)

    def vet(self, session: Session, checks: Checks) -> None:
        def examples() -> str:
            found = self.on and keys_in(session.fetch(self._disputed()))
            return f", among them the key {found}" if found else ""

        for side in self.rescored.values() if "suspects" in checks else ():
            # Scores that are never below 0.5 may be confidences.
            has_low = not checks["all_flagged"] and side.decision.fixed <= 0.5  # type: ignore[union-attr,operator]
            if checks["suspects"] or not has_low:
                _vet_alone(session, side)
        if checks.get("repeated"):
            raise Error(
                f"on={list(self.on)!r} has duplicate keys within one model{examples()}. "
                "Add columns to on=, or keep one row for each key with where=."
            )
        if checks.get("disputed"):
            raise Error(
                f"The two models' labels disagree in {counted(checks['disputed'], 'pair')} of rows"
                f"{examples()}. Both must be judged against the same labels."
            )
        if checks["unpaired"]:
            abstains = any(side.table.abstain for side in self.sides)
            note = " An abstention is no prediction." * abstains
            warn(self.skipped(counted(checks["unpaired"], "row")) + note)
        influence.report_clusters(self, checks)

    def skipped(self, rows: str) -> str:
        return f"{rows} skipped, since not every model has a label and a prediction there."

    def _disputed(self) -> _Disputed:
        return _Disputed(**{field.name: getattr(self, field.name) for field in fields(_Disputed)})


@dataclass(frozen=True, kw_only=True)
class _Disputed(Paired):
    """Some keys that occur twice or whose labels disagree, to explain an error."""

    def build(self, sql: Pipeline) -> None:
        self.add_rows(sql)
        sql.result("probes/disputed", self, shows_groups=False, pair_keys=self.pair_keys)


def _vet_alone(session: Session, side: Any) -> None:
    side.table.vet(session, side, data_checks.alone(session, side))
