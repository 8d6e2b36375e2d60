"""PostgreSQL and Redshift, through any driver. psycopg 3 has a better way, in psycopg.py."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress

from sqlmetrics._engines.dbapi import DBAPI
from sqlmetrics._request import types

SETTINGS = {
    "jit": "off",  # compiling our many expressions takes longer than it saves, up to half a minute
    "extra_float_digits": "3",  # fewer would round the doubles that we receive
    "DateStyle": "ISO",  # for output; the order of day and month in the user's SQL stays
}
# When the transaction began, and whether it has written.
_TRANSACTION = "SELECT CAST(now() AS TEXT), txid_current_if_assigned() IS NOT NULL"


def setting(values: Mapping[str, str], *, local: bool) -> str:
    """A statement that makes these settings, as far as the server has them."""
    calls = (
        f"CASE WHEN current_setting('{name}', true) <> '{value}' "
        f"THEN set_config('{name}', '{value}', {local}) END"
        for name, value in values.items()
    )
    return f"SELECT {', '.join(calls)}"


class Postgres(DBAPI):
    codes = types.by_code(
        boolean=(16,),
        integer=(20, 21, 23),
        double=(701,),
        number=(700, 1700),
        text=(25, 1043),
        symbol=(19, 1042),
        date=(1082,),
        timestamp=(1114,),
        timestamptz=(1184,),
        nested=(1000, 1005, 1007, 1009, 1015, 1016, 1021, 1022, 1231),
    )

    def undisturbed(self, sql: str) -> AbstractContextManager[None]:
        is_open = self._in_transaction()
        if self.dialect == "redshift":
            return self._on_redshift(is_open)
        if is_open:
            return self._in_users_transaction()
        # ADBC keeps it private.
        if any(getattr(self.connection, name, False) for name in ("autocommit", "_autocommit")):
            return self._with_settings(local=False)
        return self._in_own_transaction()

    def _in_transaction(self) -> bool:
        if adbc := getattr(self.connection, "adbc_connection", None):
            with suppress(Exception):
                return bool(adbc.get_option("adbc.postgresql.transaction_status") != "idle")
            return not self.connection._autocommit
        if info := getattr(self.connection, "info", None):
            return bool(info.transaction_status)
        default = not getattr(self.connection, "autocommit", False)
        return bool(getattr(self.connection, "in_transaction", default))

    @contextmanager
    def _with_settings(self, *, local: bool) -> Iterator[None]:
        found = self.row(
            "SELECT " + ", ".join(f"current_setting('{n}', true) AS {n}" for n in SETTINGS)
        )
        self.row(setting(SETTINGS, local=local))
        try:
            yield
        finally:
            with suppress(Exception):
                self.row(setting(dict(zip(SETTINGS, found, strict=True)), local=local))

    @contextmanager
    def _in_users_transaction(self) -> Iterator[None]:
        """An error would abort it."""
        began, _ = self.row(_TRANSACTION)
        self.execute("SAVEPOINT sqlmetrics")
        try:
            with self._with_settings(local=True):
                yield
        except BaseException:
            # After a lost connection there is nothing to restore, and the first error matters.
            with suppress(Exception):
                self.execute("ROLLBACK TO SAVEPOINT sqlmetrics")
                self.execute("RELEASE SAVEPOINT sqlmetrics")
            raise
        # Another thread's commit takes the savepoint with it.
        if self.row(_TRANSACTION)[0] == began:
            self.execute("RELEASE SAVEPOINT sqlmetrics")
        else:
            self._end_unless_written()

    @contextmanager
    def _in_own_transaction(self) -> Iterator[None]:
        """The driver begins one, which would stay open."""
        try:
            with self._with_settings(local=True):
                yield
        except BaseException:
            with suppress(Exception):
                self.connection.rollback()
            raise
        self._end_unless_written()

    def _end_unless_written(self) -> None:
        """A transaction in which another thread has written is that thread's to end."""
        if not self.row(_TRANSACTION)[1]:
            self.connection.commit()

    @contextmanager
    def _on_redshift(self, is_open: bool) -> Iterator[None]:
        """It has neither savepoints nor these settings."""
        try:
            yield
        finally:
            if not is_open:
                with suppress(Exception):
                    self.connection.rollback()

    def cancel(self) -> None:
        # redshift_connector has no way of its own.
        if key := getattr(self.connection, "_backend_key_data", None):
            self.from_another_connection(f"SELECT pg_cancel_backend({int.from_bytes(key[:4])})")
        elif cancel := getattr(self.cursor, "adbc_cancel", None):
            cancel()
        else:
            super().cancel()

    def explain(self, error: Exception) -> str:
        message = super().explain(error).partition("\nLINE ")[0]
        if "out of range: underflow" in message:
            message += (
                ". A product was too small for a double, mostly from a tiny weight or score. Count "
                "those as 0, as with weight=sm.expr('CASE WHEN w < 1e-30 THEN 0 ELSE w END')."
            )
        elif re.search("cannot cast type|cannot be matched|operator does not exist", message):
            message += (
                ". Cast the column at fault, as with sm.expr('CAST(id AS TEXT)'), or "
                "sm.expr('CAST(amount AS NUMERIC)') for money."
            )
        return message
