"""The columns that our CSV has for any protocol, as they are read and written."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from assessments.analysis.counting import is_counted
from assessments.errors import InputError
from assessments.formats.files import UNSTORABLE, File
from assessments.formats.matching.mentions import Mentions, StoredTestSet
from assessments.formats.tables.grid import Grid, shorten, simplify
from assessments.formats.tables.json_lines import parse_json
from assessments.formats.tables.numbers import MISSING, decimal_number, whole_number
from assessments.formats.tables.times import Times
from assessments.formats.tables.writing import guard, unguard, write_csv

EVALUATOR = ("evaluator", "judge", "annotator", "rater")
DETAILS = ["seconds", "comment", "reasons", "attempt", "spare", "left_out", "judged_at", "reused"]
WRITTEN = [*DETAILS[:-1], "counted", "design", "reused"]
REUSED = ("no", "yes", "again")
FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}
_counts = cache(is_counted)


def mentions_in(table: Grid, test_set: StoredTestSet, header: str = "segment") -> Mentions:
    mentions = Mentions.of(table, test_set)
    if not (mentions.ids or (mentions.sources and test_set.has_texts)):
        table.require([header])
    return mentions


def is_exported(table: Grid) -> bool:
    return table.find(["counted"]) is not None and table.header[0] == "segment"


class Details:
    """The optional columns. No result rests on a time, so one that a spreadsheet has garbled is left out."""

    def __init__(self, table: Grid) -> None:
        self.table = table
        self.columns = {name: cells for name in DETAILS if (cells := table.column([simplify(name)]))}
        self.all = [self.columns.get(name) for name in DETAILS]
        self.time = lru_cache(1000)(Times(self.columns.get("judged_at", ())))
        self.unreadable: dict[str, list[int]] = {}

    def of(self, row: int) -> tuple[Any, ...]:
        """The last fields of a judgment's record."""
        if not self.columns:
            return ()
        seconds, comment, reasons, attempt, spare, left_out, time, reused = [
            cells[row] if cells else "" for cells in self.all
        ]
        return (
            self._read(_seconds, seconds, "seconds", row),
            unguard(comment),
            _read_reasons(unguard(reasons), self.table.file) if reasons else (),
            whole_number(attempt, "attempt") if attempt.strip() else 0,
            flag(spare, "spare"),
            flag(left_out, "left_out"),
            self._read(self.time, time, "judged_at", row),
            _reused(reused),
        )

    def _read(self, reader: Callable[[str], object], cell: str, column: str, row: int) -> object:
        if cell.strip().casefold() in MISSING:
            return None
        if (value := reader(cell)) is None:
            self.unreadable.setdefault(column, [row, 0])[1] += 1
        return value

    def notes(self) -> Iterator[str]:
        for column, (row, count) in self.unreadable.items():
            yield (
                f"{self.table.at(row)}: {column} is '{shorten(self.columns[column][row])}'. "
                f"Such unclear values are left out, and their judgments kept: {count:,}."
            )


def _seconds(cell: str) -> float | None:
    with suppress(InputError):
        seconds = decimal_number(cell, "time in seconds")
        return seconds if seconds is not None and 0 <= seconds < 1e9 else None
    return None


def flag(cell: str, column: str) -> bool:
    said = FLAGS.get(cell.strip().lower())
    if said is None:
        raise InputError(f"{column} must be yes or no, not '{shorten(cell)}'.")
    return said


def _reused(cell: str) -> int:
    """Its place in REUSED. Another tool's column of this name may mean anything, and is passed over."""
    said = cell.strip().lower()
    return REUSED.index(said) if said in REUSED else 0


def _read_reasons(cell: str, file: File) -> tuple[str, ...]:
    reasons = parse_json(cell, file) if cell.startswith('["') else map(str.strip, cell.split(";"))
    texts = tuple(str(reason) for reason in reasons if reason) if isinstance(reasons, Iterable) else ()
    if any(map(UNSTORABLE.search, texts)):
        raise InputError("the reasons hold a character that is not text.")
    return texts


def cells_of(each: Any, design: str) -> tuple[object, ...]:
    """What stands under WRITTEN for a judgment's record."""
    return (
        each.seconds,
        each.comment and guard(re.sub(r"\r\n?", "\n", each.comment)),
        guard(_write_reasons(each.reasons)) if each.reasons else "",
        each.attempt,
        "yes" if each.spare else "no",
        "yes" if each.left_out else "no",
        each.time.isoformat() if each.time else "",
        "yes" if _counts(each.attempt, each.spare, each.left_out) else "no",
        design,
        REUSED[each.reused],
    )


def _write_reasons(reasons: Sequence[str]) -> str:
    plain = not any(";" in reason or reason.startswith("[") for reason in reasons)
    return "; ".join(reasons) if plain else json.dumps(reasons, ensure_ascii=False)


def write_with_ids(
    header: list[str], rows: Iterable[tuple[Any, ...]], ids: Mapping[int, str] | None
) -> Iterator[str]:
    """Rows start with their segment's number. `ids` are the segments' own, by number."""
    if ids:
        return write_csv([*header, "segment_id"], ((*row, guard(ids.get(row[0], ""))) for row in rows))
    return write_csv(header, rows)
