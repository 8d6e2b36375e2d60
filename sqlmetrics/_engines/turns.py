"""Calls from several threads on one connection take turns."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class _Turn:
    thread: int
    resource: str
    connection: int | None

    def waits_for(self, other: _Turn) -> bool:
        connections = {self.connection, other.connection}
        may_share = len(connections) == 1 or None in connections
        return self.resource == other.resource and may_share and self.thread != other.thread


_changed = threading.Condition()
_taken: list[_Turn] = []


@contextmanager
def turn(resource: str, connection: object | None = None) -> Iterator[None]:
    """A turn on an engine or a setting. Without a connection, it waits for all of them."""
    mine = _Turn(threading.get_ident(), resource, None if connection is None else id(connection))
    with _changed:
        _changed.wait_for(lambda: not any(map(mine.waits_for, _taken)))
        _taken.append(mine)
    try:
        yield
    finally:
        with _changed:
            _taken.remove(mine)
            _changed.notify_all()


def depth() -> int:
    """How many turns this thread holds: one call may make another."""
    with _changed:
        return sum(taken.thread == threading.get_ident() for taken in _taken)


def _forget_other_threads() -> None:
    global _changed
    _changed = threading.Condition()
    _taken[:] = [taken for taken in _taken if taken.thread == threading.get_ident()]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
