"""Tables whose own columns say which segment, and which system, a row is about."""

from collections import Counter
from dataclasses import replace
from functools import cache

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Column, Key, Role, first_with_role, with_role
from assessments.formats.guessing.table_columns import role_of
from assessments.formats.matching.alignment import arrange
from assessments.formats.matching.segments import describe, identifier
from assessments.formats.names import tidy


def apply_ids(columns: list[Column]) -> list[Column]:
    """One file's columns, keyed by its id column, and with a column a system if it was long."""
    columns = [column for column in columns if column.role != Role.IGNORE]
    documents, names = first_with_role(columns, Role.DOCUMENT), first_with_role(columns, Role.SYSTEM_NAME)
    # A header that is known for segments' ids goes before one that only ends in `id`.
    ids = first_with_role(sorted(columns, key=lambda column: role_of(column.label) != Role.ID), Role.ID)
    rest = [column for column in columns if column.role != Role.ID and column is not names]
    if not rest or any(column.keys for column in columns):
        return rest
    within = [text.strip() for text in documents.texts] if documents else [""] * len(rest[0].texts)
    keys = list(zip(within, map(identifier, ids.texts), strict=True)) if ids else None
    if names is None:
        # Where each row of a table is a whole document, its name serves as the id.
        if not keys and rest[0].lines and len(set(within) - {""}) == len(within) > 1:
            keys = list(zip(within, within, strict=True))
        return [replace(column, keys=keys) for column in rest]
    if keys:
        return _widen(rest, names, keys)
    keys = _keys_by_source(rest, names, within)
    order = list(dict.fromkeys(keys))
    places = {key: place for place, key in enumerate(order)}
    return [
        replace(
            arrange(column, [places[k] for k in column.keys or ()], len(order), order.__getitem__), keys=None
        )
        for column in _widen(rest, names, keys)
    ]


def _keys_by_source(columns: list[Column], names: Column, documents: list[str]) -> list[Key]:
    """Without ids, a system's nth row with some source text is the nth segment with that text."""
    source = first_with_role(columns, Role.SOURCE)
    texts = source.texts if source else [""] * len(documents)
    seen: Counter[tuple[str, str, str]] = Counter()
    keys = []
    for row in zip(documents, texts, names.texts, strict=True):
        seen[row] += 1
        keys.append((row[0], f"{row[1]} #{seen[row]}"))
    return keys


def _widen(columns: list[Column], names: Column, keys: list[Key]) -> list[Column]:
    outputs = with_role(columns, Role.SYSTEM)
    if len(outputs) != 1:
        raise InputError(
            f"{names.file}: a table with a column of system names needs one column of "
            f"translations, not {len(outputs)}."
        )
    rows: dict[str, dict[Key, int]] = {}
    for row, (name, key) in enumerate(zip(map(cache(tidy), names.texts), keys, strict=True)):
        if not name:
            raise InputError(f"{names.at(row)}: the row names no system.")
        if rows.setdefault(name, {}).setdefault(key, row) != row:
            raise InputError(f"{names.at(row)}: a second row of '{name[:60]}' for {describe(key)}.")
    limits.check(len(rows), limits.COLUMNS, names.title, "systems")
    order = list(dict.fromkeys(keys))
    widened = []
    for column in columns:
        if column is outputs[0] or (column.role == Role.TAGS and column.name == outputs[0].label):
            widened += [_of_system(column, name, own, order) for name, own in rows.items()]
        else:
            widened.append(_shared(column, keys))
    return widened


def _of_system(column: Column, name: str, rows: dict[Key, int], order: list[Key]) -> Column:
    role = Role.REFERENCE if role_of(name) == Role.REFERENCE else Role.SYSTEM
    role = Role.TAGS if column.role == Role.TAGS else role
    part = _take(column, {key: rows[key] for key in order if key in rows})
    return replace(part, label=f"{column.label} of {name}", role=role, name=name)


def _shared(column: Column, keys: list[Key]) -> Column:
    """A column that repeats for every system, or is filled in once for each segment."""
    rows: dict[Key, int] = {}
    for row, (key, text) in enumerate(zip(keys, column.texts, strict=True)):
        first = rows.setdefault(key, row)
        if not column.texts[first]:
            rows[key] = row
        elif text and text != column.texts[first]:
            raise InputError(f"{column.at(row)}: differs from an earlier row for {describe(key)}.")
    return _take(column, rows)


def _take(column: Column, rows: dict[Key, int]) -> Column:
    texts = [column.texts[row] for row in rows.values()]
    lines = [column.lines[row] for row in rows.values()] if column.lines else None
    return replace(column, texts=texts, keys=list(rows), lines=lines)
