"""Before any row is read: do the columns exist, and are their types of use?"""

from __future__ import annotations

from dataclasses import replace

from sqlmetrics._engines.base import Schema
from sqlmetrics._errors import DatabaseError, Error, listing, suggestion
from sqlmetrics._request.base import Request
from sqlmetrics._request.dashboards import Filters
from sqlmetrics._request.references import Column, Param, Query, Reference
from sqlmetrics._request.sources import Files, InMemory, TableName
from sqlmetrics._request.table import Table
from sqlmetrics._request.types import NUMBERS, TEXTS, TIMES, Kind, is_partly_text
from sqlmetrics._run.probes import SourceProbe
from sqlmetrics._run.session import Session
from sqlmetrics._sql.bind import file_reader
from sqlmetrics._sql.names import folded

_ARGUMENTS = {"group": "by", "worth": "values", "pair": "on", "shown": "columns"}


def inspect(session: Session, request: Request) -> None:
    """Tells the session the type of every column that the request reads."""
    for table, columns in request.reads:
        new = {p: c for p, c in columns.items() if (table.source, c) not in session.inspected}
        if new:
            _describe(session, table, new)
        if session.dialect.pushes_filters:
            session.is_stored(table.source)
    kinds, t = session.kinds(request), request.table
    periods = request.time_parts
    numbers = set(request.number_parts)
    for part, column in request.columns.items():
        role = "period" if part in periods else "number" if part in numbers else part
        if not (part == "score" and kinds[part] == "nested" and t.score_slot is not None):
            _reject_wrong_kind(part, role, column, kinds[part])
    if t.has_open_classes and is_partly_text(kinds[part] for part in t.class_parts):
        raise Error(
            "One of label and prediction is text, and one is not. Cast one, or pass classes=."
        )


def all_columns(session: Session, table: Table) -> Schema:
    try:
        return session.describe(SourceProbe(table=table, template="columns"))
    except DatabaseError as error:
        original = session.original(table.source)
        is_table = isinstance(original, TableName)
        hint = " Check the table's name, and pass its database as con=." if is_table else ""
        raise DatabaseError(f"Cannot read {original!r}.{hint} {error}", error.sql) from None


def types_in_text(session: Session, table: Table) -> dict[str, Kind]:
    """The types that generated SQL will meet. It reads a file as DuckDB guesses, not as we do."""
    found, original = all_columns(session, table), session.original(table.source)
    if isinstance(original, Files) and original.format in ("csv", "json") and original.path != "-":
        try:
            as_read = Query(f"SELECT * FROM {file_reader(original)}")
            found = all_columns(session, replace(table, source=as_read))
        except DatabaseError:
            return {}
    usable = ((name, kind) for name, kind in found if kind and kind != "time")
    wants_lists = table.score_slot is not None
    return {name: kind for name, kind in usable if kind != "nested" or wants_lists}


def _describe(session: Session, table: Table, columns: dict[str, Reference | Param]) -> None:
    original = session.original(table.source)
    for column in (*columns.values(), *table.where):
        if isinstance(column, Param | Filters):
            raise Error(
                f"{column!r} has a value only in a dashboard. Get the text with p.sql(), or --sql."
            )
    if isinstance(original, InMemory):
        _reject_ambiguous_columns(original, columns)
    try:
        probe = SourceProbe(table=table, template="columns", read=tuple(columns.items()))
        described = session.describe(probe)
    except DatabaseError:
        _explain_missing(session, table, columns)
        raise
    is_guessed = isinstance(original, Files) and original.format in ("csv", "json", "xlsx")
    for column, (_, kind) in zip(columns.values(), described, strict=True):
        session.inspected[table.source, column] = kind
        declared = session.target().declared(table, column) if table.types else None
        if not (declared and kind) or _fits(session, declared, kind):
            continue
        if declared in TEXTS and kind in TIMES and isinstance(original, Files | InMemory):
            continue  # a call reads dates from text
        # Generated SQL may read a text file otherwise than a call does.
        as_read = replace(table, types=tuple(types_in_text(session, table).items()) * is_guessed)
        if session.target().declared(as_read, column) != declared:
            raise Error(
                f"types declares {column!r} as {declared}, but in {original!r} it is {kind}. "
                "Correct it, or read the types with p.typed() or --typed."
            )


