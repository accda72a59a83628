"""Comma-, semicolon- and tab-separated text."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

DELIMITERS = "\t,;|"
PEEK_LINES = 30
PEEK_CHARACTERS = 20_000


def peek(lines: list[str], delimiter: str) -> list[Row]:
    """A rough reading of the first lines, each by itself, to try a delimiter."""
    top = islice((line for line in lines if line.strip(f" {DELIMITERS}")), PEEK_LINES)
    texts = (line[:PEEK_CHARACTERS].replace("\r", " ") for line in top)
    return [(0, next(csv.reader([text], delimiter=delimiter))) for text in texts]


def parse(file: File, lines: list[str], delimiter: str, *, spaced: bool) -> Iterable[Row]:
    """`spaced` is for files typed as `a, b, c`. In any other, a space at the start of a cell is text."""
    limits.check(file.data.count(delimiter.encode()), limits.CELLS, file.name, "cells")
    if delimiter != "\t":
        return _parse_quoted(file, lines, delimiter, spaced)
    literal = [(number, line.split("\t")) for number, line in enumerate(lines, 1)]
    if not any(line.startswith('"') or '\t"' in line for line in lines):
        return literal
    try:
        quoted = list(_parse_quoted(file, lines, "\t"))
    except InputError:
        return literal
    return quoted if _is_quoted(literal, quoted) else literal


def _is_quoted(literal: list[Row], quoted: list[Row]) -> bool:
    """In most TSV a quotation mark is text, but spreadsheets and pandas quote as in CSV.

    Their files show it: by a doubled mark, by every cell quoted, or by rows that only line up so.
    """
    cells = [cell for _, row in literal for cell in row]
    if len(_widths(quoted)) < len(_widths(literal)):
        return True
    doubled = [cell for cell in cells if cell.startswith('"') and '""' in cell[1:-1]]
    bare = any('"' in cell and not cell.startswith('"') for cell in cells)
    header = next((row for _, row in literal if len(row) > 1), cells)
    return not bare and (bool(doubled) or all(cell.startswith('"') for cell in header))


def _widths(rows: list[Row]) -> set[int]:
    """The widths of the rows from the first that has several cells."""
    widths = [len(cells) for _, cells in rows if any(cells)]
    return set(widths[next((i for i, width in enumerate(widths) if width > 1), 0) :])


def _parse_quoted(file: File, lines: list[str], delimiter: str, spaced: bool = False) -> Iterator[Row]:
    texts = (f"{line}\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file.at(start)}: {_explain(str(error))}") from None


def _explain(error: str) -> str:
    if "field limit" in error:
        return (
            f"a cell is over the limit of {limits.SEGMENT_CHARACTERS:,} characters, "
            "or a quotation mark is never closed."
        )
    if "new-line" in error:
        return "a cell that holds a line break needs quotation marks around it."
    return (
        "a cell opens a quotation mark and does not end with one. "
        'In CSV, quote the whole cell and double the marks inside: """Yes"", he said".'
    )
