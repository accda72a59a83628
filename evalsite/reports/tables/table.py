"""A table as plain values, which the page, the text and every export each write in their own way."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urlencode

from ..figures import Data
from ..options import Options

MISSING = "–"


class Kind(Enum):
    """How a column's values are written: a format, and the factor that applies first."""

    TEXT = ("{}", 1)
    COUNT = ("{:,}", 1)
    NUMBER = ("{:z.2f}", 1)
    GAIN = ("{:+z.2f}", 1)
    FINE_NUMBER = ("{:z.4f}", 1)
    FINE_GAIN = ("{:+z.4f}", 1)
    WEIGHT = ("{:z.4g}", 1)
    RATE = ("{:,.1f}", 1)
    SECONDS = ("{:.1f}", 1)
    P = ("{:.3f}", 1)
    PERCENT = ("{:z.1f}%", 100)
    WHOLE_PERCENT = ("{:.0f}%", 100)
    POINTS = ("{:+z.1f}", 100)

    def write(self, value: Any) -> str:
        if self is Kind.TEXT:
            return str(value)
        if self is Kind.P and value < 0.001:
            return "< 0.001"
        pattern, factor = self.value
        return str(pattern.format(value * factor))


class Heading(NamedTuple):
    title: str
    kind: Kind = Kind.TEXT
    group: str = ""
    # The name of a drawing or control in layout/markup.py. Such a column is on the page only.
    widget: str = ""

    @property
    def full_title(self) -> str:
        return f"{self.group}: {self.title}" if self.group else self.title


class Link(NamedTuple):
    """To the sentences behind a count. Most are never shown, so the address is made on demand."""

    page: str
    query: dict[str, Any]

    @property
    def url(self) -> str:
        return f"{self.page}&{urlencode(self.query)}" if self.query else self.page


class Cell(NamedTuple):
    value: Any
    share: float | None = None
    interval: Sequence[float] | None = None
    link: Link | None = None
    strong: bool = False
    # What stands in place of a missing value, such as "pending".
    absent: str = MISSING
    hint: str = ""
    shade: str = ""
    # How many segments a score rests on, if not on all that its table is about.
    segments: int | None = None
    mark: str = ""  # A sign before the value, which the table's `emphasis` explains.

    def main(self, kind: Kind) -> str:
        return self.absent if self.value is None else self.mark + kind.write(self.value)

    def aside(self, kind: Kind) -> str:
        if self.share is not None:
            return f"({self.share + 1e-9:.0%})"  # Halves round up, as a reader expects.
        ends = ", ".join(kind.write(end).removesuffix("%") for end in self.interval or ())
        return " ".join([f"[{ends}]"] * bool(ends) + ([f"(on {self.segments:,})"] if self.segments else []))

    def text(self, kind: Kind) -> str:
        return f"{self.main(kind)} {self.aside(kind)}".rstrip()


@dataclass
class LazyRows(Sequence[list[Cell]]):
    """For a table of thousands of rows, which most pages mention but do not show."""

    make: Callable[..., list[Any]]
    arguments: list[tuple[Any, ...]]

    def __len__(self) -> int:
        return len(self.arguments)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return LazyRows(self.make, self.arguments[at])
        return _cells(self.make(*self.arguments[at]))


@dataclass
class Table:
    key: str
    title: str
    explanation: str
    columns: list[Heading]
    rows: Sequence[list[Cell]] = field(default_factory=list)
    # How many columns at the start say what a row is about.
    labels: int = 1
    # Detail, which the page keeps closed until it is asked for.
    folded: bool = False
    # Numbers of leading columns that head a run of rows, such as 2 for a pair. The page shows them once.
    runs: tuple[int, ...] = (0,)
    # What a strong cell stands for, if that needs saying.
    emphasis: str = ""
    # It counts verdicts, so its caption says where they come from.
    of_verdicts: bool = False
    # For each row, the margin and domain under which it was counted.
    options: Sequence[Options] = ()
    # Small print below it, such as signatures.
    footnotes: Sequence[str] = ()
    # A spreadsheet's words for a marked cell and for a strong one.
    marks: tuple[str, str] | None = None
    # LaTeX cuts it to the width of a paper's text, and not to that of the whole report's page.
    for_paper: bool = False

    def legend(self, mark: str = "Bold") -> str:
        marked = f"{self.explanation.rstrip()} {mark} marks {self.emphasis}."
        return marked if self.emphasis else self.explanation

    def add(self, *cells: Any) -> None:
        assert isinstance(self.rows, list)
        self.rows.append(_cells(cells))

    def without_widgets(self) -> "Table":
        return self.select([at for at, column in enumerate(self.columns) if not column.widget])

    def without_empty_columns(self) -> "Table":
        def used(at: int) -> bool:
            return any(row[at].value is not None or row[at].absent != MISSING for row in self.rows)

        return self.select([at for at in range(len(self.columns)) if at < self.labels or used(at)])

    def select(self, kept: Sequence[int]) -> "Table":
        columns, rows = [self.columns[at] for at in kept], [[row[at] for at in kept] for row in self.rows]
        return replace(self, columns=columns, rows=rows)

    def groups(self) -> list[tuple[str, int, int]]:
        """The upper row of headings, as (title, first column, columns spanned). Empty if there is none."""
        runs = groupby(range(len(self.columns)), lambda at: self.columns[at].group)
        spans = [(title, first, 1 + len(rest)) for title, (first, *rest) in runs]
        return spans if any(column.group for column in self.columns) else []


def in_points(data: Data, key: str, kind: Kind = Kind.NUMBER) -> Kind:
    """How to write a metric's points."""
    fine = {Kind.NUMBER: Kind.FINE_NUMBER, Kind.GAIN: Kind.FINE_GAIN}
    return fine[kind] if data["metrics"][key]["decimals"] > 2 else kind


def printable(text: str) -> str:
    """With a space for each control character. The two joiners are part of Persian and Indic spelling."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def printed_width(text: str) -> int:
    """In the width of a digit, of which a Chinese character takes two."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def share(hits: int, total: int) -> float | None:
    return hits / total if total else None


def _cells(values: Sequence[Any]) -> list[Cell]:
    return [value if isinstance(value, Cell) else Cell(value) for value in values]
