"""The whole database as one zip file, which either kind of database can read back.

The file holds `manifest.json` (migrations, columns and row counts) and a JSON Lines file for
each table. It is written and read with the models as of its own migrations, then migrated forward.
"""

import base64
import json
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from assessments.bulk import batch_rows, batches, insert_rows
from assessments.errors import InputError
from evalsite.environment import WRONG_SITE
from metrics.models import Run

from . import disk
from .database import Migrations, applied_migrations, apply_migrations, changing_tables

FORMAT = "evalsite backup 1"
MANIFEST = "manifest.json"
# A site without these is empty.
CONTENTS = ("auth.user", "assessments.testset")
# Running processes and logins mean nothing on another site, and reports are computed again.
TRANSIENT = {
    "reports.storedreport",
    "reports.storedarray",
    "projects.storedprojectreport",
    "sessions.session",
    "evalsite.heartbeat",
    "evalsite.submission",
    "assessments.ratecount",
}
# JSON and the databases agree on the values of these.
PLAIN_FIELDS = (
    models.IntegerField,
    models.ForeignKey,
    models.BooleanField,
    models.CharField,
    models.TextField,
)

Model = type[models.Model]
Tables = dict[str, dict[str, Any]]


def site_is_empty() -> bool:
    return not any(apps.get_model(label).objects.exists() for label in CONTENTS)


def write_backup(path: Path) -> int:
    """Save one moment of the database, without holding up writers. Returns the row count."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = disk.private_file(Path(folder) / "backup.zip")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            tables = _write_archive(archive)
        if _is_empty(tables):
            raise InputError(f"This site is empty, so nothing was saved. {WRONG_SITE}")
        disk.sync(draft)
        draft.replace(path)
    with suppress(OSError):  # Not every folder can be opened or synced.
        disk.sync(path.parent)
    return _rows(tables)


def restore_backup(path: Path, before: Callable[[], None]) -> int:
    """Replace the database's contents, entirely or not at all. Returns the row count.

    `before` is called once the file is known for a backup that this version can restore.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise InputError(f"{path} is not in this version's backup format.")
            migrations, tables = {tuple(key) for key in manifest["migrations"]}, manifest["tables"]
            if not migrations <= MigrationLoader(None).graph.nodes.keys():
                raise InputError("This backup was made by a newer evalsite. Upgrade, then restore it.")
            if _is_empty(tables):
                raise InputError(f"{path} holds no accounts or test sets, so nothing was restored.")
            before()
            with changing_tables():
                _read_archive(archive, tables, _empty_tables_as_of(migrations))
                apply_migrations()
                _cancel_runs()
            return _rows(tables)
    except (zipfile.BadZipFile, zlib.error, json.JSONDecodeError, KeyError) as error:
        raise InputError(f"{path} is damaged, or is not an evalsite backup: {error}") from error
    except (DataError, IntegrityError) as error:
        raise InputError(f"This database refuses a row of {path}: {error}") from error


def _cancel_runs() -> None:
    """They went on after the backup, so going on from it would send and pay for the same text unasked."""
    from metrics.learned import runs  # Late, since it loads NumPy.

    runs.cancel_all(Run.objects.all())


def _is_empty(tables: Tables) -> bool:
    return not any(tables[label]["rows"] for label in CONTENTS if label in tables)


def _rows(tables: Tables) -> int:
    return sum(table["rows"] for table in tables.values())


def _write_archive(archive: zipfile.ZipFile) -> Tables:
    with _snapshot():
        loader = MigrationLoader(connection)
        migrations = sorted(applied_migrations(loader))
        tables = {
            model._meta.label_lower: _write_table(archive, model)
            for model in _models(loader.project_state(migrations).apps)
            if model._meta.label_lower not in TRANSIENT
        }
    manifest = {"format": FORMAT, "migrations": migrations, "tables": tables}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return tables


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # atomic() would take SQLite's write lock.
    connection.ensure_connection()
    connection.connection.execute("BEGIN DEFERRED")
    try:
        yield
    finally:
        connection.connection.rollback()


def _write_table(archive: zipfile.ZipFile, model: Model) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.local_concrete_fields]
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    rows = model._base_manager.order_by().values_list(*columns).iterator(batch_rows(model))
    count = 0
    with archive.open(f"{model._meta.label_lower}.jsonl", "w", force_zip64=True) as file:
        for batch in batches(rows, batch_rows(model)):
            file.write("".join(f"{encode(row)}\n" for row in batch).encode(errors="replace"))
            count += len(batch)
    return {"columns": columns, "rows": count}


def _as_text(value: object) -> str:
    """The form that the value's field reads back with `to_python`."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _empty_tables_as_of(migrations: Migrations) -> Apps:
    """Older tables are made afresh, since a migration cannot always be undone."""
    loader = MigrationLoader(connection)
    if applied_migrations(loader) != migrations:
        with connection.schema_editor() as editor:
            for name in [*_table_names(apps), "django_migrations"]:
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
        MigrationExecutor(connection).migrate(sorted(migrations))
    registry = loader.project_state(sorted(migrations)).apps
    _execute(connection.ops.sql_flush(no_style(), _table_names(registry)))
    return registry


def _read_archive(archive: zipfile.ZipFile, tables: Tables, registry: Apps) -> None:
    # Tables come in any order, and a migration that adds a foreign key leaves it checked at once.
    _execute(["SET CONSTRAINTS ALL DEFERRED"] if connection.vendor == "postgresql" else [])
    for label, table in tables.items():
        model = registry.get_model(label)
        insert_rows(model, table["columns"], _read_table(archive, model, table["columns"]))
        if model._base_manager.count() != table["rows"]:
            raise zipfile.BadZipFile(f"rows of {label} are missing")
    connection.check_constraints()
    _execute(connection.ops.sequence_reset_sql(no_style(), _models(registry)))
    _execute(["ANALYZE"] if connection.vendor == "postgresql" else [])


def _read_table(archive: zipfile.ZipFile, model: Model, columns: list[str]) -> Iterator[list[Any]]:
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields = [by_name[column] for column in columns]
    encoded = [(index, field) for index, field in enumerate(fields) if not isinstance(field, PLAIN_FIELDS)]
    database = transaction.get_connection()  # `connection` is a proxy, and slow
    with archive.open(f"{model._meta.label_lower}.jsonl") as file:
        for line in file:
            row = json.loads(line.decode())
            for index, field in encoded:
                row[index] = field.get_db_prep_save(field.to_python(row[index]), database)
            yield row


def _models(registry: Apps) -> list[Model]:
    every_model = registry.get_models(include_auto_created=True)
    return [model for model in every_model if model._meta.managed and not model._meta.proxy]


def _table_names(registry: Apps) -> list[str]:
    return [model._meta.db_table for model in _models(registry)]


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
