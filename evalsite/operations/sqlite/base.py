"""Django's SQLite backend, with writers queued on a file lock.

SQLite before 3.51.3 can lose commits in WAL mode when a checkpoint races a writer. Checkpoints run
inside a commit, so a lock held until the commit returns rules the race out. It also wakes the next
writer at once, where SQLite's own busy handler sleeps for up to 100 ms.
"""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.db.backends.sqlite3 import base

from evalsite.operations.disk import private_file


class Connection(sqlite3.Connection):
    lock: IO[str]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock for one statement, or until the end of the transaction that it opens."""
        if not self.in_transaction:
            fcntl.flock(self.lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            if not self.in_transaction:
                fcntl.flock(self.lock, fcntl.LOCK_UN)

    def commit(self) -> None:
        with self.writing():
            super().commit()

    def rollback(self) -> None:
        with self.writing():
            super().rollback()

    def close(self) -> None:
        super().close()
        self.lock.close()


class Cursor(base.SQLiteCursorWrapper):
    connection: Connection
    returned: Iterator[Any] | None = None

    def execute(self, query: str, params: Any = None) -> Any:
        self.returned = None
        if self.connection.in_transaction or query.lstrip()[:6].upper() == "SELECT":
            return super().execute(query, params)
        with self.connection.writing():
            super().execute(query, params)
            if self.description:
                # A lone INSERT ... RETURNING commits only once its rows are read.
                self.returned = iter(super().fetchall())
        return self

    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        is_plain = param_names is None and "%%" not in query
        return query.replace("%s", "?") if is_plain else super().convert_query(query, param_names=param_names)

    def executemany(self, query: str, param_list: Any) -> Any:
        with self.connection.writing():
            return super().executemany(query, param_list)

    def fetchone(self) -> Any:
        return super().fetchone() if self.returned is None else next(self.returned, None)

    def fetchmany(self, size: Any = 1) -> list[Any]:
        return super().fetchmany(size) if self.returned is None else list(self.returned)

    def fetchall(self) -> list[Any]:
        return super().fetchall() if self.returned is None else list(self.returned)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        path = private_file(Path(self.settings_dict["NAME"]))  # SQLite gives its other files the same mode.
        connection: Connection = super().get_new_connection({**conn_params, "factory": Connection})
        connection.lock = private_file(Path(f"{path}.lock")).open("w")
        return connection

    def repeating_cursor(self) -> Any:
        """SQLite keeps its statements prepared anyway."""
        return self.cursor()

    def create_cursor(self, name: str | None = None) -> Cursor:
        cursor: Cursor = self.connection.cursor(factory=Cursor)
        return cursor
