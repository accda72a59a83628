"""Picks the reader for a table: CSV, TSV, a workbook or JSON Lines."""

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.guessing.table_languages import keep_language_pair
from assessments.formats.languages.codes import Languages, may_be

from . import grid
from .delimited import DELIMITERS, read_delimited
from .grid import Table
from .headers import Known
from .json_lines import read_records
from .workbook import read_workbook


def read_table(file: File, known: Known, delimiters: str = DELIMITERS) -> Table:
    if file.extension in grid.JSON:
        return read_records(file)
    if file.extension in grid.WORKBOOKS:
        return read_workbook(file, known)
    return read_delimited(file, known, delimiters)


def rows_for(languages: Languages, table: Table) -> Table:
    """The rows about a test set, for an import that has no preview in which to correct anything."""
    table = keep_language_pair(table, languages)
    if table.error:
        raise InputError(table.error)
    if not all(map(may_be, table.languages, languages)):
        raise InputError(f"{table.file.name}: its rows are for {table.languages}, not {languages}.")
    if table.file.extension not in grid.WORKBOOKS:
        table.notes += table.file.encoding_notes()
    return table
