"""Reads a file of judgments in any format, and writes ours."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from assessments.analysis.counting import is_counted
from assessments.errors import InputError
from assessments.formats.archives import only_file
from assessments.formats.files import UNSTORABLE, File
from assessments.formats.languages.codes import UNKNOWN, Languages
from assessments.formats.matching.names import clean_name
from assessments.formats.matching.segments import Header
from assessments.formats.matching.subject import SEGMENT_HEADERS, Mentions, Subject
from assessments.formats.tables.grid import Table, shorten, simplify
from assessments.formats.tables.json_lines import parse_json
from assessments.formats.tables.numbers import MISSING, decimal_number, whole_number
from assessments.formats.tables.reading import read_table, rows_for
from assessments.formats.tables.times import Times
from assessments.formats.tables.writing import guard, unguard, write_csv

from . import rankings
from .records import DESIGNS, Judged, JudgmentFile, Judgments

REQUIRED = [
    ("system1", "systema"),
    ("system2", "systemb"),
    ("evaluator", "judge", "annotator", "rater"),
    ("verdict",),
]
DETAILS = ["shown_left", "seconds", "comment", "reasons", "attempt", "spare", "left_out", "judged_at"]
HEADER = ["segment", *(names[0] for names in REQUIRED), *DETAILS, "counted", "design"]
KNOWN = {*SEGMENT_HEADERS, *(name for names in REQUIRED for name in names)}
VERDICTS = {1: "system1", 0: "tied", -1: "system2"}
SPELLINGS = {"tie": 0, **{name: verdict for verdict, name in VERDICTS.items()}}
FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}


def read_judgments(file: File, subject: Subject) -> JudgmentFile:
    table = read_table(only_file(file), lambda name: simplify(name) in KNOWN or rankings.is_known(name))
    table = rows_for(subject.languages, table)
    ranked = table.find(["system1rank"]) is not None
    mentions = Mentions.of(table, subject)
    if ranked and (index := table.column(["srcindex"])):
        # It counts through the test set, whatever the file calls its documents.
        mentions = Mentions(table, index, (), (), Header.NUMBERS)
    if not (mentions.ids or (mentions.sources and subject.has_texts)):
        table.require(["srcindex" if ranked else "segment"])
    exported = table.find(["counted"]) is not None and table.header[0] == "segment"
    segments = mentions.numbers(subject, grow=not subject.has_texts, exported=exported)
    found = JudgmentFile(notes=table.notes, new_segments=mentions.new_segments)
    found.languages = Languages(*(code or UNKNOWN for code in table.languages.standard))
    found.judgments = Judgments((rankings.read_rankings if ranked else _read_ours)(table, segments, subject))
    found.design = set(" ".join(set(table.column(["design"]) or ())).lower().split()) & set(DESIGNS)
    if not found.judgments:
        raise InputError(f"{file.name}: there are no judgments in it.")
    found.notes += subject.name_notes.values()
    return found


def _read_ours(table: Table, segments: list[int], subject: Subject) -> Iterator[Judged]:
    required = [table.columns[table.require(names)] for names in REQUIRED]
    system = cache(lambda cell: subject.system(unguard(cell)))
    person, verdict = cache(lambda cell: clean_name(unguard(cell), "evaluator")), cache(_verdict)
    details = _Details(table, system)
    for row, (segment, first, second, name, said) in enumerate(zip(segments, *required, strict=True)):
        try:
            pair = system(first), system(second)
            if pair[0] == pair[1]:
                raise InputError(f"'{pair[0]}' is compared with itself.")
            rest = details.of(row, pair) if details.columns else ()
            yield Judged(segment, *pair, person(name), verdict(said), *rest)
        except InputError as error:
            raise InputError(f"{table.at(row)}: {error}") from None
    table.notes += details.notes()


def _verdict(cell: str) -> int:
    if simplify(cell) not in SPELLINGS:
        raise InputError(f"the verdict must be system1, tied or system2, not '{shorten(cell)}'.")
    return SPELLINGS[simplify(cell)]


class _Details:
    """The optional columns. No result rests on a time, so one that a spreadsheet has garbled is left out."""

    def __init__(self, table: Table, system: Callable[[str], str]) -> None:
        self.table, self.system = table, system
        self.columns = {name: cells for name in DETAILS if (cells := table.column([simplify(name)]))}
        self.all = [self.columns.get(name) for name in DETAILS]
        self.time = lru_cache(1000)(Times(self.columns.get("judged_at", ())))
        self.unreadable: dict[str, list[int]] = {}

    def of(self, row: int, pair: tuple[str, str]) -> tuple[Any, ...]:
        """The fields of a `Judged` that follow its verdict."""
        left, seconds, comment, reasons, attempt, spare, left_out, time = [
            cells[row] if cells else "" for cells in self.all
        ]
        shown = self.system(left) if left.strip() else None
        if shown not in (None, *pair):
            raise InputError(f"shown_left is '{shown}', which is not one of the pair.")
        return (
            shown == pair[1] if shown else None,
            self._read(_seconds, seconds, "seconds", row),
            unguard(comment),
            _read_reasons(unguard(reasons), self.table.file) if reasons else (),
            whole_number(attempt, "attempt") if attempt.strip() else 0,
            _flag(spare, "spare"),
            _flag(left_out, "left_out"),
            self._read(self.time, time, "judged_at", row),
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


def _flag(cell: str, column: str) -> bool:
    flag = FLAGS.get(cell.strip().lower())
    if flag is None:
        raise InputError(f"{column} must be yes or no, not '{shorten(cell)}'.")
    return flag


def _read_reasons(cell: str, file: File) -> tuple[str, ...]:
    reasons = parse_json(cell, file) if cell.startswith('["') else map(str.strip, cell.split(";"))
    texts = tuple(str(reason) for reason in reasons if reason) if isinstance(reasons, Iterable) else ()
    if any(map(UNSTORABLE.search, texts)):
        raise InputError("the reasons hold a character that is not text.")
    return texts


def _write_reasons(reasons: Sequence[str]) -> str:
    plain = not any(";" in reason or reason.startswith("[") for reason in reasons)
    return "; ".join(reasons) if plain else json.dumps(reasons, ensure_ascii=False)


def write_judgments(
    judgments: Iterable[Judged], design: Iterable[str] = (), ids: Mapping[int, str] | None = None
) -> Iterator[str]:
    """Our CSV, in pieces. `ids` are the segments' own, by number."""
    name, counts, designed = cache(guard), cache(is_counted), " ".join(design)
    rows = (
        (
            each.segment,
            name(each.system1),
            name(each.system2),
            name(each.evaluator),
            VERDICTS[each.verdict],
            "" if each.swapped is None else name(each.system2 if each.swapped else each.system1),
            each.seconds,
            each.comment and guard(re.sub(r"\r\n?", "\n", each.comment)),
            guard(_write_reasons(each.reasons)) if each.reasons else "",
            each.attempt,
            "yes" if each.spare else "no",
            "yes" if each.left_out else "no",
            each.time.isoformat() if each.time else "",
            "yes" if counts(each.attempt, each.spare, each.left_out) else "no",
            designed,
        )
        for each in judgments
    )
    if ids:
        return write_csv([*HEADER, "segment_id"], ((*row, guard(ids.get(row[0], ""))) for row in rows))
    return write_csv(HEADER, rows)
