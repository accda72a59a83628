"""Django's PostgreSQL backend, fit for a pooler that runs each transaction in another session."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """Outside a transaction, a server-side cursor would be left behind in the session that opened it."""
        return super().chunked_cursor() if self.in_atomic_block or not self.is_pooled else self.cursor()

    @contextmanager
    def repeating_cursor(self) -> Iterator[Any]:
        """Prepares its statements, since planning takes most of their time. A pooler would lose them."""
        self.cursor().close()  # Connects, or reconnects.
        connection = self.connection
        connection.prepare_threshold = None if self.is_pooled else 1  # Django's own cursors never prepare.
        try:
            with CursorWrapper(psycopg.Cursor(connection), self) as cursor:
                yield cursor
        finally:  # Or psycopg keeps the text of the last hundred queries, uploads and all.
            connection.prepare_threshold = None

    @cached_property
    def is_pooled(self) -> bool:
        """A pooler greets its clients with a process id that it has made up."""
        with self.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return bool(cursor.fetchone()[0] != self.connection.info.backend_pid)
