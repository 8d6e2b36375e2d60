"""Small statements that size a result, choose a curve or explain an error."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._errors import listing
from sqlmetrics._request.base import Request
from sqlmetrics._request.references import Param, Reference

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Session


@dataclass(frozen=True, kw_only=True)
class Probe(Request):
    """A file of templates/probes/, put to a table's rows."""

    table: Any
    template: str
    subject: str = ""
    head: int | None = None  # look only at this many rows
    sampled_percent: float | None = None

    def build(self, sql: Any) -> None:
        if self.subject == "rows":  # an engine may know their number without reading them
            sql.add_source(self, *self.reads[0])
        else:
            self.table.add_rows(sql, self, sampled_percent=self.sampled_percent)
        sql.result(f"probes/{self.template}", self, shows_groups=False)


@dataclass(frozen=True, kw_only=True)
class SourceProbe(Request):
    """A file of templates/probes/, put to some columns of one source as they are."""

    template: str
    read: tuple[tuple[str, Reference | Param], ...] = ()

    @property
    def columns(self) -> dict[str, Reference | Param]:
        return dict(self.read)

    def build(self, sql: Any) -> None:
        if self.read:
            sql.add_source(self, self.table, self.columns)
        sql.result(f"probes/{self.template}", self)


class WholeRows(Request):
    """Attaches a source with all of its columns."""

    reads_whole_rows = True


def count(session: Session, q: Request, subject: str, head: int | None = None) -> int:
    """The number of "rows", "groups" or distinct "scores", in all rows or in the first `head`."""
    table = replace(q.table, values=())
    probe = Probe(table=table, groups=q.groups, template="size", subject=subject, head=head)
    return int(session.first_row(probe)[0])


def repeated_keys(q: Request) -> SourceProbe:
    """Some keys that a table of labels holds more than once."""
    keys = tuple((f"key_{i}", theirs) for i, (_, theirs) in enumerate(q.table.on, 1))
    return SourceProbe(table=q.table.of_labels, template="repeated_keys", read=keys)


def keys_in(found: pd.DataFrame) -> str:
    rows = found.drop_duplicates().astype(object).to_numpy().tolist()
    return listing((row[0] if len(row) == 1 else tuple(row) for row in rows), 3)
