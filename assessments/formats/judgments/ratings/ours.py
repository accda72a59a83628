"""Our own table of ratings: as it is exported, or as short as segment, system, evaluator and score."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from assessments.analysis.weights import ESA_SEVERITIES, SEVERITIES, Span, Weights
from assessments.errors import InputError
from assessments.formats.judgments import details
from assessments.formats.judgments.records import JudgmentFile
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.names import clean_name
from assessments.formats.tables.grid import Grid, shorten
from assessments.formats.tables.json_lines import parse_cell
from assessments.formats.tables.numbers import MISSING, decimal_number, whole_number

from .records import NO_SPANS, Rated, Reader, as_json, objects_in, read_settings, score_in, text_of

SYSTEM, SCORE, SPANS = ("system", "systemname", "model", "engine"), ("score", "rating"), ("spans",)
REQUIRED = [SYSTEM, SCORE, SPANS]
PROTOCOLS = ("da", "esa", "mqm")
KEYS = ("start", "end", "severity", "category", "side")
SCORE_PRECISION = 0.005  # A spreadsheet may have rounded it.


def fits(table: Grid) -> bool:
    return any(table.find(names) is not None for names in REQUIRED)


def read(table: Grid, test_set: StoredTestSet, expected: str) -> JudgmentFile:
    if table.nested and any(name.startswith("spans.") for name in table.header):
        raise InputError(f"{table.file.name}: ratings with spans are not read from JSON. Give them as CSV.")
    if table.short_row and len(table.short_row[1]) <= (table.find(SPANS) or 0) and details.is_exported(table):
        raise InputError(f"{table.file.at(table.short_row[0])}: the row ends before its spans.")
    reader = Reader(table, test_set, _protocol(table, expected))
    if reader.found.protocol == "mqm":
        reader.found.settings.update(_settings(table))
    return reader.finish(_ratings(reader))


def _protocol(table: Grid, expected: str) -> str:
    """What the file says, or else the least that its ratings need."""
    stated = {cell.strip().lower() for cell in set(table.column(["protocol"]) or ())} - {""}
    if len(stated) > 1 or not stated <= {*PROTOCOLS}:
        listed = shorten(", ".join(sorted(stated)))
        raise InputError(
            f"{table.file.name}: the protocol must be da, esa or mqm in every row, not {listed}."
        )
    spans, scores = table.column(SPANS), table.column(SCORE)
    if stated or spans is None:
        return min(stated, default="da")
    if scores is None or any("category" in cell for cell in spans) or not any(scores):
        return "mqm"
    if any("{" in cell for cell in spans):
        return "esa"
    is_clean = expected == "mqm" and not any(cell.strip("0., ") for cell in scores)
    return expected if expected == "esa" or is_clean else "da"


def _settings(table: Grid) -> Iterator[tuple[str, Any]]:
    for name in ("weights", "categories"):
        cells = table.column([name]) or []
        if len(filled := {cell for cell in cells if cell.strip()}) > 1:
            raise InputError(f"{table.file.name}: its rows have different {name}. Import them apart.")
        for cell in filled:
            with table.about(cells.index(cell)):
                given = {"weights": None, "categories": None, name: parse_cell(cell, name)}
                yield from read_settings(**given)


def _ratings(reader: Reader) -> Iterator[Rated]:
    table, protocol = reader.table, reader.found.protocol
    systems, people = (table.columns[table.require(names)] for names in (SYSTEM, details.EVALUATOR))
    table.require(SPANS if protocol == "mqm" else SCORE)
    blank = [""] * len(table)
    scores, spans, copies = (table.column(names) or blank for names in (SCORE, SPANS, ["copy"]))
    mentions = details.mentions_in(table, reader.test_set)
    segments = reader.found.numbers(mentions, reader.test_set, exported=details.is_exported(table))
    optional, weights = details.Details(table), Weights(reader.found.settings.get("weights", {}))
    given_score = lru_cache(10_000)(score_in)
    weigh = lru_cache(10_000)(lambda errors: weights.score(json.loads(errors)))
    for row, segment in enumerate(segments):
        with table.about(row):
            system, score = reader.system(systems[row]), None
            errors = _spans(reader, spans[row], system, segment)
            if protocol == "mqm":
                stated = decimal_number(scores[row], "score")
                is_unrated = stated is None and not spans[row].strip()
                if stated is not None and abs(stated - weigh(errors)) > SCORE_PRECISION:
                    reader.remarks["Scores that were replaced by the sum of their errors' weights"] += 1
            else:
                is_unrated = (score := given_score(scores[row])) is None
            if is_unrated:
                reader.remarks["Rows left out because they have no score"] += 1
                continue
            copy = details.flag(copies[row], "copy")
            yield Rated(segment, system, reader.person(people[row]), score, errors, copy, *optional.of(row))
    table.notes += optional.notes()


def _spans(reader: Reader, cell: str, system: str, segment: int) -> str:
    if cell == NO_SPANS or cell.strip().casefold() in MISSING:
        return NO_SPANS
    given = objects_in(parse_cell(cell, "spans"), "spans")
    if given and reader.found.protocol == "da":
        raise InputError("a DA rating has no spans.")
    return as_json([_span(reader, each, system, segment) for each in given])


def _span(reader: Reader, given: dict[str, Any], system: str, segment: int) -> Span:
    if unknown := given.keys() - {*KEYS}:
        raise InputError(f"a span has {', '.join(KEYS)}, and no {shorten(min(unknown))!r}.")
    start, end, severity, category, side = (text_of(given.get(key)).strip() for key in KEYS)
    is_mqm = reader.found.protocol == "mqm"
    severities = SEVERITIES if is_mqm else ESA_SEVERITIES
    if severity.lower() not in severities:
        raise InputError(f"the severity must be one of {', '.join(severities)}, not {shorten(severity)!r}.")
    if category and not is_mqm:
        raise InputError("an ESA span has no category.")
    if side not in ("", "source", "target"):
        raise InputError(f"a span's side must be source or target, not {shorten(side)!r}.")
    span: Span = {"severity": severity.lower()}
    if is_mqm:
        span["category"] = clean_name(category or "Other", "category")
    if not (start or end):
        return span
    first, last = whole_number(start, "span's start"), whole_number(end, "span's end")
    text = reader.source(segment) if side == "source" else reader.text(system, segment)
    if not 0 <= first < last <= (last if text is None else len(text)):
        within = "" if text is None else f", within the text's {len(text):,} characters"
        raise InputError(f"the span from {first} to {last} must start before its end{within}.")
    placed: Span = {"start": first, "end": last, **span}
    return {**placed, "side": "source"} if side == "source" else placed
