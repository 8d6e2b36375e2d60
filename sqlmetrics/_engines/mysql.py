"""MySQL and MariaDB."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlmetrics._engines.dbapi import DBAPI
from sqlmetrics._request import types

_SETTINGS = {
    "sql_select_limit": str(2**64 - 1),
    # Sorting, and so a window's partitions, looks only at this many bytes of a text.
    "max_sort_length": "CAST(GREATEST(@@session.max_sort_length, 1024) AS UNSIGNED)",
    # One would read NOT a IS NULL as (NOT a) IS NULL, and the other add spaces to labels.
    "sql_mode": (
        "REPLACE(REPLACE(@@session.sql_mode, 'HIGH_NOT_PRECEDENCE', ''), "
        "'PAD_CHAR_TO_FULL_LENGTH', '')"
    ),
}


class MySQL(DBAPI):
    # BLOB and TEXT share their codes.
    codes = types.by_code(
        integer=(1, 2, 3, 8, 9),
        double=(5,),
        number=(0, 4, 246),
        text=(15, 249, 250, 251, 252, 253),
        symbol=(247, 254),
        date=(10,),
        timestamp=(7, 12),
    )

    @contextmanager
    def undisturbed(self, sql: str) -> Iterator[None]:
        # MariaDB ignores the hint that sets the zone for one statement.
        settings = _SETTINGS | ({"time_zone": "'+00:00'"} if "SET_VAR(time_zone" in sql else {})
        change = (
            f"@sqlmetrics_{name} = @@session.{name}, @@session.{name} = {value}"
            for name, value in settings.items()
        )
        restore = (f"@@session.{n} = @sqlmetrics_{n}, @sqlmetrics_{n} = NULL" for n in settings)
        self.execute(f"SET {', '.join(change)}")
        was_open = self._in_transaction()
        try:
            yield
        finally:
            with suppress(Exception):
                self.execute(f"SET {', '.join(restore)}")
                # Left open, it would hold locks, and hide later commits from the user.
                if self._in_transaction() and not was_open:
                    self.connection.rollback()

    def explain(self, error: Exception) -> str:
        message = super().explain(error)
        if "Too many WITH elements" in message:
            message += ". MariaDB allows 64: ask for fewer checks, metrics or models at a time."
        return message

    def _in_transaction(self) -> bool:
        """As of the last reply. True where the driver does not tell, so that we end nothing."""
        status = getattr(self.connection, "server_status", 1)
        return bool(getattr(self.connection, "in_transaction", status & 1))

    def cancel(self) -> None:
        identify = getattr(self.connection, "thread_id", None)
        number = identify() if identify else self.connection.connection_id
        self.from_another_connection(f"KILL QUERY {int(number)}")
