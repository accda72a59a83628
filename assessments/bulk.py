"""Inserting many rows without building a model instance for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import connection, models, transaction

ROWS_PER_TRANSACTION = 2000


def batches(ids: list[int], size: int = ROWS_PER_TRANSACTION) -> Iterator[list[int]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows of database-ready values for `fields`; other fields get their defaults.

    Outside a transaction, each batch commits by itself, so that evaluators' verdicts get their turn.
    """
    columns = {field.name: field for field in model._meta.concrete_fields if not field.primary_key}
    given = [columns.pop(name.removesuffix("_id")) for name in fields]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in columns.values())
    names = [connection.ops.quote_name(str(field.column)) for field in [*given, *columns.values()]]
    target = f"{model._meta.db_table} ({', '.join(names)})"
    remaining = iter(rows)
    while batch := [(*row, *defaults) for row in islice(remaining, ROWS_PER_TRANSACTION)]:
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in batch:
                        copy.write_row(row)
            else:
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})", batch)
