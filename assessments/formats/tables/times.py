"""Dates and times in table cells, also after a spreadsheet has saved them its own way."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property

from dateutil import parser

DAY_AND_MONTH = re.compile(r"\s*([0-9]{1,2})([./-])([0-9]{1,2})\2[0-9]{2,4}\b")
SERIAL = re.compile(r"\s*[0-9]{5}([.,][0-9]+)?\s*")  # a spreadsheet's days since DAY_ZERO
DAY_ZERO = datetime(1899, 12, 30)
# Spreadsheets make 1899-12-30 of a time without a date, and programs make 1970-01-01 of none.
YEARS = range(1980, 2200)


class Times:
    """Reads the cells of one column, which together may tell 01/02/2026 from 02/01/2026."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells

    def __call__(self, cell: str) -> datetime | None:
        """In UTC. None for what is no date, or could be two."""
        with suppress(ValueError, ArithmeticError):
            try:
                time: datetime | None = datetime.fromisoformat(cell.strip())
            except ValueError:
                time = self._spelled(cell[:100])
            if time and time.year in YEARS:
                return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        return None

    def _spelled(self, cell: str) -> datetime | None:
        if SERIAL.fullmatch(cell):
            return DAY_ZERO + timedelta(seconds=round(float(cell.replace(",", ".")) * 24 * 3600))
        date = DAY_AND_MONTH.match(cell)
        if date and self._day_first is None and int(date[1]) != int(date[3]):
            return None
        day_first = bool(date and self._day_first)
        return parser.parse(cell, default=datetime.min, dayfirst=day_first, tzinfos=lambda _, offset: offset)

    @cached_property
    def _day_first(self) -> bool | None:
        for date in filter(None, map(DAY_AND_MONTH.match, self.cells)):
            if int(date[1]) > 12 or int(date[3]) > 12 or date[2] == ".":
                return int(date[3]) <= 12
        return None
