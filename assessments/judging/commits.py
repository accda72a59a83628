"""On SQLite, answers that arrive together share a commit, since the disk takes most of a commit's time."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import connection, transaction

# It takes a cursor, and returns the function that reads the reply once the lock is given back.
Write = Callable[[Any], Callable[[], Any]]


class Commits:
    def __init__(self) -> None:
        self._waiting: list[Write] = []
        self._outcomes: dict[Write, Any] = {}
        self._turn = threading.Condition()
        self._is_busy = False

    def run(self, write: Write) -> Any:
        """Call it in a transaction, perhaps on another thread, and return its reply once that is on disk.

        It must be safe to run again, even after it was committed. If it raises, it has stored nothing.
        """
        # PostgreSQL has many writers, and campaigns should not wait for each other.
        outcome = self._in_company(write) if connection.vendor == "sqlite" else None
        return outcome or _commit([write], [])[write]

    def _in_company(self, write: Write) -> Any:
        """None if any failed or was refused. Each then tries alone, and gets only its own error."""
        with self._turn:
            self._waiting.append(write)
            self._turn.wait_for(lambda: write in self._outcomes or not self._is_busy)
            if write in self._outcomes:
                return self._outcomes.pop(write)
            self._is_busy = True
            self._waiting.remove(write)
        group, committed = [write], {}
        try:
            with suppress(Exception):
                committed = _commit(group, self._waiting)
        finally:
            with self._turn:
                self._outcomes |= {each: committed.get(each) for each in group[1:]}
                self._is_busy = False
                self._turn.notify_all()
        return committed.get(write)


def _commit(group: list[Write], waiting: list[Write]) -> dict[Write, Any]:
    """Those that come to wait meanwhile join the group. They are few, as each has a turn in Django."""
    replies = {}
    with connection.repeating_cursor() as cursor:  # type: ignore[attr-defined]
        with transaction.atomic():
            for write in group:
                replies[write] = write(cursor)
                while waiting:
                    group.append(waiting.pop(0))
        return {write: reply() for write, reply in replies.items()}
