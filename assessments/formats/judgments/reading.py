"""Reads a file of judgments in any format, which decides its protocol."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple

from assessments.errors import InputError
from assessments.formats.archives import only_file
from assessments.formats.files import File
from assessments.formats.matching.mentions import SEGMENT_HEADERS, Mentions, StoredTestSet, rows_for
from assessments.formats.matching.segments import IdKind
from assessments.formats.names import clean_name
from assessments.formats.tables.grid import Grid, shorten, simplify
from assessments.formats.tables.reading import read_table
from assessments.formats.tables.writing import unguard

from . import details, rankings
from .ratings import appraise, mqm, ours, wmt25
from .records import JudgmentColumns, JudgmentFile

REQUIRED = [("system1", "systema"), ("system2", "systemb"), details.EVALUATOR, ("verdict",)]
KNOWN = {*SEGMENT_HEADERS, *(name for names in (*REQUIRED, *ours.REQUIRED, *mqm.REQUIRED) for name in names)}
VERDICTS = {1: "system1", 0: "tied", -1: "system2"}
SPELLINGS = {"tie": 0, **{name: verdict for verdict, name in VERDICTS.items()}}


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
    reused: int = 0  # as `Judgment.reused`


def read_judgments(file: File, test_set: StoredTestSet, expected: str = "") -> JudgmentFile:
    """`expected` is the protocol of the campaign that it is for, which decides where the file cannot."""
    file = only_file(file)
    if wmt25.fits(file):
        found = wmt25.read(rows_for(test_set.languages, wmt25.tabulate(file)), test_set)
    else:
        table = read_table(file, _is_known, is_row=is_row)
        found = _read_table(table, test_set, expected)
    if not found.judgments:
        raise InputError(" ".join([f"{file.name}: there are no judgments in it.", *found.notes]))
    found.notes += test_set.name_notes.values()
    return found


def is_row(cells: list[str]) -> bool:
    """Of a layout that needs no header."""
    return appraise.is_row(cells) or mqm.is_row(cells)


def _is_known(header: str) -> bool:
    return simplify(header) in KNOWN or rankings.is_known(header)


def _read_table(table: Grid, test_set: StoredTestSet, expected: str) -> JudgmentFile:
    for layout in (appraise, mqm):
        if layout.fits(table):
            return layout.read(rows_for(test_set.languages, layout.headed(table)), test_set)
    table = rows_for(test_set.languages, table)
    if table.find([*REQUIRED[0], "verdict", "system1rank"]) is None and ours.fits(table):
        return ours.read(table, test_set, expected)
    ranked = table.find(["system1rank"]) is not None
    if ranked and (index := table.column(["srcindex"])):
        # It counts through the test set, whatever the file calls its documents.
        mentions = Mentions(table, index, (), (), IdKind.NUMBERS)
    else:
        mentions = details.mentions_in(table, test_set, "srcindex" if ranked else "segment")
    found = JudgmentFile.of(table, "pairwise")
    segments = found.numbers(mentions, test_set, exported=details.is_exported(table))
    read = rankings.read_rankings if ranked else _read_ours
    found.judgments = JudgmentColumns(Judged, starmap(Judged, read(table, segments, test_set)))
    return found


def _read_ours(table: Grid, segments: list[int], test_set: StoredTestSet) -> Iterator[tuple[Any, ...]]:
    required = [table.columns[table.require(names)] for names in REQUIRED]
    system = cache(lambda cell: test_set.system(unguard(cell)))
    person, verdict = cache(lambda cell: clean_name(unguard(cell), "evaluator")), cache(_verdict)
    optional, lefts = details.Details(table), table.column(["shownleft"])
    for row, (segment, first, second, name, said) in enumerate(zip(segments, *required, strict=True)):
        try:
            pair = system(first), system(second)
            if pair[0] == pair[1]:
                raise InputError(f"'{pair[0]}' is compared with itself.")
            left = system(lefts[row]) if lefts and lefts[row].strip() else None
            if left not in (None, *pair):
                raise InputError(f"shown_left is '{left}', which is not one of the pair.")
            swapped = left == pair[1] if left else None
            yield segment, *pair, person(name), verdict(said), swapped, *optional.of(row)
        except InputError as error:
            raise InputError(f"{table.at(row)}: {error}") from None
    table.notes += optional.notes()


def _verdict(cell: str) -> int:
    if simplify(cell) not in SPELLINGS:
        raise InputError(f"the verdict must be system1, tied or system2, not '{shorten(cell)}'.")
    return SPELLINGS[simplify(cell)]
