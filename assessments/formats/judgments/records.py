"""What a file of judgments holds, whatever its format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice, repeat
from typing import Any, NamedTuple

from assessments.formats.languages.codes import Languages
from assessments.formats.records import Key
from assessments.formats.tables.grid import BATCH_ROWS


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


class Judgments:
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
    judgments: Judgments = field(default_factory=Judgments)
    languages: Languages = field(default_factory=Languages)
    design: set[str] = field(default_factory=set)  # some of DESIGNS
    notes: list[str] = field(default_factory=list)
    new_segments: dict[Key, int] = field(default_factory=dict)  # ids that a test set without texts lacks


# Facts about a campaign that change how its report must be read.
DESIGNS = ("adaptive", "auto_stop", "simulated")
