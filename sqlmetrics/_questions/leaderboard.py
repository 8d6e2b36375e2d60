"""`leaderboard`: many models, each against the best, on the rows that all have scored."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from sqlmetrics._errors import Error, listing
from sqlmetrics._inputs.rows import add_with_nan
from sqlmetrics._questions import influence, paired
from sqlmetrics._questions.base import (
    DEFAULT_METRICS,
    Answer,
    Asker,
    ThresholdLike,
    require_direction,
)
from sqlmetrics._request import arguments, arrays
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import Metrics
from sqlmetrics._request.references import Column, ReferenceLike, text_argument

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline

Models: TypeAlias = Iterable[ReferenceLike] | Mapping[Any, Any]
_MOST_MODELS = 50  # every pair is tested


class AsksLeaderboard(Asker[Answer]):
    def leaderboard(
        self,
        models: Models,
        metrics: Metrics = None,
        *,
        against: str | None = None,
        on: ReferenceLike | Sequence[ReferenceLike] | None = None,
        by: By = None,
        threshold: ThresholdLike = None,
        ci: float = 0.95,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """Many models, best first, each with a paired test against the best.

        `models` is a list of score columns, or {name: column or Predictions}. This table supplies
        the rows and labels, and competes only if it is listed. `against` names the model to test
        against in place of the best. `p_value` is corrected for the number of tests, by Holm.

        >>> board = p.leaderboard(["score", "score_v2"], "roc_auc")
        >>> board[["model", "value", "difference", "p_value"]].round(4)
              model   value  difference  p_value
        0  score_v2  0.9738      0.0000      NaN
        1     score  0.9459     -0.0279   0.0014
        """
        this, keys, named = self._paired_rows("leaderboard"), paired.pairing_keys(on), names(models)
        if against is not None and (against := str(against)) not in named:
            if isinstance(models, Mapping) or hasattr(models, "columns"):
                raise Error(f"against must be one of {listing(named)}, not {against!r}.")
            named[against] = against
        if len(named) > _MOST_MODELS:
            raise Error(f"A leaderboard takes up to {_MOST_MODELS} models. Rank them in rounds.")
        first = next(iter(named.values()))
        scored = first._table if isinstance(first, Asker) else this.scored_by(first)
        scope = self._scope(by, metrics, DEFAULT_METRICS, beta, zero_division, fitted_to=scored)
        for metric in scope["metrics"]:
            require_direction(metric)
        shared = {"groups": scope["groups"], "metrics": scope["metrics"], "on": keys}
        others = tuple(
            paired.rival(this, model, threshold=threshold, name=name, **shared)
            for name, model in named.items()
        )
        scope["table"] = this.without_predictions
        question = Leaderboard(
            **scope,
            on=keys,
            others=others,
            z=confidence(ci),
            against=None if against is None else list(named).index(against),
        )
        return self._answer(question, **{f"model {name}": m for name, m in named.items()})


def names(models: object) -> dict[str, Any]:
    """Each model under its name."""
    if (columns := arrays.column_names(models)) is not None:  # a DataFrame of scores
        models = {name: models[name] for name in columns}  # type: ignore[index]
    if isinstance(models, Mapping):
        pairs = [(text_argument("A model's name", str(name)), m) for name, m in models.items()]
    else:
        pairs = [(_own_name(model), model) for model in arguments.one_or_many(models)]
    if not pairs or len(dict(pairs)) < len(pairs):
        raise Error("models must list at least one model, and each under a name of its own.")
    return dict(pairs)


def _own_name(model: object) -> str:
    name = getattr(model, "_name", None) if isinstance(model, Asker) else model
    if isinstance(model, Column) or arrays.is_array(model):
        name = getattr(model, "name", None)
    if not isinstance(name, str):
        raise Error("A model that is no column needs a name: models={'my model': ...}.")
    return name


@dataclass(frozen=True, kw_only=True)
class Leaderboard(paired.Paired):
    result_kinds: ClassVar = {"metric": "text", "model": "text"}

    against: int | None

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Since the best is picked from the same rows, any pair might have been the one shown."""
        every = combinations(range(len(self.others)), 2)
        return [pair for pair in every if self.against in (None, *pair)] or [(0, 0)]

    @property
    def needing_probabilities(self) -> list[str]:
        return []  # its own table has no scores

    @property
    def _differ_in_scores_only(self) -> bool:
        is_plain = self.table.missing_score == "skip" and not self.family("probabilities")
        return is_plain and len(self.rescored) == len(self.others)

    def _add_scores(self, sql: Pipeline) -> str:
        """As `add_rows`, but the rows are tallied before they are interpreted."""
        given = {"sides": self.rescored, "first": self.prefixes[0]}
        self.table.add_rows(sql, self)
        sql.add("leaderboard/scores", self, **given)
        scores = {f"other{i}_score": f"{side}_value" for i, side in enumerate(self.rescored, 1)}
        add_with_nan(sql, self, scores)
        is_bounded = any(side.expected_range for side in self.others)
        sql.add("leaderboard/rescored", self, is_bounded=is_bounded, **given)
        if not any(metric.needs_scores for metric in self.metrics):
            sql.add("rows/tallies", self)
        sql.add("leaderboard/sides", self, **given)
        return self.add_truth(sql)

    def _with_predictions(self) -> Leaderboard:
        """For the stages that need to know what kind of predictions the models make."""
        first = self.others[0]
        scores = {name: getattr(first.table, name) for name in ("class_scores", "class_list")}
        return replace(self, table=replace(self.table, **scores), decision=first.decision)

    def build(self, sql: Pipeline) -> None:
        models, metrics = self.prefixes[1:], self.on_cells
        valued = [m.row_column or f"{self.column_of(m)}_row" for m in metrics if m.has_row_values]
        rows = self._add_scores(sql) if self._differ_in_scores_only else self.add_rows(sql)
        influence.add_row_values(sql, self, metrics, models)
        if not (valued or self._differ_in_scores_only):
            sql.add("leaderboard/tallies", self, checks=sql.checks())
        pairs = [(models[a], models[b]) for a, b in self.pairs]
        readings = dict.fromkeys(["decision", *valued])
        sql.add("leaderboard/pairs", self, pairs=pairs, readings=readings)
        judged = self._with_predictions()
        influence.add_spreads(sql, replace(judged, more_keys=("pair",)), metrics, ["this", "other"])
        places = {"this": [a for a, _ in self.pairs], "other": [b for _, b in self.pairs]}
        judged.add_areas(sql, rows, models, places)
        sql.add("paired/tests", self, shows_bounds=True)
        sql.result("questions/leaderboard", self)
