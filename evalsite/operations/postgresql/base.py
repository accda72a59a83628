"""Django's PostgreSQL backend, fit for a pooler that runs each transaction in another session."""

from functools import cached_property
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """Outside a transaction, a server-side cursor would be left behind in the session that opened it."""
        return super().chunked_cursor() if self.in_atomic_block or not self.is_pooled else self.cursor()

    def repeating_cursor(self) -> Any:
        """Prepares its statements, since planning takes most of their time. A pooler would lose them."""
        if self.is_pooled:
            return self.cursor()
        self.cursor().close()  # Connects, or reconnects.
        self.connection.prepare_threshold = 1  # Django's own cursors never prepare.
        return CursorWrapper(psycopg.Cursor(self.connection), self)

    @cached_property
    def is_pooled(self) -> bool:
        """A pooler greets its clients with a process id that it has made up."""
        with self.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return bool(cursor.fetchone()[0] != self.connection.info.backend_pid)
