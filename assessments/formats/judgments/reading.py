"""Reads a file of judgments in any format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from itertools import islice, repeat, starmap
from typing import Any, NamedTuple

from assessments.errors import InputError
from assessments.formats.archives import only_file
from assessments.formats.columns import Key
from assessments.formats.files import UNSTORABLE, File
from assessments.formats.languages import UNKNOWN, Languages
from assessments.formats.matching.mentions import SEGMENT_HEADERS, Mentions, StoredTestSet, rows_for
from assessments.formats.matching.segments import IdKind
from assessments.formats.names import clean_name
from assessments.formats.tables.grid import BATCH_ROWS, Grid, shorten, simplify
from assessments.formats.tables.json_lines import parse_json
from assessments.formats.tables.numbers import MISSING, decimal_number, whole_number
from assessments.formats.tables.reading import read_table
from assessments.formats.tables.times import Times
from assessments.formats.tables.writing import unguard

from . import rankings

REQUIRED = [
    ("system1", "systema"),
    ("system2", "systemb"),
    ("evaluator", "judge", "annotator", "rater"),
    ("verdict",),
]
DETAILS = ["shown_left", "seconds", "comment", "reasons", "attempt", "spare", "left_out", "judged_at"]
KNOWN = {*SEGMENT_HEADERS, *(name for names in REQUIRED for name in names)}
VERDICTS = {1: "system1", 0: "tied", -1: "system2"}
SPELLINGS = {"tie": 0, **{name: verdict for verdict, name in VERDICTS.items()}}
FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}
# Facts about a campaign that change how its report must be read.
DESIGNS = ("adaptive", "auto_stop", "simulated")


class Judged(NamedTuple):
    segment: int
    system1: str
    system2: str
    evaluator: str
    verdict: int  # 1 if system1 is better, 0 for a tie, -1 if system2 is better
    swapped: bool | None = None  # whether system2 was on the left
    seconds: float | None = None
    comment: str = ""
    reasons: tuple[str, ...] = ()
    attempt: int = 0
    spare: bool = False
    left_out: bool = False
    time: datetime | None = None


class JudgmentColumns:
    """Kept by field, and without the fields that all leave empty: a tuple for each is four times the size."""

    def __init__(self, judgments: Iterable[Judged] = ()) -> None:
        self.count = 0
        self.columns: dict[str, list[Any]] = {}
        remaining, defaults = iter(judgments), Judged._field_defaults
        while batch := list(islice(remaining, BATCH_ROWS)):
            for name, values in zip(Judged._fields, zip(*batch, strict=True), strict=True):
                if name in self.columns:
                    self.columns[name] += values
                elif name not in defaults or values.count(defaults[name]) < len(values):
                    self.columns[name] = [*self.column(name), *values]
            self.count += len(batch)

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Judged]:
        return map(Judged, *map(self.column, Judged._fields))

    def column(self, name: str, places: Sequence[int] | None = None) -> Iterable[Any]:
        """A field of each judgment, or of those at these places."""
        if name not in self.columns:
            return repeat(Judged._field_defaults.get(name), self.count if places is None else len(places))
        return self.columns[name] if places is None else map(self.columns[name].__getitem__, places)


@dataclass
class JudgmentFile:
    judgments: JudgmentColumns = field(default_factory=JudgmentColumns)
    languages: Languages = field(default_factory=Languages)
    design: set[str] = field(default_factory=set)  # some of DESIGNS
    notes: list[str] = field(default_factory=list)
    new_segments: dict[Key, int] = field(default_factory=dict)  # ids that a test set without texts lacks


def read_judgments(file: File, test_set: StoredTestSet) -> JudgmentFile:
    table = read_table(only_file(file), lambda name: simplify(name) in KNOWN or rankings.is_known(name))
    table = rows_for(test_set.languages, table)
    ranked = table.find(["system1rank"]) is not None
    mentions = Mentions.of(table, test_set)
    if ranked and (index := table.column(["srcindex"])):
        # It counts through the test set, whatever the file calls its documents.
        mentions = Mentions(table, index, (), (), IdKind.NUMBERS)
    if not (mentions.ids or (mentions.sources and test_set.has_texts)):
        table.require(["srcindex" if ranked else "segment"])
    exported = table.find(["counted"]) is not None and table.header[0] == "segment"
    segments = mentions.numbers(test_set, grow=not test_set.has_texts, exported=exported)
    found = JudgmentFile(notes=table.notes, new_segments=mentions.new_segments)
    found.languages = Languages(*(code or UNKNOWN for code in table.languages.standard))
    read = rankings.read_rankings if ranked else _read_ours
    found.judgments = JudgmentColumns(starmap(Judged, read(table, segments, test_set)))
    found.design = set(" ".join(set(table.column(["design"]) or ())).lower().split()) & set(DESIGNS)
    if not found.judgments:
        raise InputError(f"{file.name}: there are no judgments in it.")
    found.notes += test_set.name_notes.values()
    return found


def _read_ours(table: Grid, segments: list[int], test_set: StoredTestSet) -> Iterator[tuple[Any, ...]]:
    required = [table.columns[table.require(names)] for names in REQUIRED]
    system = cache(lambda cell: test_set.system(unguard(cell)))
    person, verdict = cache(lambda cell: clean_name(unguard(cell), "evaluator")), cache(_verdict)
    details = _Details(table, system)
    for row, (segment, first, second, name, said) in enumerate(zip(segments, *required, strict=True)):
        try:
            pair = system(first), system(second)
            if pair[0] == pair[1]:
                raise InputError(f"'{pair[0]}' is compared with itself.")
            rest = details.of(row, pair) if details.columns else ()
            yield segment, *pair, person(name), verdict(said), *rest
        except InputError as error:
            raise InputError(f"{table.at(row)}: {error}") from None
    table.notes += details.notes()


def _verdict(cell: str) -> int:
    if simplify(cell) not in SPELLINGS:
        raise InputError(f"the verdict must be system1, tied or system2, not '{shorten(cell)}'.")
    return SPELLINGS[simplify(cell)]


class _Details:
    """The optional columns. No result rests on a time, so one that a spreadsheet has garbled is left out."""

    def __init__(self, table: Grid, system: Callable[[str], str]) -> None:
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
