"""What every engine offers: run text, and name the types of a query's columns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeAlias

from sqlmetrics import _dialects
from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import Error, redacted
from sqlmetrics._request.sources import Source
from sqlmetrics._request.types import Kind

if TYPE_CHECKING:
    import pandas as pd

# Each column's name and kind. None is a kind that we cannot tell, or have no use for.
Schema: TypeAlias = list[tuple[str, Kind | None]]


class Engine(ABC):
    """One call's use of a connection. Whatever it opens or registers goes on `cleanup`."""

    def __init__(self, cleanup: ExitStack, dialect: str) -> None:
        self.cleanup = cleanup
        self.dialect = dialect
        self.secrets: list[str] = []
        self.reconnect: Callable[[], Any] | None = None  # opens a second connection

    def spelling(self) -> Dialect:
        """The dialect in which to write for this connection, as it is set up."""
        return _dialects.named(self.dialect)

    def vet_zones(self) -> None:  # noqa: B027
        """Raises if a setting would spoil the conversion of times to a zone."""

    def without_secrets(self, message: str) -> str:
        return redacted(message, self.secrets)

    @abstractmethod
    def fetch(self, sql: str) -> pd.DataFrame:
        """The whole result, or a DatabaseError."""

    @abstractmethod
    def describe(self, sql: str) -> Schema:
        """The columns of a query that has no rows."""

    @abstractmethod
    def attach(self, source: Source) -> Source:
        """The source in a form that SQL can name."""

    @abstractmethod
    def cancel(self) -> None:
        """Stop the running statement. Called from another thread."""

    def limit(self, settings: Mapping[str, object]) -> None:
        raise Error(f"Memory and threads can be set only for DuckDB, not for {self.dialect}.")

    def fetch_long(self, sql: str) -> pd.DataFrame:
        """For a result that may have millions of rows."""
        return self.fetch(sql)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return list(self.fetch(sql).itertuples(index=False, name=None))

    def progress(self) -> float | None:
        """How much of the running statement is done, from 0 to 1. Called from another thread."""
        return None
