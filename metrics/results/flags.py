"""What the checks found: counts for the leaderboard, and the places in the segments that a page shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from assessments.models import Translation
from metrics.runs.computing import read_context
from metrics.runs.plan import Plan
from metrics.runs.scores import scores_of
from metrics.scoring.arrays import Numbers
from metrics.scoring.checks import CHECKS, Check, Checks, Span, failed

from .leaderboard import Leaderboard, Result
from .marking import Mark, marked

if TYPE_CHECKING:
    from metrics.scoring.checks.checker import Checker

ANY = "any"
BY_KEY = {check.key: check for check in CHECKS}
FILTERS = {ANY: "Any check"} | {check.key: check.label for check in CHECKS}


class Counts(NamedTuple):
    system: str
    result: Result
    segments: dict[str, int]  # by key of FILTERS


def checks_run(plan: Plan) -> list[Check]:
    """A count of 0 would say that the terms are right, where nothing has looked at them."""
    return [check for check in CHECKS if plan.glossary or check.key != "terms"]


def count_flags(board: Leaderboard, systems: Sequence[str]) -> list[Counts]:
    """Of those that have been checked. Outside scores from before the checks may bear their name."""
    cells = board.cells[Checks.key] if Checks.key in board.plan.installed else {}
    keys, rows = [check.key for check in checks_run(board.plan)], []
    for name in systems:
        if (cell := cells.get(name)) and cell.estimate:
            flagged = round(cell.segments * (1 - cell.estimate.score / 100))
            rows.append(
                Counts(name, cell, {ANY: flagged} | {key: cell.details["counts"][key] for key in keys})
            )
    return rows


class Place(NamedTuple):
    start: int
    end: int
    words: str


@dataclass
class Flag:
    check: Check
    reason: str
    in_source: list[Place]
    in_translation: list[Place]


class Flags:
    """Which segments fail is stored. The places are found again, in just the lines that are asked for."""

    def __init__(self, plan: Plan, systems: Sequence[Translation]) -> None:
        self.plan = plan
        keys = {Checks.key} & plan.installed.keys()
        self._stored = scores_of(plan, [system.name for system in systems], keys).statistics

    def failing(self, system: str, check: str = ANY) -> Numbers:
        """A mask of the segments."""
        if not (stored := self._stored.get((system, Checks.key))):
            return np.zeros(self.plan.test_set.segment_count, bool)
        return stored.segment_scores == 0 if check == ANY else failed(stored.rows, check)

    def of(self, system: str, number: int, source: str, text: str) -> list[Flag]:
        stored = self._stored.get((system, Checks.key))
        if not stored or stored.segment_scores[number - 1] != 0:
            return []
        return [
            Flag(
                check := BY_KEY[found.check],
                f"{check.explanation} {found.detail}".rstrip(),
                _places(source, found.source),
                _places(text, found.translation),
            )
            for found in self._checker.findings(source, text)
        ]

    @cached_property
    def _checker(self) -> "Checker":
        # Imported late, so that the site starts without compiling the rules.
        from metrics.scoring.checks.checker import Checker

        return Checker(read_context(self.plan, [], with_source=False))


def _places(text: str, spans: Iterable[Span]) -> list[Place]:
    return [Place(start, end, text[start:end]) for start, end in sorted(spans)]


def mark_flags(text: str, flags: Sequence[Flag], in_source: bool = False) -> str:
    """As HTML, or nothing where no flag has a place in this text."""
    marks = [
        Mark(place.start, place.end, "major", flag.check.label)
        for flag in flags
        for place in (flag.in_source if in_source else flag.in_translation)
    ]
    return marked(text, marks) if marks else ""
