"""Costly data that many tests start from. A process builds it once, and then copies its rows."""

from functools import wraps

from django.apps import apps
from django.db import connection, transaction

from assessments.models import TestSet


def built_once(build):
    """For a function of an owner that returns a model instance, and leaves nothing but rows behind."""
    kept = []

    @wraps(build)
    def give(owner):
        assert not TestSet._base_manager.exists(), "The copied rows keep their ids, so they must come first."
        if kept:
            model, pk, tables = kept
            _insert(tables, owner)
        else:
            built = build(owner)
            model, pk, tables = kept[:] = type(built), built.pk, list(_tables())
        return model.objects.get(pk=pk)

    return give


def _tables():
    with connection.cursor() as cursor:
        for app in ("assessments", "metrics", "projects"):
            for model in apps.get_app_config(app).get_models(include_auto_created=True):
                cursor.execute(f"SELECT * FROM {model._meta.db_table}")
                if rows := cursor.fetchall():
                    yield model._meta.db_table, [column[0] for column in cursor.description], rows


def _insert(tables, owner):
    with transaction.atomic(), connection.cursor() as cursor:
        for table, columns, rows in tables:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows)
            if "owner_id" in columns:
                cursor.execute(f"UPDATE {table} SET owner_id = %s WHERE owner_id IS NOT NULL", [owner.pk])
