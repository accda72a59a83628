"""Excel workbooks: which of their sheets make the table."""

import datetime
import io
import re
import zipfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import ZIP_ERRORS, zip_members
from assessments.formats.columns import Layout
from assessments.formats.files import File

from .grid import SHEET, Grid, Row, shorten, simplify
from .headers import IsRow, Known, recognised, tabulate

# The address of a cell that has content. Excel also lists those that are only formatted.
CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)([0-9]{1,12})["'][^<>]*(?<!/)>""")
ASIDE = re.compile(r"(?i)\s*(examples?|samples?|templates?|instructions?|read ?me|legend|notes?)\s*")
EXAMPLE_ROWS = 5  # a sheet with fewer may only show how to fill in another


def read_workbook(file: File, known: Known, is_row: IsRow | None = None) -> Grid:
    """The sheets that the user picked, or else those that best pass for one table, joined."""
    measure(file)
    tables: dict[str, Grid] = {}
    errors = []
    with _opened(file) as book:
        names = book.sheet_names
        if unknown := [name for name in file.sheets if name not in names]:
            raise InputError(f"{file.name}: no sheet is called '{unknown[0]}'. It has: {_listed(names)}.")
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in dict.fromkeys(file.sheets or visible):
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            try:
                tables[name] = tabulate(file, partial(_rows, sheet), known, is_row)
            except InputError as error:
                errors.append(f"{error} (sheet '{name}')" if len(names) > 1 else str(error))
    if not tables or (file.sheets and errors):
        raise InputError(errors[0] if errors else f"{file.name}: all its sheets are hidden.")
    read = list(tables) if file.sheets else _choose(tables, known)
    table = _join(file, {name: tables[name] for name in read}) if len(read) > 1 else tables[read[0]]
    table.layout = Layout(tables[read[0]].layout.header_row, names, read)
    if len(tables) > 1 and not file.sheets:
        table.notes.append(sheets_note(table, list(tables)))
    return table


def sheets_note(table: Grid, names: list[str]) -> str:
    """Which of these sheets it was read from."""
    read = table.layout.read
    others = [name for name in names if name not in read]
    what = f"the sheets {_listed(read)} are joined" if len(read) > 1 else f"the sheet {_listed(read)} is read"
    return f"{table.file.name}: {what}." + (f" Left out: {_listed(others)}." if others else "")


def sheet_names(file: File) -> list[str]:
    measure(file)
    with _opened(file) as book:
        return book.sheet_names


def measure(file: File, most: int = limits.UNPACKED_BYTES) -> tuple[int, int]:
    """Its unpacked size, and how many cells its sheets span.

    Each is loaded as a full grid, so one far-off cell would take all the memory there is.
    """
    size = cells = 0
    try:
        for _, data in zip_members(file, min(most, limits.unpacked_allowance(len(file.data)))):
            letters, rows = set(), 0
            for cell in CELL.finditer(data):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            columns = max(map(_column_number, letters), default=0)
            size, cells = size + len(data), cells + rows * columns
            limits.check(columns, limits.COLUMNS, file.name, "columns")
            limits.check(cells, limits.CELLS, file.name, "cells")
    except (*ZIP_ERRORS, zipfile.LargeZipFile):
        raise InputError(f"{file.name}: not an XLSX workbook, or one with a password.") from None
    return size, cells


@contextmanager
def _opened(file: File) -> Iterator[CalamineWorkbook]:
    try:
        yield CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    except InputError:
        raise
    except (CalamineError, OverflowError, ValueError) as error:
        raise InputError(f"{file.name}: the workbook cannot be read ({str(error)[:200]}).") from None


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[:4].upper()[::-1]))


def _choose(tables: dict[str, Grid], known: Known) -> list[str]:
    """The sheet with the most fitting header, and those that go on from it under the same headings."""

    def fit(table: Grid) -> tuple[int, ...]:
        found = recognised(table.header, known)
        return min(found, 2), min(len(table), EXAMPLE_ROWS), found, len(table.header), len(table)

    @cache
    def rows(name: str, headings: frozenset[str]) -> set[int]:
        columns = dict(zip(map(simplify, tables[name].header), tables[name].columns, strict=True))
        return set(map(hash, zip(*(columns[heading] for heading in sorted(headings)), strict=True)))

    def is_copy(name: str, other: str) -> bool:
        shared = frozenset(_headings(tables[name]) & _headings(tables[other]))
        return len(rows(name, shared) & rows(other, shared)) > len(rows(name, shared)) / 2

    by_size = sorted(tables, key=lambda name: (-len(tables[name]), -len(tables[name].header)))
    names = [name for name in by_size if not ASIDE.fullmatch(name)]
    if not any(recognised(tables[name].header, known) >= 2 for name in names):
        names = by_size
    best = max((tables[name] for name in names), key=fit)
    chosen: list[str] = []
    for name in names:
        table = tables[name]
        alike = (
            table is best
            or (_headings(table) >= _headings(best) and best.layout.header_row)
            or (_headings(table) <= _headings(best) and recognised(table.header, known) >= 2)
        )
        if alike and not any(is_copy(name, other) for other in chosen):
            chosen.append(name)
    return [name for name in tables if name in chosen]


def _headings(table: Grid) -> set[str]:
    return set(map(simplify, table.header)) - {""}


def _join(file: File, tables: dict[str, Grid]) -> Grid:
    """One under the other. Columns are matched by their headers, and a last one names each row's sheet."""
    header: dict[tuple[str, int], str] = {}
    parts = []
    for table in tables.values():
        names = list(map(simplify, table.header))
        keys = [(name, names[:place].count(name)) for place, name in enumerate(names)]
        header = header | dict(zip(keys, table.header, strict=True)) | header
        parts.append((len(table), dict(zip(keys, table.columns, strict=True))))
    limits.check(len(header), limits.COLUMNS, file.name, "columns")
    limits.check(len(header) * sum(size for size, _ in parts), limits.CELLS, file.name, "cells")
    columns = [[cell for size, own in parts for cell in own.get(key) or [""] * size] for key in header]
    return Grid(
        file,
        [*header.values(), SHEET],
        [*columns, [name for name, table in tables.items() for _ in table.lines]],
        array("I", (line for table in tables.values() for line in table.lines)),
        nested=any(table.nested for table in tables.values()),
        error=next((table.error for table in tables.values() if table.error), ""),
    )


def _listed(names: list[str]) -> str:
    return shorten(", ".join(f"'{name}'" for name in names), 400)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """A cell merged over several rows, such as a document's name, is in each of them."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        starts.setdefault(top, []).append((left, bottom))
    merged: dict[int, tuple[int, str]] = {}
    first_column = sheet.start[1] if sheet.start else 0
    for index, row in enumerate(sheet.iter_rows() if sheet.start else ()):
        cells = [""] * first_column + [_text(cell) for cell in row]
        for left, (bottom, text) in merged.items():
            if index <= bottom:
                cells[left] = text
        merged |= {left: (bottom, cells[left]) for left, bottom in starts.get(index, ()) if left < len(cells)}
        yield index + 1, cells


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell.replace("\r\n", "\n").replace("\0", "")
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"  # the precision that Excel shows
        case datetime.date() | datetime.time():
            return cell.isoformat()
    return str(cell)
