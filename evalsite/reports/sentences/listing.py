"""What a sentences page lists. It is chosen from the report's own arrays, so it adds up to its counts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from django import forms
from numpy.typing import NDArray

from assessments.analysis.verdicts import Ints
from assessments.bulk import read_blobs
from assessments.models import Segment
from metrics.results.flags import Flag
from metrics.results.model_errors import ModelErrors
from metrics.scoring.arrays import from_bytes
from metrics.scoring.colouring import Span

from ..models import StoredReport
from ..tables.table import Table


@dataclass
class Side:
    name: str
    system_id: int  # 0 if the system is gone
    text: str
    spans: list[Span] = field(default_factory=list)
    votes: int = 0
    ratings: list[Any] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    model_errors: list[ModelErrors] = field(default_factory=list)


@dataclass
class Card:
    number: int
    segment_id: str
    segment: Segment | None
    references: list[str]
    sides: list[Side]
    scores: list[dict[str, Any]] = field(default_factory=list)
    remarks: list[dict[str, Any]] = field(default_factory=list)
    is_by_means: bool = False  # Nobody rated both sides.


class Listing(ABC):
    card_template: str
    legend_template: str
    filters: forms.Form
    noun = "item"  # what a card is
    metric = ""
    calibrated = False

    def __init__(self, stored: StoredReport, chosen: dict[str, Any]) -> None:
        self.stored, self.chosen, self.show = stored, chosen, chosen.get("show", "")
        self._packed: dict[str, bytes | memoryview] = {}

    @abstractmethod
    def find(self) -> tuple[Ints, int]:
        """The cards' keys in the order shown, and how many of `unit` were selected."""

    @property
    @abstractmethod
    def unit(self) -> str:
        """What the total counts, or nothing where it counts cards."""

    @abstractmethod
    def cards(self, keys: Ints) -> list[Card]: ...

    def cross_table(self) -> Table | None:
        return None

    def array(self, name: str) -> NDArray[Any]:
        if name not in self._packed:
            self.fetch(name)
        return from_bytes(self._packed[name])

    def fetch(self, *names: str) -> None:
        """Reads stored arrays in one query."""
        if missing := set(names) - self._packed.keys():
            wanted = self.stored.arrays.filter(name__in=missing)
            self._packed.update(read_blobs(wanted.values_list("name", "content")))
