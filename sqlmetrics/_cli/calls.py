"""From parsed flags to a `Predictions` and the arguments of one of its methods."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlmetrics import _engines, _spec
from sqlmetrics._api.predictions import Predictions
from sqlmetrics._api.rollup import Rollup
from sqlmetrics._cli import filters, flags, parsing
from sqlmetrics._errors import Error, listing, warn
from sqlmetrics._request.arguments import one_or_many
from sqlmetrics._request.metrics import Metric
from sqlmetrics._request.references import split_period
from sqlmetrics._request.sources import Files, file
from sqlmetrics._request.sources import source as read_source

if TYPE_CHECKING:
    from sqlmetrics._spec.building import Model

SPEC_SUFFIXES = (".yml", ".yaml")
_OF_ONE_MODEL = ("score", "prediction", "class_scores", "tag_predictions")
_OF_GROUPS = ("by", "query", "column", "columns")
_EACH = {"class_scores": "score", "tag_labels": "label", "tag_predictions": "prediction"}


def models(given: dict[str, Any]) -> list[Model]:
    """Those of the spec, or the one that --model names."""
    found = _spec.models(given["spec"])
    if "model" in given and given["model"] not in found:
        raise _spec.unknown_model(given["model"], found)
    return [found[given["model"]]] if "model" in given else list(found.values())


def model(given: dict[str, Any]) -> Model | None:
    if "spec" not in given:
        if "model" in given:
            raise Error("--model names a model of a spec. Give that too: --spec FILE.")
        return None
    first, *others = found = models(given)
    if others and (competing := [m for m in found if m.name in given.get("models", ())]):
        return competing[0]
    if others:
        raise Error(f"The spec has {listing(m.name for m in found)}. Choose one: --model NAME.")
    return first


def predictions(given: dict[str, Any], defined: Model | None = None) -> Predictions:
    defined = defined or model(given)
    table = {name: given[name] for name in flags.TABLE if name in given}
    for flag, argument in (*_EACH.items(), ("thresholds_from", "threshold")):
        if flag in given and argument in given:
            raise Error(f"Give --{argument} or --{flag.replace('_', '-')}, not both.")
    table |= {argument: given[flag] for flag, argument in _EACH.items() if flag in given}
    if "thresholds_from" in given:
        table["threshold"] = _tuned_thresholds(given["thresholds_from"])
    if "labels" not in given and _compares(given):
        table.pop("on", None)
    if "source" in given or not defined:
        table["source"] = source(given)
    elif unused := given.keys() & flags.FILE:
        raise Error(
            f"{listing(sorted(unused))} must stand in the spec: source: {{file: ..., ...}}."
        )
    if defined:
        if "where" in given:
            filters.warn_of_where(defined.predictions, given)
        if "prediction" in table:
            table.setdefault("threshold", None)  # or the spec's would still decide
    elif not given.keys() & {*_EACH, *_EACH.values()}:
        raise Error("Name the column that holds the true class: --label COLUMN.")
    p = defined.predictions.replace(**table) if defined else Predictions(**table)
    if defined and "score" in table and "prediction" not in table:
        _report_kept_prediction(defined.predictions, p)
    return filters.narrowed(_typed(p, given), given)


def _report_kept_prediction(defined: Predictions, p: Predictions) -> None:
    t = p._table
    if t.prediction and t.threshold is None and defined._table.score not in (None, t.score):
        warn(
            f"--score replaces only the score. The counts still come from the spec's prediction "
            f"{t.prediction!r}. Replace that too, with --prediction or --threshold."
        )


def _typed(p: Predictions, given: dict[str, Any]) -> Predictions:
    return p.typed() if "typed" in given else p


def rollup(given: dict[str, Any]) -> Rollup:
    own = {name: given[name] for name in ("where", "types", "con", "dialect") if name in given}
    for name in given.keys() & {*flags.TABLE, *flags.TABLE_COMPANIONS, *flags.SPEC} - {
        *own,
        "threshold",
        "and_where",
    }:
        raise Error(f"A rollup describes itself. Leave out --{name.replace('_', '-')}.")
    if "and_where" in given:
        own["where"] = filters.with_added(own.get("where"), given)
    return Rollup(source(given), **own)


def source(given: dict[str, Any]) -> object:
    if "source" not in given:
        raise Error("Name the table or file to read, SOURCE, or a spec: --spec FILE.")
    if given["source"].lower().endswith(SPEC_SUFFIXES):
        raise Error(f"{given['source']!r} looks like a spec. Write --spec before it.")
    return _with_options(parsing.source(given["source"]), given)


def _compares(given: dict[str, Any]) -> bool:
    return any(name.startswith("other") or name == "models" for name in given)


def _with_options(source: object, given: dict[str, Any]) -> object:
    options = {name: given[name] for name in flags.FILE if name in given}
    is_file = isinstance(read_source(source), Files) or "con" not in given
    return file(source, **options) if options and isinstance(source, str) and is_file else source


def plain_arguments(names: list[str], given: dict[str, Any]) -> dict[str, Any]:
    """Those that do not depend on the table."""
    found = {name: given[name] for name in names if name in given and name not in flags.TABLE}
    _report_zones(given)
    if "by" in found:
        found["by"] = [_group(text, given) for text in found["by"]]
    if own := {metric.name: metric for metric in given.get("define", ())}:
        _use_own_metrics(own, names, found)
    return found


def _group(text: str, given: dict[str, Any]) -> Any:
    return parsing.group(text, given.get("timezone", "UTC"))


def _report_zones(given: dict[str, Any]) -> None:
    """--timezone is for the periods in flags, and a spec's zone for its own."""
    texts = (text for flag in _OF_GROUPS for text in one_or_many(given.get(flag, ())))
    period = next((text for text in texts if split_period(text)[1]), None)
    if "timezone" in given and not period:
        warn(
            "--timezone has no effect here: it is only for a period that a flag names, as in "
            "--by scored_at:day. A spec has a timezone of its own."
        )
    elif period and "spec" in given and "timezone" not in given:
        for zone in dict.fromkeys(m.timezone for m in models(given) if m.timezone != "UTC"):
            warn(
                f"The periods of {period!r} begin in UTC, but those of the spec in {zone}. Say "
                f"which you mean: --timezone {zone} or --timezone UTC."
            )


