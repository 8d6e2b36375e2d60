"""A first spec, from the names and types of a table's columns."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2

from sqlmetrics._api.predictions import Predictions
from sqlmetrics._engines import urls
from sqlmetrics._errors import Error, listing
from sqlmetrics._request.references import PLAIN_NAME, Column, Expr, Query
from sqlmetrics._request.sources import Files, TableName
from sqlmetrics._request.types import NUMBERS, TEXTS, TIMES
from sqlmetrics._spec import profile

# Patterns of names, the likelier first.
_NAMES = {
    "label": [
        r"label|y_true|(ground_)?truth|target|actual|y|class|outcome",
        r"(is|has|was)_.*|(?!pred).*_label",
    ],
    "score": [
        r"(y_)?(score|prob|proba|probability)|confidence|p|s",
        r"(.*(score|proba?|probability)|p)_(1|pos(itive)?|true|yes)",  # rather than the other class's
        r".*(score|prob).*|p_.*",
    ],
    "prediction": [r"(y_)?pred(iction|icted)?|guess|decision", r"pred.*"],
    "time": [r".*(scor|predict).*", r".*"],
}
_MOST_VALUES, _MOST_DIMENSIONS = 50, 3


def draft(source: object, known: dict[str, Any], name: str | None, folder: Path) -> str:
    con = known.get("con")
    p = Predictions(source, label="label", con=con, dialect=known.get("dialect"))
    columns = profile.columns(p._table, p._place)
    parts = _parts(columns, known)
    if known.get("score_of") == "prediction" and not parts.keys() >= {"score", "prediction"}:
        raise Error("score_of='prediction' needs two columns. Pass score= and prediction=.")
    few = [
        c for c in columns if c.name not in parts.values() and 1 < (c.values or 0) <= _MOST_VALUES
    ]
    classes = next((c for c in columns if c.name == parts["label"]), None)
    dimensions = [c.name for c in few if c.kind in (*TEXTS, None)][:_MOST_DIMENSIONS]
    used = [*parts.values(), *dimensions]
    return _template().render(
        name=name or _name(p._table.source),
        source=_source(p._table.source, folder),
        con=con and _con(con, folder),
        known=known,
        parts=parts,
        is_many=bool(classes and (classes.values or 0) > 3 and "score" not in parts),
        is_text=bool(classes and classes.kind in TEXTS),
        dimensions=dimensions,
        types={c.name: c.declared for c in columns if c.declared and c.name in used},
        columns=[c.name for c in columns],
    )


def _parts(columns: list[profile.Profile], known: dict[str, Any]) -> dict[str, Any]:
    parts = {part: known[part] for part in _NAMES if part in known}
    names = [column.name for column in columns]
    for given in parts.values():
        if isinstance(given, str) and given.lower() not in map(str.lower, names):
            raise Error(f"There is no column {given!r}. The columns are {listing(names, 40)}.")
    fits = {
        "score": [c.name for c in columns if c.kind in (*NUMBERS, None)],
        "time": [c.name for c in columns if c.kind in TIMES],
    }
    for part, patterns in _NAMES.items():
        if part in parts or (
            part != "time" and part != "label" and parts.keys() & {"score", "prediction"}
        ):
            continue
        free = [name for name in fits.get(part, names) if name not in parts.values()]
        found = (name for p in patterns for name in free if re.fullmatch(p, name.strip(), re.I))
        parts |= {part: guess} if (guess := next(found, None)) else {}
    if "label" not in parts or not parts.keys() & {"score", "prediction"}:
        raise Error(
            f"The names {listing(names, 40)} do not tell which is the label and which the score. "
            "Pass label= and score= or prediction=."
        )
    return parts


def _name(source: object) -> str:
    own = (
        source.name.rpartition(".")[2]
        if isinstance(source, TableName)
        else getattr(source, "stem", "")
    )
    return own if PLAIN_NAME.fullmatch(own := re.sub(r"\W+", "_", own).lower()) else "model"


def _relative(path: str, folder: Path) -> str:
    return Path(os.path.relpath(Path(path).expanduser(), folder)).as_posix()


def _source(source: object, folder: Path) -> object:
    if not isinstance(source, Files):
        return source.name if isinstance(source, TableName) else source
    if source.path == "-":
        raise Error("A spec cannot name standard input. Save it as a file first.")
    options = {k.replace("stated_", "file_"): v for k, v in asdict(source).items() if v is not None}
    path = _relative(options.pop("path"), folder)
    return {"file": path, **options} if options else path


def _con(con: str, folder: Path) -> str:
    if urls.secrets(con):
        return "${SQLMETRICS_DB}"
    return con if "://" in con else _relative(con, folder)


def _as_yaml(value: object) -> str:
    match value:
        case Column():
            return _as_yaml({"col": value.name})
        case Expr() | Query():
            return _as_yaml({type(value).__name__.lower(): value.sql})
        case dict():
            return (
                "{"
                + ", ".join(f"{_as_yaml(key)}: {_as_yaml(item)}" for key, item in value.items())
                + "}"
            )
        case list() | tuple():
            return f"[{', '.join(map(_as_yaml, value))}]"
    text = str(value)
    if re.fullmatch(r"[\w./]+(-[\w./]+)*", text) and text != "null":
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        finalize=_as_yaml,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("draft.yml.jinja")
