"""Any table (CSV, TSV, a workbook, JSON Lines) as a header and rows of text."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from assessments.errors import InputError
from assessments.formats import delimited, json_lines, limits, workbook
from assessments.formats.delimited import Row
from assessments.formats.files import File
from assessments.formats.lines import filled_length, split_lines

WORKBOOKS = {".xlsx", ".xlsm"}
JSON = {".jsonl", ".ndjson", ".json"}
EXTENSIONS = {".csv", ".tsv", ".tab", *WORKBOOKS, *JSON}
HEADER_SEARCH = 30  # how many rows from the top the header may be

# Says whether a header, as `simplify` spells it, is one that the caller understands.
Known = Callable[[str], bool]


@dataclass
class Table:
    file: File
    header: list[str]
    rows: list[list[str]]  # each as wide as the header
    lines: list[int]  # where each row starts in the file
    short_row: Row | None = None  # the first that had fewer cells than the header

    def find(self, names: Collection[str]) -> int | None:
        """The column under the first of `names` that the header has."""
        header = [simplify(name) for name in self.header]
        for name in names:
            if header.count(name) > 1:
                raise InputError(f"{self.file.name}: two columns are headed '{name}'.")
            if name in header:
                return header.index(name)
        return None

    def require(self, names: Sequence[str]) -> int:
        index = self.find(names)
        if index is None:
            found = shorten(", ".join(self.header), 200)
            raise InputError(f"{self.file.name}: no '{names[0]}' column. Its header is: {found}")
        return index

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]


def simplify(header: str) -> str:
    """`System 1`, `system_1` and `SYSTEM1` are one header."""
    return re.sub(r"[\s_.:-]+", "", header[: limits.NAME_CHARACTERS]).casefold()


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def read_table(file: File, known: Known) -> Table:
    """Read a table, skipping empty rows and any title above the header."""
    if file.extension in JSON:
        header, rows, lines = json_lines.read_records(file)
        return Table(file, header, rows, lines)
    if file.extension in WORKBOOKS:
        sheets = [_filled(sheet) for sheet in workbook.read_sheets(file)]
        best = max(sheets, key=lambda rows: _fit(rows[:HEADER_SEARCH], known), default=[])
        return _tabulate(file, best, known)
    texts = split_lines(file, bare_cr=True)
    tops = {each: _filled(delimited.peek(texts, each)) for each in delimited.DELIMITERS}
    delimiter = max(tops, key=lambda each: _fit(tops[each], known))
    header = max((cells for _, cells in tops[delimiter]), key=lambda c: _recognised(c, known), default=[])
    spaced = _recognised(header, known) > 0 and all(cell.startswith(" ") for cell in header[1:])
    return _tabulate(file, delimited.parse(file, texts, delimiter, spaced=spaced), known)


def _filled(rows: Iterable[Row]) -> list[Row]:
    return list(filter(_has_text, rows))


def _has_text(row: Row) -> bool:
    return any(map(str.strip, row[1]))


def _recognised(cells: list[str], known: Known) -> int:
    """How many cells are known headers. A row of one cell is a title, whatever it says."""
    names = {simplify(cell) for cell in cells[: limits.COLUMNS]} - {""}
    return sum(map(known, names)) if len(names) > 1 else 0


def _fit(top: list[Row], known: Known) -> tuple[int, bool]:
    """How well rows pass for the top of a table: by their header, else by their even width."""
    widths = {len(cells) for _, cells in top[len(top) // 2 :]}
    best = max((_recognised(cells, known) for _, cells in top), default=0)
    return best, len(widths) == 1 and widths != {1}


def _tabulate(file: File, rows: Iterable[Row], known: Known) -> Table:
    filled = filter(_has_text, rows)
    top = list(islice(filled, HEADER_SEARCH))
    if not top:
        raise InputError(f"{file.name}: the table is empty.")
    header, start = _find_header(top, known)
    limits.check(len(header), limits.COLUMNS, file.name, "columns")
    table, width = Table(file, header, [], []), len(header)
    for line, cells in chain(top[start:], filled):
        if len(cells) != width:
            cells = _fit_row(table, line, cells)
        table.rows.append(cells)
        table.lines.append(line)
    if not table.rows:
        raise InputError(f"{file.name}: there are no rows under the header.")
    return table


def _find_header(top: list[Row], known: Known) -> tuple[list[str], int]:
    """The header, and the place of the first row under it."""
    widest = max(filled_length(cells) for _, cells in top)
    full = next(i for i, (_, cells) in enumerate(top) if filled_length(cells) == widest)
    # Nothing below the first full row can be the header, unless that row is a title with commas.
    place = max(range(len(top)), key=lambda i: _recognised(top[i][1], known) + (i == full) / 2)
    cells = top[place][1]
    if _recognised(cells, known) or not any(map(_is_sentence, cells)):
        return [cell.strip() for cell in cells], place + 1
    start = next((i for i, (_, row) in enumerate(top) if filled_length(row) > 1), 0)
    return [f"Column {number}" for number in range(1, widest + 1)], start


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 4 or cell.rstrip().endswith((".", "!", "?", "。"))


def _fit_row(table: Table, line: int, cells: list[str]) -> list[str]:
    width = len(table.header)
    if filled_length(cells) > width:
        raise InputError(
            f"{table.file.at(line)}: {len(cells)} cells under a header of {width}. "
            "A cell that holds the separator needs quotation marks around it."
        )
    if len(cells) < filled_length(table.header):
        table.short_row = table.short_row or (line, cells)
    limits.check(len(table.rows) * width, limits.CELLS, table.file.name, "cells")
    return cells[:width] + [""] * (width - len(cells))