def _fits(session: Session, declared: Kind, found: Kind) -> bool:
    """Whether SQL that is narrowed to the declared type is right for the one found."""
    tells_zones = "UTC_CLOCK(timestamp)" in session.dialect.functions
    alike = {"number": NUMBERS, "symbol": TEXTS, "text": TEXTS}.get(declared, (declared,))
    is_timestamp = not tells_zones and {declared, found} <= {"timestamp", "timestamptz"}
    return found in alike or is_timestamp or (found == "time" and declared in TIMES)


def _reject_wrong_kind(part: str, role: str, column: object, kind: Kind | None) -> None:
    if kind == "nested" and part in ("label", "prediction"):
        raise Error(
            f"The {part} {column!r} holds arrays, but one row has one label. For lists of tags, "
            "pass multilabel=True."
        )
    if part == "class_list" and kind in (*NUMBERS, "boolean"):
        raise Error(
            "One score column speaks for one class. Name it with positive=, or give a list of "
            "scores, or a column for each class: score={'cat': 'p_cat', 'dog': 'p_dog'}."
        )
    if part in ("label_list", "prediction_list") and kind not in ("nested", None):
        raise Error(
            f"With multilabel=True, {column!r} must hold lists. Split text with sm.expr(...), such "
            "as string_split(tags, '|') in DuckDB, or use a row for each item and tag."
        )
    if role == "number" and kind in (*TEXTS, *TIMES, "nested"):
        holds = "text" if kind in TEXTS else "dates or times" if kind in TIMES else "arrays"
        remedy = "Cast it with sm.expr(...) if it spells numbers"
        if kind == "nested":
            remedy = (
                "Name the class of each element with classes=, or pick one with sm.expr(...), "
                "such as list_extract(probs, 2) in DuckDB"
            )
        elif part == "score":
            remedy += "; for predicted classes, use prediction="
        name = "amount" if part.startswith("worth") else part
        raise Error(f"The {name} {column!r} holds {holds}, not numbers. {remedy}.")
    if role == "period" and kind and kind not in TIMES:
        raise Error(
            f"{'time=' if part.endswith('time') else 'A period'} needs dates or timestamps, but {column!r} holds "
            f"{'text' if kind in TEXTS else kind} values. "
            "Convert it, for example with sm.expr('CAST(... AS TIMESTAMP)')"
            f"{'' if part.endswith('time') else ' as a named group'}."
        )


def _explain_missing(session: Session, table: Table, columns: dict[str, Reference | Param]) -> None:
    names, original = [n for n, _ in all_columns(session, table)], session.original(table.source)
    for part, column in columns.items():
        if isinstance(column, Column) and not _resolves(session, column, names):
            twin = next((name for name in names if name.lower() == column.name.lower()), None)
            remedy = f" To keep its case, write sm.col({twin!r})." if twin else ""
            role = part.partition("_")[0]
            if role == "stored":
                raise Error(f"{original!r} is no whole rollup: it lacks the column {column!r}.")
            raise Error(
                f"There is no column {column.name!r} (for {_ARGUMENTS.get(role, role)}) in "
                f"{original!r}.{remedy or suggestion(column.name, names)} "
                f"The columns are {listing(names, 40)}."
            )


def _resolves(session: Session, column: Column, names: list[str]) -> bool:
    if session.dialect.ignores_case:
        return column.name.lower() in (name.lower() for name in names)
    return folded(column.name, session.dialect, exact=column.exact) in names


def _reject_ambiguous_columns(source: InMemory, columns: dict[str, Reference | Param]) -> None:
    """DuckDB ignores case, and would quietly take the first of `Score` and `SCORE`."""
    alike: dict[str, list[str]] = {}
    for name in map(str, source.column_names):
        alike.setdefault(name.lower(), []).append(name)
    for column in columns.values():
        if isinstance(column, Column) and len(twins := alike.get(column.name.lower(), [])) > 1:
            raise Error(f"The columns {listing(twins)} all match {column!r}. Rename or drop one.")
