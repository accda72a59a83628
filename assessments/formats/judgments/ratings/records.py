"""A rating as files have it, and what their readers share."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from assessments.analysis.weights import MOST_WEIGHT, Span
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.judgments.records import JudgmentColumns, JudgmentFile
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.names import clean_name, tidy
from assessments.formats.tables.grid import Grid, shorten
from assessments.formats.tables.numbers import decimal_number
from assessments.formats.tables.times import YEARS
from assessments.formats.tables.writing import unguard

REFERENCE = re.compile(r"(?i)ref(?:erence)?[-_. ]?([a-z]?)")
NO_SPANS = "[]"
CANARY = "canary"  # The document of WMT24's first line, which is no text to translate.


class Rated(NamedTuple):
    segment: int
    system: str
    evaluator: str
    score: float | None  # None in MQM, where it follows from the spans
    spans: str = NO_SPANS  # as JSON, which takes a fifth of the memory
    copy: bool = False
    seconds: float | None = None
    comment: str = ""
    reasons: tuple[str, ...] = ()
    attempt: int = 0
    spare: bool = False
    left_out: bool = False
    time: datetime | None = None
    reused: int = 0  # as `Judgment.reused`


class Reader:
    """Finds a file's systems and people, and keeps count of what could not be taken as it is."""

    def __init__(self, table: Grid, test_set: StoredTestSet, protocol: str) -> None:
        self.table, self.test_set, self.found = table, test_set, JudgmentFile.of(table, protocol)
        self.remarks: Counter[str] = Counter()
        self.system, self.lines = cache(self._system), cache(test_set.lines)
        self.person = cache(lambda cell: clean_name(unguard(cell), "evaluator"))

    def finish(self, ratings: Iterable[Rated]) -> JudgmentFile:
        self.found.judgments = JudgmentColumns(Rated, ratings)
        self.found.notes += [f"{what}: {count:,}." for what, count in self.remarks.items() if count]
        return self.found

    def text(self, system: str, segment: int) -> str | None:
        """As it is stored, if the test set has texts."""
        return self.lines(system)[segment - 1] if self.test_set.has_texts else None

    def source(self, segment: int) -> str | None:
        if not self.test_set.has_texts:
            return None
        sources = self.test_set.stored("source")
        return sources[segment - 1] if sources else ""

    def _system(self, cell: str) -> str:
        name, test_set = tidy(unguard(cell)), self.test_set
        try:
            return test_set.system(test_set.taken_as.get(name, name))
        except InputError:
            if len(fitting := _references_for(name, set(test_set.references.values()))) != 1:
                raise
        self.found.notes.append(f"'{name}' is read as the reference '{fitting[0]}'.")
        return fitting[0]


def _references_for(name: str, references: set[str]) -> list[str]:
    """`refA` is one that is named after its file, `en-zh.refA`, or else one that has no other letter."""
    if not (wanted := REFERENCE.fullmatch(name)):
        return []
    letters = {
        each: {
            found[1].upper()
            for found in map(REFERENCE.fullmatch, re.split(r"\.(?!\w(?:\.|$))", each))
            if found
        }
        - {""}
        for each in references
    }
    letter = wanted[1].upper()
    named = [each for each in references if letter in letters[each]]
    return named or [each for each in references if not letter or (letter == "A" and not letters[each])]


def score_in(cell: str) -> float | None:
    score = decimal_number(cell, "score")
    if score is not None and not 0 <= score <= 100:
        raise InputError(f"the score must be from 0 to 100, not {shorten(cell)}.")
    return score


def as_json(spans: Sequence[Span]) -> str:
    limits.check(len(spans), limits.SPANS, "the rating", "errors")
    return json.dumps(spans, ensure_ascii=False) if spans else NO_SPANS


def text_of(value: object) -> str:
    """Of a value from `parse_json`, where numbers are text too. What is no single value has none."""
    return value if isinstance(value, str) else ""


def objects_in(value: object, what: str) -> list[dict[str, Any]]:
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise InputError(f"the {what} must be a JSON list of objects, or [] for none.")
    return value


def moment(cell: str, per_second: int = 1) -> datetime | None:
    """From a count since 1970. No result rests on it, so a garbled one is none."""
    with suppress(InputError, ValueError, OverflowError, OSError):
        time = datetime.fromtimestamp((decimal_number(cell, "time") or 0) / per_second, UTC)
        return time if time.year in YEARS else None
    return None


def read_settings(weights: object, categories: object) -> Iterator[tuple[str, Any]]:
    """A campaign's own, as our exports have them."""
    if weights:
        given = weights.items() if isinstance(weights, dict) else [("", None)]
        numbers = {key: decimal_number(text_of(value), "weight") for key, value in given}
        if not all(n is not None and 0 <= n <= MOST_WEIGHT for n in numbers.values()):
            raise InputError(f'the weights must be from 0 to {MOST_WEIGHT:,}, as in {{"major": 10}}.')
        yield "weights", {clean_name(key, "weight"): number for key, number in numbers.items()}
    if categories:
        names = categories if isinstance(categories, list) else [None]
        yield "categories", [clean_name(text_of(name), "category") for name in names]
