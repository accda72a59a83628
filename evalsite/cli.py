"""The `evalsite` command, which `manage.py` runs too."""

import fcntl
import os
import sys

from assessments.errors import InputError

NEED_NO_DATABASE = {"help", "--help", "-h", "--version", "check", "makemigrations", "migrate"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        if command == "score":
            from metrics.scoring.command import main as score

            sys.exit(score(sys.argv[2:]))
        run_django(command)
    except InputError as error:
        sys.exit(f"Error: {error}")


def run_django(command: str) -> None:
    # Imported here so that `evalsite score` starts without Django.
    import django
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
    django.setup()
    if command not in NEED_NO_DATABASE:
        migrate()
    execute_from_command_line(["evalsite", *sys.argv[1:]])


def migrate() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
