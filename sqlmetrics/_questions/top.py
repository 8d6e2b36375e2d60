"""`top`: what a fixed capacity catches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlmetrics._curves import planning, portable
from sqlmetrics._curves.portable import Leading, Levels
from sqlmetrics._errors import Error
from sqlmetrics._inputs.base import Plans
from sqlmetrics._questions.base import Answer, Asker, Question
from sqlmetrics._request import arguments
from sqlmetrics._request.groups import By
from sqlmetrics._sql import rereading

if TYPE_CHECKING:
    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline

_MOST_CUTS = 200  # each takes three columns, and engines limit those


class AsksTop(Asker[Answer]):
    def top(
        self,
        k: float | Iterable[float] | None = None,
        *,
        fraction: float | Iterable[float] | None = None,
        by: By = None,
    ) -> Answer:
        """Precision, recall and lift among the k highest scores, or the top fraction.

        With weights, k counts weight. Rows tied at the cut are shared out in proportion.

        >>> p.top([10, 100])[["k", "tp", "precision", "recall"]].round(3)
             k    tp  precision  recall
        0   10   9.0       0.90   0.083
        1  100  49.0       0.49   0.450
        """
        self._table.require_score("top")
        self._table.require_threshold("top")
        scope = self._scope(by, ("precision", "recall", "lift"))
        cuts = _cuts(k, fraction, is_weighted=bool(self._table.weight))
        return self._answer(Top(**scope, cuts=cuts, are_fractions=k is None))


@dataclass(frozen=True, kw_only=True)
class Top(Question):
    cuts: tuple[float, ...]
    are_fractions: bool

    @property
    def has_whole_cuts(self) -> bool:
        return not self.are_fractions and all(cut.is_integer() and cut < 2**53 for cut in self.cuts)

    @property
    def sizes(self) -> list[str]:
        """Each cut as SQL, on a row of the curve."""
        return [f"{cut!r}{' * (tp + fp + fn + tn)' * self.are_fractions}" for cut in self.cuts]

    def plans(self, session: Session) -> Plans:
        if self._is_short and session.can_rescan(self):
            return [Leading(int(self.cuts[-1]), rescans=True), Levels()]
        return planning.for_openings(session, self, 16 if self.keys else 64)

    @property
    def _is_short(self) -> bool:
        """Whether a LIMIT can find the rows."""
        counts_rows = self.has_whole_cuts and not self.table.weight and not self.keys
        return counts_rows and self.cuts[-1] <= planning.FEW_ROWS

    def build(self, sql: Pipeline) -> None:
        can_reread = sql.dialect.shares_stages or rereading.is_repeatable(self, sql.dialect)
        guesses = self._is_short and can_reread and not sql.target.plan
        (Leading(int(self.cuts[-1])) if guesses else portable.chosen(sql)).add(sql, self)
        sql.add("curves/thresholds", self)
        sql.result("questions/top", self, guesses=guesses)

    def mark_blocks(self, sql: Pipeline) -> None:
        sql.add("top/marked", self)


def _cuts(k: object, fraction: object, *, is_weighted: bool) -> tuple[float, ...]:
    if (k is None) == (fraction is None):
        raise Error("Give either k, a number of rows, or fraction, a share of them.")
    name, given = ("fraction", fraction) if k is None else ("k", k)
    found = sorted({arguments.number(name, item) for item in arguments.one_or_many(given)})
    if not 0 < len(found) <= _MOST_CUTS:
        raise Error(
            f"{name} must hold from 1 to {_MOST_CUTS} values. For a whole curve, use sweep."
        )
    if found[0] <= 0 or (k is None and found[-1] > 1):
        raise Error(
            f"{name} must be above 0{' and at most 1' if k is None else ''}, not {given!r}."
        )
    if k is not None and not is_weighted and not all(cut.is_integer() for cut in found):
        raise Error(f"k counts rows, so it cannot be {given!r}. For a share, use fraction=.")
    return tuple(found)
