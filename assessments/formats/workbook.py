"""Excel workbooks."""

import datetime
import io
import re
import zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import ZIP_ERRORS, zip_members
from assessments.formats.delimited import Row
from assessments.formats.files import File

CELL_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)[0-9]""")
CELL_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*([0-9]{1,12})""")


def read_sheets(file: File) -> list[list[Row]]:
    """The rows of each visible sheet."""
    _check_extent(file)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        return [_rows(sheet) for sheet in sheets]
    except (CalamineError, OverflowError, ValueError) as error:
        raise InputError(f"{file.name}: the workbook cannot be read ({str(error)[:200]}).") from None


def _check_extent(file: File) -> None:
    """A sheet is loaded as a full grid, so one far-off cell would take all the memory there is."""
    try:
        parts = [data for _, data in zip_members(file, limits.unpacked_allowance(len(file.data)))]
    except (*ZIP_ERRORS, zipfile.LargeZipFile):
        raise InputError(f"{file.name}: not an XLSX workbook, or one with a password.") from None
    for data in parts:
        columns = max(map(_column_number, set(CELL_COLUMN.findall(data))), default=0)
        rows = max(map(int, set(CELL_ROW.findall(data))), default=0)
        limits.check(columns, limits.COLUMNS, file.name, "columns")
        limits.check(rows * columns, limits.CELLS, file.name, "cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[:4].upper()[::-1]))


def _rows(sheet: CalamineSheet) -> list[Row]:
    grid = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        # A cell merged over several rows, such as a document's name, is in each of them.
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return list(enumerate(grid, 1))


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
