"""How --where, --other-where and --and-where meet a spec's conditions."""

from __future__ import annotations

from typing import Any

from sqlmetrics._api.predictions import Predictions
from sqlmetrics._errors import warn
from sqlmetrics._files.expressions import columns_in
from sqlmetrics._request.arguments import one_or_many
from sqlmetrics._request.references import Expr


def narrowed(p: Predictions, given: dict[str, Any]) -> Predictions:
    """With --and-where added, also to each rival or reference in a check."""
    if "and_where" not in given:
        return p
    checks = [
        {key: narrowed(v, given) if isinstance(v, Predictions) else v for key, v in check.items()}
        for check in p._checks
    ]
    return p.replace(where=with_added(p._given["where"], given))._as_model(p._name, checks)


def with_added(where: object, given: dict[str, Any]) -> list[Any]:
    return [*_conditions(where), *given.get("and_where", ())]


def warn_of_where(defined: Predictions, given: dict[str, Any]) -> None:
    if dropped := _dropped(defined, given, "where"):
        warn(
            f"--where replaces the condition {_quoted(dropped)} of the model {defined._name!r}. "
            "To keep it and add yours, use --and-where."
        )


def warn_of_other_where(defined: Predictions, given: dict[str, Any]) -> None:
    """Another value for the same column, as of a version, is what the flag is for."""
    restated = _columns(given["other_where"])
    dropped = _dropped(defined, given, "other_where")
    if lost := [c for c in dropped if not _columns(c) or _columns(c) - restated]:
        warn(
            f"For the other model, --other-where replaces the spec's condition {_quoted(lost)}. "
            "Repeat there what should still hold, or give it to both models with --and-where."
        )


def _conditions(where: object) -> list[Any]:
    return [] if where is None else one_or_many(where)


def _dropped(defined: Predictions, given: dict[str, Any], flag: str) -> list[str]:
    kept = [given[flag], *given.get("and_where", ())]
    texts = (getattr(c, "sql", c) for c in _conditions(defined._given["where"]))
    return [text for text in texts if text not in kept]


def _columns(condition: str) -> set[str]:
    return {column.name.lower() for column in columns_in([Expr(condition)])}


def _quoted(conditions: list[str]) -> str:
    return " and ".join(map(repr, conditions))
