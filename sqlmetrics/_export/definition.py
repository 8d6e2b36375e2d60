"""The `definition_id` of an incremental rollup: a stored format, so its text is spelled out here."""

from __future__ import annotations

import hashlib
from pathlib import Path

from sqlmetrics._inputs.stored_rollup import VERSION
from sqlmetrics._questions.rollup import Rollup
from sqlmetrics._request.groups import Group
from sqlmetrics._request.labels import Label
from sqlmetrics._request.references import Column, Expr, Period, Query
from sqlmetrics._request.sources import Files, TableName
from sqlmetrics._request.table import Decision


def definition_id(q: Rollup) -> int:
    """Of what is counted, apart from how a release writes its SQL and from where a file lies."""
    t = q.table
    where = t.where if t.where[1:] else next(iter(t.where), None)
    parts: tuple[object, ...] = (
        t.named_labels,
        t.multiclass,
        t.missing_score,
        where,
        t.on,
        q.decision,
    )
    # An argument that is newer than the format enters only when it is set.
    parts += (t.score_of,) if t.score_of == "prediction" else ()
    parts += (t.missing_label,) if t.missing_label != "skip" else ()
    parts += (t.label_delay, t.as_of and t.as_of.isoformat()) if t.waits_for_labels else ()
    has_list = any(kind == "nested" for _, kind in t.types)
    parts += (t.score_slot,) if has_list and t.score_slot is not None else ()
    text = _spelled((parts, [t.source, t.labels], q.columns, q.groups, q.grid_id, VERSION))
    return int(hashlib.sha256(text.encode()).hexdigest()[:11], 16)


def _spelled(value: object) -> str:
    match value:
        case tuple():
            return f"({', '.join(map(_spelled, value))}{',' * (len(value) == 1)})"
        case list():
            return f"[{', '.join(map(_spelled, value))}]"
        case dict():
            return "{" + ", ".join(f"{k!r}: {_spelled(v)}" for k, v in value.items()) + "}"
        case Column(name, exact):
            return f"sm.col({name!r})" if exact else repr(name)
        case Expr(sql) | Query(sql):
            return f"sm.{'expr' if isinstance(value, Expr) else 'query'}({sql!r})"
        case Period(column, unit, zone):
            return f"sm.period({_spelled(column)}, {unit!r}, timezone={zone!r})"
        case Group(name, column, period):
            rest = f"column={_spelled(column)}, period={_spelled(period)}"
            return f"Group(name=Name(text={name.text!r}), {rest})"
        case Decision(threshold, is_default):
            return f"Decision(threshold={_spelled(threshold)}, is_default={is_default})"
        case Label(plain) | TableName(plain):
            return repr(plain)
        case Files(path):
            return repr(Path(path).name)
    return repr(value)
