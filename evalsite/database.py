"""Bringing the database up to date, once, however many processes start together."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from assessments.errors import InputError

ADVISORY_LOCK = int.from_bytes(b"evalsite")


def migrate() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(
            key not in loader.graph.nodes
            for key in loader.applied_migrations
            if key[0] in loader.migrated_apps
        ):
            raise InputError(
                "This database belongs to a newer evalsite. Upgrade, or restore an older backup."
            )
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            connection.close()  # Which ends the lock.
    else:
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
