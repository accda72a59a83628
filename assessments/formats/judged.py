"""What a file of judgments holds, whatever its format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.languages import Languages
from assessments.formats.names import clean_name, match_system, unknown_system
from assessments.formats.numbers import segment_number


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


@dataclass
class JudgmentFile:
    judgments: list[Judged] = field(default_factory=list)
    languages: Languages = field(default_factory=Languages)
    design: set[str] = field(default_factory=set)  # some of DESIGNS
    notes: list[str] = field(default_factory=list)


# Facts about a campaign that change how its report must be read.
DESIGNS = ("adaptive", "auto_stop", "simulated")


@dataclass
class Subject:
    """The test set that was judged. Without texts, any system and segment is taken."""

    systems: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    segments: int | None = None  # None without texts
    languages: Languages = field(default_factory=Languages)

    def system(self, cell: str) -> str:
        name = clean_name(cell, "system")
        if self.segments is None:
            return name
        system = match_system(name, self.systems)
        if system is None:
            raise InputError(unknown_system(name, self.systems))
        return system

    def segment(self, cell: str) -> int:
        number = segment_number(cell)
        limits.check(number, limits.SEGMENTS, f"segment {number}", "segments")
        if self.segments is not None and number > self.segments:
            raise InputError(f"segment {number}, but the test set has {self.segments:,} segments.")
        return number