def arguments(p: Predictions, names: list[str], given: dict[str, Any]) -> dict[str, Any]:
    found = plain_arguments(names, given)
    if "other" in names:
        found["other"] = _other_model(p, given)
        if "on" in given and not (
            "labels" in given and p._table.has_rows_of(found["other"]._table)
        ):
            found["on"] = [next(iter(key)) if isinstance(key, dict) else key for key in given["on"]]
    if "models" in found:
        found["models"] = _competitors(given)
        if "on" in given and "labels" not in given and "on" in names:
            found["on"] = [next(iter(key)) if isinstance(key, dict) else key for key in given["on"]]
    elif "against" in names:
        raise Error("Name the models' score columns: --models A,B.")
    if "query" in names:
        if "query" not in found:
            raise Error("Name the column that says which list a row is in: --query COLUMN.")
        found["query"] = [_group(c, given) for c in found["query"]]
    if "column" in names:
        if "column" not in found:
            raise Error("Name the column whose values are compared: --column COLUMN.")
        found["column"] = _group(found["column"], given)
        return found
    if names[:1] == ["columns"]:
        if "columns" not in found:
            raise Error("Name the columns to slice by: --columns A,B.")
        found["columns"] = [_group(c, given) for c in found["columns"]]
    if "reference" in names and (other := reference(p, given)):
        found["reference"] = other
    elif names[:1] == ["reference"]:
        raise Error(
            "Name the reference: --reference SOURCE, --reference-where or --reference-model."
        )
    if "train" in found:
        if "train_shares" in given:
            raise Error("Give --train or --train-shares, not both.")
        found["train"] = _typed(_sibling(p, _with_options(found["train"], given)), given)
    elif "train_shares" in given:
        found["train"] = given["train_shares"]
    return found


