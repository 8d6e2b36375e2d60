"""Decides whether the labels found in the data fit the classes that the user named."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sqlmetrics._errors import Error, listing, suggestion, warn
from sqlmetrics._request.base import Request
from sqlmetrics._request.label_reading import LabelReading
from sqlmetrics._request.labels import Label
from sqlmetrics._run.probes import Probe

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Checks, Session

_ABSTAIN = "For a prediction such as 'unsure', pass abstain=."
_MANY = f"{_ABSTAIN} For more classes pass multiclass=True; to drop some rows, use where=."


def reject(session: Session, q: Request, checks: Checks) -> None:
    """Raises if the values of the label and prediction columns are not of known classes."""
    if not (checks.get("bad_rows") or _are_suspect(q, checks)):
        return
    table, found = q.table, _classes_found(session, q)
    values = [value for frame in found.values() for value in frame.to_dict("records")]
    negatives = {_identity(value) for value in values if not value["is_positive"]}
    has_positive, seen = any(value["is_positive"] for value in values), _seen(q, found)
    if table.is_tagged and not table.positive and not negatives <= {0, -1}:
        raise Error(f"Whether an item has a tag must be 1 or 0, or true or false: {seen}.")
    if not table.multiclass and _are_scores(found.get("prediction")):
        raise Error(f"The predictions look like scores, not classes: {seen}. Pass them as score=.")
    if table.many:
        if table.classes and values:
            raise Error(
                f"Some labels are not among the classes {listing(table.classes)}: {seen}."
                + f" {_ABSTAIN}" * bool(table.prediction)
            )
    elif not table.positive:
        if len(negatives) + has_positive > 2:
            raise Error(
                f"There are more than two classes: {seen}. {_ABSTAIN} Otherwise pass "
                "multiclass=True (with positive= for one class against the rest), or drop some "
                "rows with where=. For grades of relevance, use ranking()."
            )
        if not negatives <= {0, -1} or len(negatives) > 1:
            raise Error(f"It is not evident which class is positive: {seen}. Pass positive=.")
    elif not has_positive and len(negatives) > 1:
        nearest = suggestion(table.positive.text.text, (value["spelling"] for value in values))
        raise Error(f"positive={table.positive!r} matches no label: {seen}.{nearest}")
    elif table.negative:
        is_numeric = LabelReading(table, session.kinds(q)).numeric
        if negatives - {table.negative.number if is_numeric else table.negative.text.text}:
            raise Error(
                f"Some labels are neither positive={table.positive!r} nor "
                f"negative={table.negative!r}: {seen}. {_MANY}"
            )
    elif not table.multiclass:
        if len(negatives) > 1:
            raise Error(f"There are more than two classes: {seen}. {_MANY}")
        for named in q.named_negatives:
            if negatives - {named.number, named.text.text}:
                raise Error(f"{named!r}, given in train or constant, is not a class: {seen}.")


def report_no_common_class(session: Session, q: Request) -> None:
    found = _classes_found(session, q)
    labels, predictions = ({_as_number(s) for s in frame["spelling"]} for frame in found.values())
    if not labels & predictions:
        remedy = (
            "Scores belong in score=, with positive=."
            if _are_scores(found["prediction"])
            else "Spell the classes alike, for example with prediction=sm.expr(...)."
        )
        warn(f"Label and prediction share no class: {_seen(q, found)}. {remedy}")


def report_lookalikes(session: Session, q: Request) -> None:
    found = _classes_found(session, q).values()
    spellings = sorted({spelling for frame in found for spelling in frame["spelling"]})
    folded = [spelling.strip().lower() for spelling in spellings]
    alike = [s for s, key in zip(spellings, folded, strict=True) if folded.count(key) > 1]
    warn(
        f"Some classes differ only in case or spaces{f' ({listing(alike)})' if alike else ''}, and "
        "are kept apart. To merge them, use sm.expr('LOWER(TRIM(...))')."
    )


def _are_suspect(q: Request, checks: Checks) -> bool:
    names = (f"{end}_{part}" for end in ("min", "max") for part in q.table.class_parts)
    others = {label for name in names for label in checks.get(name, ())}
    if q.table.multiclass:
        return len(others) > 1 and not checks.get("positives", 1)
    is_strange = any(not n.means(_as_label(other)) for n in q.named_negatives for other in others)
    return bool(is_strange or len(others) > 1 or (checks.get("zeros") and checks["minus_ones"]))


def _classes_found(session: Session, q: Request) -> dict[str, pd.DataFrame]:
    probes = (Probe(table=q.table, template="classes", subject=p) for p in q.table.class_parts)
    return {probe.subject: session.fetch(probe) for probe in probes}


def _seen(q: Request, found: Mapping[str, pd.DataFrame]) -> str:
    return "; ".join(
        f"the {part} {q.table.columns[part]!r} holds {listing(frame['spelling']) or 'nothing'}"
        for part, frame in found.items()
    )


def _as_number(spelling: str) -> float | str:
    try:
        return float(spelling)
    except ValueError:
        return spelling


def _are_scores(found: pd.DataFrame | None) -> bool:
    numbers = [] if found is None else [_as_number(spelling) for spelling in found["spelling"]]
    return len([n for n in numbers if isinstance(n, float) and n % 1]) > 2


def _identity(value: Mapping[Any, Any]) -> object:
    """1, 1.0 and true are one class."""
    reading = value["reading"]
    return value["spelling"] if reading is None or math.isnan(reading) else float(reading)


def _as_label(key: Any) -> Label:
    if isinstance(key, bytes):  # MySQL compares text exactly only as bytes
        return Label(key.decode(errors="replace"))
    return Label(key if isinstance(key, str) else float(key))
