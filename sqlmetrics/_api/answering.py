"""The steps of one Python call."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd

from sqlmetrics._api import connections
from sqlmetrics._api.in_memory import with_arrays_as_columns
from sqlmetrics._errors import Error
from sqlmetrics._questions.base import Question
from sqlmetrics._request.base import Request
from sqlmetrics._request.table import Table
from sqlmetrics._request.types import Kind
from sqlmetrics._run import probes, schema, vetting
from sqlmetrics._run.session import Place, Session, with_session


def answer(question: Question, place: Place, others: Mapping[str, Place]) -> pd.DataFrame:
    """`others` are where the call's further `Predictions` are."""
    unasked = dict(others)
    question = question.prepared(lambda name, first: answer(first, unasked.pop(name), {}))
    question = with_arrays_as_columns(question)
    if not all(connections.are_same(place[0], con) for con, _ in unasked.values()):
        raise Error("Both tables must be on one connection. Give both the same con=.")

    def work(session: Session, attached: Question) -> pd.DataFrame:
        for side in attached.sides:
            schema.inspect(session, side)
        vetting.vet_sources(session, attached)
        return attached.answer(session)

    return with_session(question, place, work)


def column_types(table: Table, place: Place) -> dict[str, Kind]:
    """Of the source's columns, and of a label in another table."""

    def work(session: Session, attached: Request) -> dict[str, Kind]:
        t = attached.table
        theirs = schema.types_in_text(session, t.of_labels) if t.labels else {}
        label = getattr(t.label, "name", "").lower()
        own = schema.types_in_text(session, t)
        if not t.labels:
            return own
        # A name in both tables is declared only if it has one type in both.
        kept = {name: kind for name, kind in own.items() if theirs.get(name, kind) == kind}
        kept = {name: kind for name, kind in kept.items() if name.lower() != label}
        return kept | {name: kind for name, kind in theirs.items() if name.lower() == label}

    return with_session(with_arrays_as_columns(probes.WholeRows(table=table)), place, work)
