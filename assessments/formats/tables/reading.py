"""Picks the reader for a table: CSV, TSV, a workbook or JSON Lines."""

from assessments.formats.files import File

from . import grid
from .delimited import DELIMITERS, read_delimited
from .grid import Grid
from .headers import Known
from .json_lines import read_records
from .workbook import read_workbook


def read_table(file: File, known: Known, delimiters: str = DELIMITERS) -> Grid:
    if file.extension in grid.JSON:
        return read_records(file)
    if file.extension in grid.WORKBOOKS:
        return read_workbook(file, known)
    return read_delimited(file, known, delimiters)
