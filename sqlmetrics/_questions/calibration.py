"""`calibration`: the mean score beside the share of positives, in bins."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from sqlmetrics._errors import Error
from sqlmetrics._inputs.base import Plans
from sqlmetrics._questions import referring
from sqlmetrics._questions.base import Answer, Asker, Question
from sqlmetrics._questions.quantiles import Quantiles
from sqlmetrics._request import arguments
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By

if TYPE_CHECKING:
    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline

CALIBRATION_STRATEGIES = ("uniform", "quantile")


class AsksCalibration(Asker[Answer]):
    def calibration(
        self,
        bins: int | Iterable[float] = 10,
        *,
        strategy: str = "uniform",
        by: By = None,
        ci: float | None = None,
    ) -> Answer:
        """The mean score beside the share of positives, in each bin of scores.

        `bins` is their number, or a list of inner edges. `strategy` is "uniform" for bins of equal
        width, or "quantile" for bins of equal weight. `ci=0.95` adds an interval to each share.

        >>> bins = p.calibration([0.01, 0.1], ci=0.95)
        >>> bins[["bin_high", "positive_rate", "positive_rate_low", "positive_rate_high"]].round(3)
           bin_high  positive_rate  positive_rate_low  positive_rate_high
        0      0.01          0.002              0.001               0.004
        1      0.10          0.037              0.026               0.051
        2      1.00          0.300              0.244               0.362
        """
        self._table.require_score("calibration")
        strategy = arguments.choice("strategy", strategy, CALIBRATION_STRATEGIES)
        edges = None
        if isinstance(bins, Iterable) and not isinstance(bins, str):
            edges = _inner_edges(bins, strategy)
            bins = len(edges) + 1
        return self._answer(
            Calibration(
                **self._scope(by, () if ci is None else "prevalence"),
                bins=arguments.whole_number("bins", bins, at_least=1, at_most=1_000_000),
                strategy=strategy,
                edges=edges,
                z=None if ci is None else confidence(ci),
            )
        )


def _inner_edges(given: Iterable[float], strategy: str) -> tuple[float, ...]:
    edges = referring.edges(given)
    if strategy != "uniform":
        raise Error("Give either the edges of the bins or strategy='quantile', not both.")
    if not all(0 <= edge <= 1 for edge in edges):
        raise Error(f"The edges in bins must lie between 0 and 1, not {list(edges)}.")
    return tuple(edge for edge in edges if 0 < edge < 1)


@dataclass(frozen=True, kw_only=True)
class Calibration(Quantiles):
    ties_missing_scores = True

    strategy: str
    edges: tuple[float, ...] | None = None

    @property
    def needing_probabilities(self) -> list[str]:
        return ["calibration"]

    def plans(self, session: Session) -> Plans:
        return [None] if self.strategy == "uniform" else super().plans(session)

    def build(self, sql: Pipeline) -> None:
        self.share_source(sql)
        if self.strategy == "uniform":
            self.table.add_rows(sql, self, "decisions", partial(self._add_bands, sql))
            sql.add("grids/placed", self, lowest=-1)
            self.table.sum_rows(sql, self, "bins", "band")
            sql.add(f"calibration/{'even' if self.edges is None else 'given'}_edges", self)
        else:
            self.add_bins(sql)
            sql.add("calibration/quantile_edges", self)
        if self.z:
            sql.add("calibration/rates", self)
            replace(self, more_keys=("bin",)).add_intervals(sql)
        sql.result("questions/calibration", self)

    def add_single_rows(self, sql: Pipeline) -> Question:
        bins, rows = sql.last, replace(self, more_keys=())
        is_even = self.strategy == "uniform"
        self.table.add_rows(sql, rows, None, partial(self._add_bands, sql) if is_even else None)
        sql.add("calibration/in_bins", rows, bins=None if is_even else bins)
        return self

    def _add_bands(self, sql: Pipeline) -> None:
        if self.edges is None:
            sql.add("calibration/even_bins", self)
        else:
            sql.add("reference/binned", self, edges=None, bins=self.edges, size=self.bins)
