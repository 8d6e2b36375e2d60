"""A bundle that Superset imports: for each model a dashboard, with its charts and datasets."""

from __future__ import annotations

import hashlib
import io
import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import Error, each_warning_once, listing, warn
from sqlmetrics._export import relations, superset_connection, views
from sqlmetrics._export.superset_dashboard import Dashboard
from sqlmetrics._export.superset_datasets import Datasets
from sqlmetrics._writing import replacing

if TYPE_CHECKING:
    from sqlmetrics._spec.building import Model

# Later releases must recognise this comment, or they will refuse to replace the bundle.
_MARK = b"Written by sqlmetrics export. Edit the spec, not this file. "


def bundle(
    models: list[Model], dialect: Dialect, schema: str | None, database: str | None
) -> bytes:
    # A model without a label serves only as a reference, or for checks.
    models = [model for model in models if model.predictions._table.label]
    if not models:
        raise Error("A dashboard needs labels. Give a model of the spec a label.")
    many = [model.name for model in models if not relations.has_rollup(model)]
    reason = (
        f"There is no dashboard for {listing(many)}: it needs a rollup, which is for two classes "
        "without tags, ranked lists or abstentions. "
        "To judge one class against the rest, add a model with positive:."
    )
    if len(many) == len(models):
        raise Error(reason)
    if many:
        warn(reason)
    models = [model for model in models if model.name not in many]
    connection = superset_connection.described(models, dialect, database)
    # Without a `type`, the importers of datasets, charts and dashboards all accept the bundle.
    contents = {"metadata": {}, "databases/connection": connection}
    exported = relations.of(models, dialect)
    with each_warning_once():
        for model in models:
            (rollup,) = (relation for relation in exported[model.name] if relation.is_rollup)
            name = views.qualified(rollup.name, schema, dialect)
            datasets = Datasets(model, rollup.request, name, dialect, connection["uuid"])
            board = Dashboard(datasets)
            for kind, parts in [
                ("datasets", datasets.all),
                ("charts", board.charts),
                ("dashboards", [board.described()]),
            ]:
                contents |= {f"{kind}/{part['uuid']}": part for part in parts}
    # YAML's escapes keep every character of a name, which its Unicode output does not.
    return _zipped(
        {
            f"sqlmetrics/{path}.yaml": yaml.safe_dump(part | {"version": "1.0.0"}).encode()
            for path, part in contents.items()
        }
    )


def update(folder: Path, content: bytes, spec: str, only_model: str | None) -> str:
    """Replaces only a bundle that is as export left it. Returns a line that says what it did."""
    words = [Path(spec).stem, *filter(None, [only_model]), "superset.zip"]
    path = folder / re.sub(r"[^\w.-]", "_", "_".join(words))
    if path.exists() or path.is_symlink():
        old = _as_exported(path)
        if old is None:
            raise Error(
                f"Export did not write {path.name!r} in {str(folder)!r}, or someone has edited it "
                "since. Nothing was changed. Move it away, or choose another --out."
            )
        if old == content:
            return f"{folder} is up to date."
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"Cannot make the folder {str(folder)!r}: {error.strerror}.") from None
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    return f"Wrote {path}"


def _zipped(files: dict[str, bytes]) -> bytes:
    """With no clock, no compression and nothing of the system, so that the bytes never vary."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, content)
        archive.comment = _comment(files)
    return buffer.getvalue()


def _comment(files: dict[str, bytes]) -> bytes:
    parts = (part for name, content in files.items() for part in (name.encode(), content))
    return _MARK + hashlib.sha256(b"\0".join(parts)).hexdigest()[:12].encode()


def _as_exported(path: Path) -> bytes | None:
    if path.is_symlink() or not path.is_file():
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            is_ours = archive.comment.startswith(_MARK) and archive.comment == _comment(
                {name: archive.read(name) for name in archive.namelist()}
            )
        return path.read_bytes() if is_ours else None
    except (OSError, zipfile.BadZipFile):
        return None
