"""A header and columns of text, whatever kind of file they came from."""

import re
from array import array
from collections.abc import Collection, Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Layout
from assessments.formats.files import File
from assessments.formats.languages import Languages
from assessments.formats.plain.lines import filled_length

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

WORKBOOKS = {".xlsx", ".xlsm"}
JSON = {".jsonl", ".ndjson", ".json"}
EXTENSIONS = {".csv", ".tsv", ".tab", *WORKBOOKS, *JSON}
SHEET = "Sheet"  # heads the column that joined sheets get, with each row's sheet
BATCH_ROWS = 2000
REMEMBERED_CELLS = 200_000


@dataclass
class Grid:
    file: File
    header: list[str]
    columns: list[list[str]]
    lines: MutableSequence[int]  # where each row starts in the file
    layout: Layout = field(default_factory=Layout)
    nested: bool = False  # whether a header such as `outer.inner` has two levels
    languages: Languages = field(default_factory=Languages)  # what its rows say
    pairs: Sequence[Languages] = ()  # where they say several, and none was chosen
    notes: list[str] = field(default_factory=list)
    # The first row with too few cells, which may do, and the first that cannot be read.
    short_row: Row | None = None
    error: str = ""

    @classmethod
    def of(cls, file: File, header: Sequence[str], rows: Iterable[Row]) -> "Grid":
        """Ends at a row that cannot be read, so that a preview can still show the columns."""
        limits.check(len(header), limits.COLUMNS, file.name, "columns")
        table = cls(file, list(header), [[] for _ in header], array("I"))
        remaining = table._fitted(rows)
        # Equal cells share one string, or a long table would be many times its size.
        seen: dict[str, str] = {}
        while batch := list(islice(remaining, BATCH_ROWS)):
            limits.check((len(table) + len(batch)) * len(header), limits.CELLS, file.name, "cells")
            for column, cells in zip(table.columns, zip(*batch, strict=True), strict=True):
                column.extend(map(seen.setdefault, cells, cells))
            if len(seen) > REMEMBERED_CELLS:
                seen.clear()
        return table

    def _fitted(self, rows: Iterable[Row]) -> Iterator[list[str]]:
        width = len(self.header)
        try:
            for line, cells in rows:
                if len(cells) != width:
                    cells = self._fit(line, cells)
                self.lines.append(line)
                yield cells
        except InputError as error:
            self.error = str(error)

    def _fit(self, line: int, cells: list[str]) -> list[str]:
        width = len(self.header)
        if filled_length(cells) > width:
            raise InputError(
                f"{self.file.at(line)}: {len(cells)} cells under a header of {width}. "
                "A cell that holds the separator needs quotation marks around it."
            )
        if any(cells) and len(cells) < filled_length(self.header):
            self.short_row = self.short_row or (line, cells)
        return cells[:width] + [""] * (width - len(cells))

    def __len__(self) -> int:
        return len(self.columns[0])

    def find(self, names: Collection[str]) -> int | None:
        """The column under the first of `names` that the header has."""
        header = [simplify(name) for name in self.header]
        for name in names:
            places = [place for place, other in enumerate(header) if other == name]
            if any(self.columns[place] != self.columns[places[0]] for place in places[1:]):
                raise InputError(f"{self.file.name}: two columns are headed '{name}'.")
            if places:
                return places[0]
        return None

    def require(self, names: Sequence[str]) -> int:
        index = self.find(names)
        if index is None:
            found = shorten(", ".join(self.header), 200)
            raise InputError(f"{self.file.name}: no '{names[0]}' column. Its header is: {found}")
        return index

    def column(self, names: Collection[str]) -> list[str] | None:
        index = self.find(names)
        return None if index is None else self.columns[index]

    def only(self, kept: Sequence[bool]) -> "Grid":
        columns = [list(compress(column, kept)) for column in self.columns]
        return replace(self, columns=columns, lines=array("I", compress(self.lines, kept)))

    def at(self, row: int) -> str:
        """The start of an error message."""
        sheet = f" of '{self.columns[-1][row]}'" if len(self.layout.read) > 1 else ""
        return self.file.at(self.lines[row]) + sheet

    def about(self, row: int) -> "_About":
        """Says where it is of any InputError in the block."""
        return _About(self, row)


@dataclass(slots=True)
class _About:
    """A class, since a generator would be five times as slow for each row."""

    table: Grid
    row: int

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            raise type(error)(f"{self.table.at(self.row)}: {error}") from None


def simplify(header: str) -> str:
    """`System 1`, `system_1` and `SYSTEM1` are one header."""
    return re.sub(r"[\s_.:-]+", "", header[: limits.NAME_CHARACTERS]).casefold()


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
