"""What a file of judgments holds, whatever its format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from assessments.formats.languages import Languages
from assessments.formats.records import Key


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
    new_segments: dict[Key, int] = field(default_factory=dict)  # ids that a test set without texts lacks


# Facts about a campaign that change how its report must be read.
DESIGNS = ("adaptive", "auto_stop", "simulated")
