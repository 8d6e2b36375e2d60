"""The errors and warnings behind the check columns of templates/fragments/*checks.sql.

Most checks only raise suspicion. Where one does, a further statement fetches the values at fault.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._errors import Error, counted, listing, warn
from sqlmetrics._inputs import label_errors
from sqlmetrics._request.base import Request
from sqlmetrics._request.groups import Group
from sqlmetrics._request.table import Decision
from sqlmetrics._run.probes import Probe

if TYPE_CHECKING:
    from sqlmetrics._run.session import Checks, Session

ENOUGH_TO_TELL = 20  # in fewer rows, an odd pattern may well be chance


@dataclass(frozen=True, kw_only=True)
class _ChecksAlone(Request):
    table: Any
    scores_within: tuple[float, float] | None

    @property
    def expected_range(self) -> tuple[float, float] | None:
        return self.scores_within

    def build(self, sql: Any) -> None:
        self.table.add_sums(sql, self)
        sql.result("probes/checks", self, shows_groups=False)


def alone(session: Session, q: Request, groups: tuple[Group, ...] = ()) -> Checks:
    """The checks from a statement of their own."""
    probe = _ChecksAlone(
        table=q.table, groups=groups, decision=q.decision, scores_within=q.expected_range
    )
    return session.run(probe, checked=True).checks


def reject_bad_rows(session: Session, q: Request, checks: Checks) -> None:
    t = q.table
    if lengths := sorted(map(int, checks.get("wrong_length", ()))):
        raise Error(
            f"There are {t.list_size} classes, but {t.class_list or t.score!r} holds a list of "
            f"{lengths[-1]} scores. Give classes= one name for each score, in their order."
        )
    # Bad numbers and bad labels share one count, since each aggregate slows the scan.
    if checks.get("bad_rows") and (t.score_parts or t.weight):
        _reject_numbers(session, q)
    label_errors.reject(session, q, checks)


def vet(session: Session, q: Request, checks: Checks) -> None:
    reject_bad_rows(session, q, checks)
    for name, report in _REPORTS.items():
        if name in checks:
            report(session, q, checks)


def report_skipped(q: Request, checks: Checks, rows_of: str) -> None:
    if not (skipped := checks["skipped"]):
        return
    read = {part.partition("_")[0] for part in (*q.table.columns, *q.table.score_parts)}
    parts = [part for part in ("label", "score", "prediction", "weight") if part in read]
    if q.table.score and q.table.missing_score != "skip":
        parts.remove("score")
    causes = " or ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "value"
    if young := checks.get("young"):
        causes += f", or as too young for label_delay ({counted(young, 'row')})"
    if no_threshold := checks.get("no_threshold"):
        by_group = q.decision and q.decision.by_group
        cause = "a group with no threshold" if by_group else "a missing threshold"
        causes += f", or {cause} ({counted(no_threshold, 'row')})"
    rows = skipped + checks["used"] + checks.get("abstained", 0)
    warn(
        f"{skipped:,} of {counted(rows, 'row')}{rows_of} skipped for a missing "
        f"{causes}. The audit counts each cause.",
        topic="skipped",
    )


def _reject_numbers(session: Session, q: Request) -> None:
    found = session.fetch(Probe(table=q.table, template="bad_numbers"))
    if found.empty:
        return
    found = found[found["place"] == found["place"].iloc[0]]
    part = (*q.table.score_parts, "weight")[int(found["place"].iloc[0])]
    rule = {
        "score": "A score must be a finite number: not infinite, and not text",
        "weight": "A weight must be a finite number that is not negative",
    }[part.partition("_")[0]]
    raise Error(
        f"{rule}, but {q.table.columns.get(part, q.table.class_list)!r} holds {listing(found['spelling'], 5)}. "
        "Correct those rows, or leave them out with where=."
    )


def _score_spans(session: Session, q: Request, decision: Decision | None) -> list[list[float]]:
    """The lowest and highest score of all rows; or of those not flagged, then of the others."""
    table = replace(q.table, values=())
    found = session.fetch(Probe(table=table, template="score_spans", decision=decision))
    return [[float(low), float(high)] for low, high in found.dropna().to_numpy()]


def _no_score(session: Session, q: Request, checks: Checks) -> None:
    if count := checks["no_score"]:
        raise Error(
            f"A score is missing in {counted(count, 'row')}, and "
            "missing_score is 'error'. Fill it in, or choose 'skip', 'lowest' or 'highest'."
        )


def _outside(session: Session, q: Request, checks: Checks) -> None:
    if not (count := checks["outside"]) or not q.expected_range:
        return
    found = f"{counted(count, 'score')} outside {q.expected_range[0]:g} to {q.expected_range[1]:g}"
    if q.needing_probabilities:
        ends = [
            end for span in _score_spans(session, q, q.decision or Decision(0.5)) for end in span
        ]
        raise Error(
            f"Probabilities are needed for {' and '.join(q.needing_probabilities)}, but there are "
            f"{found} (they run from {min(ends, default=None)!r} to {max(ends, default=None)!r}). "
            "Convert them with sm.expr(...), or use a ranking metric such as roc_auc."
        )
    if q.decision:
        ranked = " or ".join(metric.name.text for metric in q.family("ranking"))
        warn(
            f"The default threshold 0.5 suits probabilities, but there are {found}. "
            "Pass threshold=; for decision scores it is often 0."
            + (f" It does not affect {ranked}, only what is counted at it." if ranked else "")
        )
    else:
        warn(
            f"The grid of thresholds leaves {found}. They are counted correctly, "
            "but no threshold falls among them. Widen score_range=."
        )


def _partly_text(session: Session, q: Request, checks: Checks) -> None:
    if count := checks["partly_text"]:
        raise Error(
            f"In {counted(count, 'row')}, one of label and prediction is text, and one is not. "
            "Cast both to one type, or pass classes=."
        )


def _hits(session: Session, q: Request, checks: Checks) -> None:
    if not checks["hits"] and checks["used"] >= ENOUGH_TO_TELL:
        label_errors.report_no_common_class(session, q)


def _unflagged(session: Session, q: Request, checks: Checks) -> None:
    if not checks["unflagged"] and checks["used"] >= ENOUGH_TO_TELL:
        _lowest_score(session, q, alone(session, Request(table=q.table)))


def _lowest_score(session: Session, q: Request, checks: Checks) -> None:
    """The probability of the predicted one of two classes is never below a half."""
    table, lowest = q.table, min(checks["lowest_score"], default=0)
    highest = max(checks.get("highest_score", ()), default=1)  # known only where that is free
    if checks["used"] < ENOUGH_TO_TELL or not 0.5 <= lowest < min(0.75, highest):
        return
    if not (spans := _score_spans(session, q, Decision(None) if table.prediction else None)):
        return
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    # Had the decisions come from a threshold on this score, their scores would not overlap.
    is_mixed = spans[1:] and spans[1][0] < spans[0][1]
    if low < high <= 1 and (is_mixed or not table.prediction):
        warn(
            f"No score in {table.score!r} is below 0.5, as if it were the confidence of whichever "
            "class was predicted. If so, pass score_of='prediction'"
            f"{'' if table.prediction else ' and prediction='}; if not, score_of='positive'."
        )


def _constant_seen(session: Session, q: Request, checks: Checks) -> None:
    if checks["used"] and not checks["constant_seen"]:
        warn("The class given as constant= is no label in the data. Check its spelling.")


def _matched(session: Session, q: Request, checks: Checks) -> None:
    if not checks["matched"] and checks["used"] >= ENOUGH_TO_TELL:
        warn(
            "No row has a label in labels=, so all count as negative. Check that the keys in on= "
            "are spelled alike in both tables."
        )


def _unnormalised(session: Session, q: Request, checks: Checks) -> None:
    if count := checks["unnormalised"]:
        warn(f"In {counted(count, 'row')} the probabilities miss a sum of 1.")


def _lookalikes(session: Session, q: Request, checks: Checks) -> None:
    if checks["lookalikes"]:
        label_errors.report_lookalikes(session, q)


def _unsure_prediction(session: Session, q: Request, checks: Checks) -> None:
    if (words := checks["unsure_prediction"]) and not checks["unsure_label"]:
        warn(
            f"The prediction {min(words)!r} is never a label, and counts as a class. If the model "
            f"abstains there, pass abstain={min(words)!r}."
        )


_REPORTS: dict[str, Callable[[Session, Request, Checks], None]] = {
    "no_score": _no_score,
    "outside": _outside,
    "partly_text": _partly_text,
    "hits": _hits,
    "unflagged": _unflagged,
    "lowest_score": _lowest_score,
    "constant_seen": _constant_seen,
    "matched": _matched,
    "unnormalised": _unnormalised,
    "lookalikes": _lookalikes,
    "unsure_prediction": _unsure_prediction,
}
