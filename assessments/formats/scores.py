"""Segment scores from other tools: COMET's JSON, `.seg.score` files and tables."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import PureWindowsPath
from typing import NamedTuple

from assessments.errors import InputError
from assessments.formats import tables
from assessments.formats.archives import only_file
from assessments.formats.files import File
from assessments.formats.json_lines import parse_json
from assessments.formats.judged import Subject
from assessments.formats.languages import Languages, may_be
from assessments.formats.lines import split_lines
from assessments.formats.names import match_system, unknown_system
from assessments.formats.numbers import DECIMAL, decimal_number, segment_number

SYSTEM = ("system", "systemid", "systemname", "sys", "sysid", "model")
SEGMENT = ("segment", "segmentnumber", "segmentid", "segid", "seg", "line", "id")
SCORE = ("score", "segmentscore", "segscore", "value")
# Where system, segment and score start, by the number of fields in a line. Submissions to WMT's
# metrics task have 6 or more, with the language pair second; those of 2016 to 2019 end with two more.
SYSTEM_FIELD = {3: 0, 6: 3, 7: 4, 8: 3, 9: 6}


class Entry(NamedTuple):
    line: int | None
    system: str
    segment: str  # empty where a system's scores simply come in order
    score: str


def read_scores(file: File, subject: Subject) -> dict[str, list[float | None]]:
    """A score or None for each segment, for those of a test set's systems that the file covers."""
    file = only_file(file)
    systems, segments, languages = subject.systems, subject.segments or 0, subject.languages
    match = cache(lambda name: match_system(name, systems))
    if file.extension == ".score":
        # These cover a whole shared task, of which a test set may hold a part.
        entries = list(_seg_score(file, languages))
        entries = [entry for entry in entries if match(entry.system)] or entries
    elif file.extension not in tables.WORKBOOKS and re.match(r'\s*\{\s*"[^"]*"\s*:\s*\[', file.text()):
        entries = list(_comet(file, systems))
    else:
        entries = list(_table(file))
    _check_complete(file, entries, segments)
    scores: dict[str, dict[int, float | None]] = {}
    for entry in entries:
        try:
            system = match(entry.system)
            if system is None:
                raise InputError(unknown_system(entry.system, systems))
            _add(scores.setdefault(system, {}), entry, segments)
        except InputError as error:
            raise InputError(f"{file.at(entry.line)}: {error}") from None
    if all(score is None for column in scores.values() for score in column.values()):
        raise InputError(f"{file.name}: there are no scores for this test set in it.")
    return {name: [got.get(n + 1) for n in range(segments)] for name, got in scores.items()}


def _add(scores: dict[int, float | None], entry: Entry, segments: int) -> None:
    number = segment_number(entry.segment) if entry.segment else len(scores) + 1
    score = decimal_number(entry.score, "score")
    if number > segments:
        raise InputError(f"segment {number}, but the test set has {segments:,} segments.")
    if scores.setdefault(number, score) != score:
        raise InputError(f"a second, different score for '{entry.system}', segment {number}.")


def _check_complete(file: File, entries: list[Entry], segments: int) -> None:
    for system, count in Counter(entry.system for entry in entries if not entry.segment).items():
        if count != segments:
            raise InputError(
                f"{file.name}: {count:,} scores for '{system}', but the test set has {segments:,} segments."
            )


def _comet(file: File, systems: Collection[str]) -> Iterator[Entry]:
    """What `comet-score --to_json` writes: each output file's name, and a record a segment."""
    document = parse_json(file.text(), file)
    for name, records in document.items() if isinstance(document, dict) else ():
        path = PureWindowsPath(name.encode(errors="replace").decode())  # takes either kind of slash
        spellings = (name, path.name, path.stem, path.parent.name)
        system = next(filter(None, (match_system(each, systems) for each in spellings)), path.name)
        for number, record in enumerate(records if isinstance(records, list) else [{}], 1):
            fields = record if isinstance(record, dict) else {"score": record}
            found = [value for key, value in fields.items() if key.lower() in ("comet", "score")]
            if not found or not isinstance(found[0], str | None):
                raise InputError(f"{file.name}: segment {number} of '{system}' has no COMET score.")
            yield Entry(None, system, "", found[0] or "")


def _seg_score(file: File, languages: Languages) -> Iterator[Entry]:
    wanted = cache(lambda pair: all(map(may_be, pair.split("-", 1), languages)))
    for line, text in enumerate(split_lines(file, bare_cr=True), 1):
        fields = text.strip().split("\t") if "\t" in text.strip() else text.split()
        if not fields or tables.simplify(fields[-1]) in SCORE:
            continue
        if len(fields) == 2:
            yield Entry(line, fields[0], "", fields[1])
        elif len(fields) == 8 and DECIMAL.fullmatch(fields[7]):
            raise InputError(
                f"{file.at(line)}: this file numbers segments within documents. "
                "Give a table of system, segment and score, with segments counted through the test set."
            )
        elif len(fields) in SYSTEM_FIELD:
            system, segment, score = fields[SYSTEM_FIELD[len(fields)] :][:3]
            if len(fields) == 3 or wanted(fields[1]):
                yield Entry(line, system, segment or " ", score)
        else:
            raise InputError(
                f"{file.at(line)}: expected a system and a score, or tab-separated fields "
                "that end with a system, a segment and a score."
            )


def _table(file: File) -> Iterator[Entry]:
    table = tables.read_table(file, {*SYSTEM, *SEGMENT, *SCORE}.__contains__)
    system, segment = table.require(SYSTEM), table.require(SEGMENT)
    others = [i for i, name in enumerate(table.header) if name and i not in (system, segment)]
    score = others[0] if len(others) == 1 else table.require(SCORE)
    _check_decimal_marks(table, score)
    for line, row in zip(table.lines, table.rows, strict=True):
        yield Entry(line, row[system], row[segment] or " ", row[score])


def _check_decimal_marks(table: tables.Table, column: int) -> None:
    """Beside 0.5, the comma of 1,250 may well group thousands."""
    cells = table.column(column)
    if any("." in cell for cell in cells):
        for line, cell in zip(table.lines, cells, strict=True):
            if "," in cell:
                raise InputError(
                    f"{table.file.at(line)}: '{tables.shorten(cell)}' has a comma, while scores "
                    "here have a decimal point. Use one decimal mark, and no thousands separator."
                )
