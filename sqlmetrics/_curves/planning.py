"""Chooses the curves that a call tries, in order. None is the one of generated SQL."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlmetrics._curves.base import Curve
from sqlmetrics._curves.blocks import Opened
from sqlmetrics._curves.duckdb import Bitmap, Gaps, Ranks, SortedRows
from sqlmetrics._curves.portable import Apart, Levels
from sqlmetrics._run.probes import Probe, count

if TYPE_CHECKING:
    from sqlmetrics._run.session import Session

FEW_ROWS = 100_000  # below this any curve is quick
_SAMPLE = 40_000
_MOST_WORDS = 260_000  # beyond this the bitmap outgrows the processor's cache
_FEW_POSITIVES = 0.2  # above this share, merging the gaps between them gains nothing
_ONE_READ: list[Curve | None] = [None, Levels()]  # on a cluster, the first may read twice


@dataclass(frozen=True)
class _Sample:
    rows: int  # of the whole table
    percent: float
    size: int
    positives: int
    levels: int
    lowest: float
    quantiles: Sequence[float] | None  # of the positives' scores
    highest: float

    @property
    def has_few_levels(self) -> bool:
        """Among d equally common levels, a sample has about size^2 / 2d repeats."""
        repeats = self.size - self.levels
        return repeats > self.size**2 / (2 * self.rows / 12) or self.levels < self.size / 2


def for_areas(session: Session, q: Any) -> list[Curve | None]:
    """For metrics of the ranking: the fastest curves that supply what all of them need."""
    curves: list[Curve | None]
    if Opened().serves(q) and session.can_rescan(q):
        return for_openings(session, q)
    if not session.dialect.has_plans:
        curves = [Apart()] if session.can_rescan(q) else []
    elif not session.can_rescan(q):
        curves = [Ranks(rescans=False), Apart(rescans=False)]
    elif not (sample := _sample(session, q)):
        curves = []
    elif sample.has_few_levels:
        curves = [Levels(tallies=True)]
    else:
        are_few = sample.positives < _FEW_POSITIVES * sample.size
        curves = [_bitmap(sample), Ranks(), Gaps() if are_few else None, Apart()]
    return [*(curve for curve in curves if curve and curve.serves(q)), *_ONE_READ]


def for_openings(session: Session, q: Any, per_unit: int = 0) -> list[Curve | None]:
    """For a question that can say which blocks of scores matter to it."""
    if not session.can_rescan(q):
        return _ONE_READ
    rows = count(session, q, "rows") if session.dialect.has_plans else FEW_ROWS
    if rows < FEW_ROWS:
        return _ONE_READ
    return [Opened(per_unit) if per_unit else opened(q, rows), *_ONE_READ]


def opened(q: Any, rows: int = 0) -> Opened:
    """Around a flat optimum many blocks stay in doubt, so they are the finer the more rows."""
    doublings = int(1.4 * math.log2(max(rows / 1e7, 1)))
    return Opened(16 if q.keys else 512 * 2 ** min(doublings, 5))


def for_every_score(session: Session, q: Any) -> list[Curve | None]:
    """For a question that needs each distinct score's measures."""
    sample = session.dialect.has_plans and session.can_rescan(q) and _sample(session, q)
    return [Levels(tallies=True)] if sample and sample.has_few_levels else _ONE_READ


def for_whole_sweep(session: Session, q: Any) -> Curve | None:
    """For the four counts at each distinct score on DuckDB, where the rows are vetted apart."""
    if (curves := for_every_score(session, q)) != _ONE_READ or q.table.amounts:
        return curves[0]
    scale = _whole_weights(session, q) if q.table.weight else 1.0
    return SortedRows(session.can_rescan(q), scale) if scale else None


def wants_shortlist(session: Session, q: Any, depth: int | None) -> bool:
    """Whether its groups are lists so long that it pays to find their tops before sorting."""
    if not (depth and session.dialect.has_plans and session.can_rescan(q)):
        return False
    from sqlmetrics._engines.duckdb_version import DUCKDB

    if DUCKDB < (1, 1) or (rows := count(session, q, "rows")) < FEW_ROWS:
        return False
    # DuckDB holds `depth` scores for each list that it meets, again and again if lists are mixed.
    parts = [(FEW_ROWS, FEW_ROWS), (rows, None)]
    return all(8 * depth * count(session, q, "groups", head) <= size for size, head in parts)


def _whole_weights(session: Session, q: Any) -> float | None:
    """A scale at which the lightest weight keeps all 53 bits, and the total fits in 120."""
    lightest, total = session.first_row(Probe(table=q.table, groups=q.groups, template="weights"))
    if not total or not 1e-200 < total < min(1e200, lightest * 2.0**66):
        return None
    return math.ldexp(1, 120 - math.frexp(total)[1])


def _sample(session: Session, q: Any) -> _Sample | None:
    """None where the rows are too few to matter."""
    if (rows := count(session, q, "rows")) < FEW_ROWS:
        return None
    percent = min(100.0, float(f"{100 * _SAMPLE / rows:.1g}"))
    look = Probe(table=q.table, groups=q.groups, template="sample", sampled_percent=percent)
    return _Sample(rows, percent, *session.first_row(look))


def _bitmap(sample: _Sample) -> Bitmap | None:
    positives = sample.rows * sample.positives / max(sample.size, 1)
    if not sample.quantiles or positives > 5 * _MOST_WORDS:
        return None
    low, (lower, median, upper), high = sample.lowest, sample.quantiles, sample.highest
    # Probabilities that pile up at an end are spread out by their log odds.
    piled = min(median - lower, upper - median) < (high - low) / 8 or min(lower, 1 - upper) < 0.02
    log_odds = piled and low >= 0 and high <= 1
    if log_odds:
        low, lower, upper, high = (
            math.log(max(p, 1e-300) / max(1 - p, 1e-16)) for p in (low, lower, upper, high)
        )
    # Outliers share the two cells at the ends.
    low, high = max(low, 2.5 * lower - 1.5 * upper), min(high, 2.5 * upper - 1.5 * lower)
    if not 1e-100 < high - low < 1e100:
        return None
    # Round figures let the next call reuse the compiled statement.
    step = 2.0 ** math.floor(math.log2((high - low) / 16))
    low, high = (math.floor(low / step) - 1) * step, (math.ceil(high / step) + 1) * step
    words = _MOST_WORDS if positives > _MOST_WORDS / 4 else _MOST_WORDS // 4
    return Bitmap(
        words=words, low=low, high=high, log_odds=log_odds, sampled_percent=sample.percent
    )
