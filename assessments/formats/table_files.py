"""Picks the reader for a table: CSV, TSV, a workbook or JSON Lines."""

from assessments.errors import InputError
from assessments.formats import tables
from assessments.formats.delimited import DELIMITERS, read_delimited
from assessments.formats.files import File
from assessments.formats.json_lines import read_records
from assessments.formats.languages import Languages, may_be
from assessments.formats.table_headers import Known
from assessments.formats.table_languages import keep_language_pair
from assessments.formats.tables import Table
from assessments.formats.workbook import read_workbook


def read_table(file: File, known: Known, delimiters: str = DELIMITERS) -> Table:
    if file.extension in tables.JSON:
        return read_records(file)
    if file.extension in tables.WORKBOOKS:
        return read_workbook(file, known)
    return read_delimited(file, known, delimiters)


def rows_for(languages: Languages, table: Table) -> Table:
    """The rows about a test set, for an import that has no preview in which to correct anything."""
    table = keep_language_pair(table, languages)
    if table.error:
        raise InputError(table.error)
    if not all(map(may_be, table.languages, languages)):
        raise InputError(f"{table.file.name}: its rows are for {table.languages}, not {languages}.")
    if table.file.extension not in tables.WORKBOOKS:
        table.notes += table.file.encoding_notes()
    return table
