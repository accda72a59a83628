"""Appraise's export of an ESA campaign, as WMT24 published it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from assessments.analysis.weights import ESA_SEVERITIES, Span
from assessments.errors import InputError
from assessments.formats.guessing.table_languages import keep_language_pair
from assessments.formats.judgments.records import JudgmentFile
from assessments.formats.languages import Languages, may_be
from assessments.formats.matching.mentions import Mentions, StoredTestSet
from assessments.formats.matching.segments import IdKind
from assessments.formats.tables.grid import Grid, shorten
from assessments.formats.tables.json_lines import parse_cell
from assessments.formats.tables.numbers import whole_number

from .offsets import carried_over, from_utf16
from .records import CANARY, Rated, Reader, as_json, moment, objects_in, score_in, text_of
from .texts import is_left_out

HEADER = "annotator system line type srclang trglang score document whole spans start end".split()  # noqa: SIM905
TYPES = ("TGT", "BAD")
MISFITS = "Spans left out because they do not fit the test set's text"
# Against the wrong lines a quarter of WMT24's spans end past the text, and against the right ones none.
FEW_MISFITS, MISFIT_SHARE = 10, 0.05


def is_row(cells: list[str]) -> bool:
    return len(cells) >= 9 and cells[3].strip() in TYPES


def fits(table: Grid) -> bool:
    return len(table) > 0 and is_row([column[0] for column in table.columns])


def headed(table: Grid) -> Grid:
    if len(table.header) < len(HEADER):
        raise InputError(
            f"{table.file.name}: Appraise's ESA export has {len(HEADER)} columns, and this has "
            f"{len(table.header)}. Give other ratings as a table of segment, system, evaluator and score."
        )
    if table.short_row:
        raise InputError(f"{table.file.at(table.short_row[0])}: the row ends before its last column.")
    return replace(table, header=HEADER, columns=table.columns[: len(HEADER)])


def read(table: Grid, test_set: StoredTestSet) -> JudgmentFile:
    reader = Reader(table, test_set, "esa")
    return reader.finish(_ratings(reader, table.only(_counting(reader))))


def count(table: Grid, languages: Languages) -> int:
    """How many of its ratings are for this pair. In a faulty file any may be, and importing it says why."""
    try:
        own = keep_language_pair(headed(table), languages)
        if own.error or not all(map(may_be, own.languages, languages)):
            return len(table) if table.error or own.pairs else 0
        return sum(_counting(Reader(own, StoredTestSet(), "esa")))
    except InputError:
        return len(table)


def _counting(reader: Reader) -> list[bool]:
    """Which rows are real, and their annotator's last word."""
    table = reader.table
    latest: dict[tuple[str, str, str], int] = {}
    for row, cells in enumerate(zip(*table.columns, strict=True)):
        person, system, line, kind, _, _, _, document, whole, *_ = map(str.strip, cells)
        if kind not in TYPES:
            raise InputError(f"{table.at(row)}: the fourth column must be TGT or BAD, not '{shorten(kind)}'.")
        if reason := _unreal(system, kind, document, whole):
            reader.remarks[f"Left out as {reason}"] += 1
            continue
        if is_left_out(reader, system):
            continue
        key = person, system, line
        if (rival := latest.setdefault(key, row)) != row:
            reader.remarks["Left out because their annotator rated again later"] += 1
            latest[key] = max(rival, row, key=lambda row: (_ended(table, row), row))
    kept = [False] * len(table)
    for row in latest.values():
        kept[row] = True
    return kept


def _ended(table: Grid, row: int) -> datetime:
    """A spreadsheet may have rounded it to 1.72E+09."""
    cell = table.columns[-1][row]
    if (time := moment(cell)) is None or "e" in cell.lower():
        raise InputError(
            f"{table.at(row)}: the end time '{shorten(cell)}' must say which of two ratings is the later. "
            "Give the file as Appraise wrote it."
        )
    return time


def _unreal(system: str, kind: str, document: str, whole: str) -> str:
    if kind == "BAD":
        return "attention checks (BAD)"
    if "tutorial" in system and "tutorial" in document:
        return "tutorials"
    if document == CANARY:
        return "the canary line"
    if "#incomplete" in document or "#dup" in document:
        return "fillers (#incomplete or #dup)"
    return "scores of whole documents" if whole.lower() == "true" else ""


def _ratings(reader: Reader, table: Grid) -> Iterator[Rated]:
    people, systems, lines, _, _, _, scores, documents, _, errors, _, ends = table.columns
    numbers = {}
    for row, line in enumerate(lines):
        if line not in numbers:
            with table.about(row):
                numbers[line] = str(whole_number(line, "line") + 1)
    unheard = replace(table, notes=[])  # A note on how it read our numbers would contradict the file's.
    mentions = Mentions(unheard, list(map(numbers.__getitem__, lines)), documents, (), IdKind.NUMBERS)
    segments = reader.found.numbers(mentions, reader.test_set, exported=True) if lines else []
    marked = 0
    for row, segment in enumerate(segments):
        with table.about(row):
            system = reader.system(systems[row])
            marks = objects_in(parse_cell(errors[row], "spans") or [], "spans")
            marked += len(marks)
            spans = spans_of(marks, reader, reader.text(system, segment) if marks else None)
            # Its two times are the first click and the last, often one, so they give no working time.
            person, time = reader.person(people[row]), moment(ends[row])
            yield Rated(segment, system, person, given_score(scores[row]), spans, time=time)
    if (misfits := reader.remarks[MISFITS]) > max(FEW_MISFITS, MISFIT_SHARE * marked):
        raise InputError(
            f"{table.file.name}: {misfits:,} of its {marked:,} spans end past the test set's text, so these "
            "are ratings of other lines. Lines count from 0, and in WMT24 line 0 is the canary."
        )


def given_score(cell: str) -> float:
    if (score := score_in(cell)) is None:
        raise InputError("the rating has no score.")
    return score


def spans_of(
    marks: list[dict[str, Any]], reader: Reader, stored: str | None, shown: str | None = None
) -> str:
    """Offsets are UTF-16 units of the text that was `shown`, which Appraise trims. The end is inclusive."""
    spans: list[Span] = []
    shown = stored if shown is None else shown
    shown = shown and shown.lstrip()
    for mark in marks:
        start, end, severity = (text_of(mark.get(key)).lower() for key in ("start_i", "end_i", "severity"))
        if severity == "undecided":
            reader.remarks["Spans left out because their severity is undecided"] += 1
        elif severity not in ESA_SEVERITIES:
            raise InputError(f"the severity must be minor or major, not '{shorten(severity)}'.")
        elif "missing" in (start, end):
            spans.append({"severity": severity})
        else:
            first, last = sorted(whole_number(each, "span's offset") for each in (start, end))
            offsets = (first, last + 1) if first >= 0 else None
            if offsets and shown is not None:
                offsets = from_utf16(*offsets, shown)
            if offsets and shown is not None and stored is not None:
                offsets = carried_over(offsets, shown, stored)
            if offsets:
                spans.append({"start": offsets[0], "end": offsets[1], "severity": severity})
            else:
                reader.remarks[MISFITS] += 1
    return as_json(spans)
