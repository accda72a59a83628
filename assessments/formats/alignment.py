"""Lines columns up: by document and id where they have them, and otherwise by position."""

from collections.abc import Iterator
from dataclasses import replace

from assessments.errors import InputError
from assessments.formats.lines import equalize
from assessments.formats.records import TRANSLATIONS, Column, Key, Role, Text
from assessments.formats.shifts import SHIFTS, ShiftFinder
from assessments.formats.tables import shorten


def align(columns: list[Column], count: int | None = None) -> list[Column]:
    """The columns in the order of the first, which is the source, and all of one length."""
    order = columns[0].keys or _order_without_source(columns)
    arranged = [arrange(column, order) if column.keys and order else column for column in columns]
    files = [(column.file, column.texts) for column in arranged]
    try:
        # A stored source is no file, and has the right length.
        texts = equalize(files) if count is None else [files[0][1], *equalize(files[1:], count)]
    except InputError as error:
        raise InputError(" ".join([str(error), *_where_they_part(arranged)])) from None
    return [replace(column, texts=lines) for column, lines in zip(arranged, texts, strict=True)]


def _where_they_part(columns: list[Column]) -> Iterator[str]:
    """For a file that is a line or two off, the count alone does not say where to look."""
    source = columns[0].texts
    for column in columns[1:]:
        size = min(len(source), len(column.texts))
        if size and column.role in TRANSLATIONS and 0 < abs(len(source) - len(column.texts)) <= max(SHIFTS):
            yield from ShiftFinder(source[:size]).check(Text(column.file, column.texts[:size]))


def _order_without_source(columns: list[Column]) -> list[Key] | None:
    """Beside a source without ids, ids that just number its lines are taken as line numbers."""
    keys = next((column.keys for column in columns if column.keys), None)
    if keys:
        numbers = {identifier for _, identifier in keys}
        for first in (0, 1):
            if numbers == {str(number) for number in range(first, len(keys) + first)}:
                return sorted(keys, key=lambda key: int(key[1]))
    return keys


def arrange(column: Column, order: list[Key]) -> Column:
    """The column's texts in the given order. Only a system must have every segment."""
    keys = column.keys or []
    if keys == order:
        return column
    wanted = order
    if {document for document, _ in keys}.isdisjoint(document for document, _ in order):
        # Documents are absent on one side, or named after each file: ids alone have to do.
        bare = [("", identifier) for _, identifier in order]
        if len(set(bare)) == len(bare):
            keys, wanted = [("", identifier) for _, identifier in keys], bare
        elif [key[1] for key in keys] == [key[1] for key in order] and not keys[0][0]:
            return replace(column, keys=order)
    rows = _rows_by_key(column, keys, wanted)
    missing = [key for key in wanted if key not in rows]
    if missing and column.role in (Role.SYSTEM, Role.SOURCE):
        raise InputError(
            f"{column.title}: {len(missing):,} of {len(order):,} segments are missing, "
            f"the first being {describe(missing[0])}. Add them, empty if need be, or leave it out."
        )
    places = [rows.get(key) for key in wanted]
    texts = ["" if row is None else column.texts[row] for row in places]
    lines = column.lines and [0 if row is None else column.lines[row] for row in places]
    return replace(column, texts=texts, keys=order, lines=lines)


def _rows_by_key(column: Column, keys: list[Key], order: list[Key]) -> dict[Key, int]:
    known = set(order)
    rows: dict[Key, int] = {}
    for row, key in enumerate(keys):
        if key not in known:
            raise InputError(f"{column.at(row)}: the source has no {describe(key)}.")
        if rows.setdefault(key, row) != row:
            raise InputError(f"{column.at(row)}: {describe(key)} comes a second time.")
    if len(known) < len(order):
        raise InputError(f"{column.title}: cannot be aligned, since ids repeat in the source.")
    return rows


def describe(key: Key) -> str:
    document, identifier = key
    return f"segment '{shorten(identifier)}'" + (f" of '{shorten(document)}'" if document else "")