def _use_own_metrics(own: dict[str, Metric], names: list[str], found: dict[str, Any]) -> None:
    if "metrics" in names:
        named = [own.pop(name, name) for name in found.get("metrics", ())]
        found["metrics"] = [*named, *own.values()]
        return
    for side in {"at_least", "at_most"} & found.keys():
        found[side] = {own.get(name, name): bound for name, bound in found[side].items()}
    goal = found.get("metric", next(iter(own)))
    found["metric"] = own.get(goal, goal)


def _competitors(given: dict[str, Any]) -> dict[str, object]:
    known = _spec.models(given["spec"]) if "spec" in given else {}
    shared = {flag: value for flag, value in given.items() if flag not in _OF_ONE_MODEL}
    return {
        name: predictions(shared, known[name]) if name in known else parsing.column(name)
        for name in given["models"]
    }


def _other_model(p: Predictions, given: dict[str, Any]) -> Predictions:
    if "other_model" in given:
        if "spec" not in given:
            raise Error("--other-model names a model of a spec. Give that too: --spec FILE.")
        other = models(given | {"model": given["other_model"]})[0].predictions
        if "other_where" in given:
            warn(
                "--other-where has no effect beside --other-model. Leave it out, or use --and-where."
            )
        return filters.narrowed(_typed(other, given), given)
    changes = {
        name: given[f"other_{name}"] for name in ("source", "where") if f"other_{name}" in given
    }
    if "where" in changes:
        changes["where"] = filters.with_added(changes["where"], given)
        if "where" not in given and (defined := model(given)):
            filters.warn_of_other_where(defined.predictions, given)
    if "source" in changes:
        changes |= {"source": _with_options(changes["source"], given), "types": None}
    if "other_prediction" in given:
        changes |= {
            "prediction": given["other_prediction"],
            "score": given.get("other"),
            "threshold": None,
        }
    elif "other" in given:
        changes |= {"score": given["other"], "prediction": None}
    if "score" in changes and not (changes["score"] and changes["prediction"]):
        changes["score_of"] = None  # a confidence means nothing without its decision
    if not changes:
        raise Error("Name the other model: --other COLUMN, or --other-where or --other-source.")
    other = p.replace(**changes)
    return _typed(other, given) if "source" in changes else other


def reference(p: Predictions, given: dict[str, Any]) -> Predictions | None:
    if "reference_model" in given:
        if "spec" not in given or "reference" in given:
            raise Error("--reference-model names a model of --spec, in place of --reference.")
        found = models(given | {"model": given["reference_model"]})[0].predictions
        found = _typed(
            found.replace(**{n: given[n] for n in ("con", "as_of") if n in given}), given
        )
    elif "reference" in given:
        source = _with_options(given["reference"], given)
        found = _typed(p.replace(source=source, where=None, types=None), given)
    else:
        found = p
    if "reference_where" in given:
        return found.replace(where=filters.with_added(given["reference_where"], given))
    return None if found is p else filters.narrowed(found, given)


def _tuned_thresholds(path: str) -> object:
    import pandas as pd

    def with_times(record: dict[str, Any]) -> dict[str, Any]:
        times = [
            name for name, value in record.items() if re.match(r"\d{4}-\d\d-\d\dT\d", str(value))
        ]
        return record | {name: datetime.fromisoformat(record[name]) for name in times}

    try:
        return pd.DataFrame(
            json.loads(Path(path).read_bytes(), object_hook=with_times), dtype=object
        )
    except (OSError, ValueError) as error:
        raise Error(
            f"Cannot read thresholds from {path!r}: {error}. "
            "Write them with `sqlmetrics best-threshold --format json`."
        ) from None


def _sibling(p: Predictions, source: object) -> Predictions:
    """Another table with the same columns. Conditions and types are about the evaluated one alone."""
    elsewhere = {"con": None, "dialect": None} if isinstance(read_source(source), Files) else {}
    return p.replace(source=source, where=None, types=None, **elsewhere)


@contextmanager
def resources(given: dict[str, Any]) -> Iterator[None]:
    token = _engines.limits.set({name: given[name] for name in flags.RESOURCES if name in given})
    try:
        yield
    finally:
        _engines.limits.reset(token)
