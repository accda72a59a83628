"""What a protocol supplies. The pool, seats, quotas, crowds and saving are written once, against this."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any, Self

from django.db import connection
from django.db.models import QuerySet

from assessments.analysis.trends import Trend
from assessments.models import Campaign, Evaluator, Item, Job, Judgment, Probe, Showing, TestSet

from .setup import Setup

if TYPE_CHECKING:  # pydantic would slow every command's start.
    from assessments.formats.judgments.records import JudgmentFile
    from assessments.judging import schema

Columns = dict[str, Any]


@dataclass(slots=True)
class Task(ABC):
    """A showing. A protocol adds its texts, and says how an answer to it is stored."""

    showing_id: int
    key: int
    item_id: int | None
    attempt: int
    state: str
    probe_kind: str | None
    judgment_id: int | None
    evaluator_id: int
    # The session's, which keeps its statements prepared.
    cursor: Any = field(default_factory=lambda: connection.cursor(), kw_only=True)

    @classmethod
    def unsaved(cls, probe_kind: str, *own: Any) -> Self:
        """For a preview. `own` are the protocol's fields."""
        return cls(0, random.getrandbits(53), None, 0, "", probe_kind, None, 0, *own)

    def previewed(self, campaign: Campaign, *arguments: Any) -> dict[str, Any]:
        """With its context, which cannot be asked for later. `arguments` are for that."""
        shown = self.for_browser()
        return shown | {"context": self.context(campaign, *arguments) if campaign.show_context else None}

    @property
    def is_practice(self) -> bool:
        return self.probe_kind == Probe.Kind.PRACTICE

    @property
    def size(self) -> int:
        """How many decisions it asks for."""
        return 1

    @property
    @abstractmethod
    def characters(self) -> int:
        """How much of translations there is to read."""

    @abstractmethod
    def for_browser(self) -> dict[str, Any]:
        """All that an evaluator may see of it."""

    @abstractmethod
    def context(self, campaign: Campaign) -> dict[str, Any]:
        """The segments around it."""

    def checked(self, answer: Any) -> Any:
        """The answer in the form in which it is stored. Raises `InputError` if it does not fit the task."""
        return answer

    @abstractmethod
    def columns(self, answer: Any) -> tuple[Columns, Columns]:
        """The protocol's own, of the showing and of the judgment that an answer makes."""

    def store_details(self, answer: Any) -> None:  # noqa: B027
        """What has no room in the judgment's row, once that is written."""

    @abstractmethod
    def habits(self, answer: Any) -> Columns:
        """What an answer adds to the protocol's running totals of an evaluator."""

    @abstractmethod
    def said(self, judgment: Judgment | None) -> dict[str, Any]:
        """The protocol's part of the stored answer."""


@dataclass
class Change:
    """A system or a reference gets new texts, or is removed."""

    text: int  # Its id.
    segments: set[int] | None  # Those that change. None if it is removed.
    shown: dict[int, list[int]]  # By item, those on which evaluators have had it as the reference.

    def hits(self, system: int, number: int) -> bool:
        return system == self.text and (self.segments is None or number in self.segments)


@dataclass
class Withdrawal:
    """What a campaign loses by a change."""

    deleted: list[int]  # The items that go, with all that was said of them.
    judgments: int  # The number that the user must agree to.
    edited: list[int] = field(default_factory=list)  # The items that lose only a part.

    def edit(self) -> None:
        """All but deleting the items, which comes after it."""


class Protocol(ABC):
    setup: Setup
    template: str  # It extends judging/judge.html.
    tasks_key: str  # Under which a reply lists its tasks.
    task: type[Task]
    # The task's own fields as SQL, which can use the tables of `judging.sql.TASKS`.
    task_columns: str
    task_joins: str
    answer: type["schema.Answer"]
    stored: type["schema.Reply"]
    progress: type["schema.Progress"]
    context: type["schema.Reply"]
    # Enough to judge through a slow or dropped connection, and few enough not to starve a small campaign.
    tasks_ahead: int
    characters_ahead = inf  # Of translations. Beyond it a reply lists only the task in hand and the next.
    repeat_distance: int  # The tasks that it takes to forget one.
    rows_are = "judgments"  # What the rows of its files are called.
    run_length = 1  # The most consecutive segments that a task has.
    has_parts = False  # Whether its items have a `part`.

    @abstractmethod
    def count_items(self, campaign: Campaign) -> int:
        """How many its sample and systems call for."""

    @abstractmethod
    def plan(self, job: Job | None, campaign: Campaign) -> None:
        """Create those that it lacks."""

    @abstractmethod
    def arrange(self, first: Showing | None) -> Columns:
        """The columns that lay out a new showing. A repeat gets the `first` showing of its item."""

    @abstractmethod
    def damaged_check(self, campaign: Campaign, evaluator_id: int) -> Probe | None:
        """A new attention check for this person."""

    def count_judgments(self, campaign: Campaign) -> int:
        """As a user is told, who is about to delete them."""
        return campaign.judgments.count()

    @abstractmethod
    def segments_of(self, items: QuerySet[Item]) -> Iterator[tuple[int, list[int]]]:
        """Each one's id, with the segments that it shows."""

    @abstractmethod
    def withdrawal(self, campaign: Campaign, change: Change) -> Withdrawal:
        """What cannot stay. Asking changes nothing."""

    @abstractmethod
    def flags(self, evaluator: Evaluator) -> dict[str, str]:
        """What their habits give away, with the evidence."""

    @abstractmethod
    def for_page(self, campaign: Campaign) -> dict[str, Any]:
        """What its template needs, with the `question` that heads the evaluators' pages."""

    @abstractmethod
    def preview(self, campaign: Campaign) -> list[dict[str, Any]]:
        """Practice and a few real tasks, each with its context, read without storing anything."""

    @abstractmethod
    def formats(self, campaign: Campaign) -> list[str]:
        """Those of `protocols.FORMATS` in which it can be exported."""

    @abstractmethod
    def export(self, campaign: Campaign, format: str) -> Iterator[str]:
        """Its judgments as a file, in pieces to stream."""

    @abstractmethod
    def merge(
        self, campaign: Campaign, test_set: TestSet, systems: dict[str, int], found: "JudgmentFile"
    ) -> Any:
        """What a file would add to it, as an `imports.merging.Merge`. `systems` are the ids by name."""

    def question(self, campaign: Campaign) -> dict[str, Any]:
        """Its own options that change the task, by name. Only a campaign with the same can be reused."""
        return {}

    @abstractmethod
    def saving(
        self, campaign: Campaign, systems: list[int], sample: list[int], earlier: list[Campaign]
    ) -> tuple[int, int]:
        """How many rows of its files `plan` would reuse, and how many it wants in all. It may be unsaved."""

    @abstractmethod
    def correct_copies(self, campaign: Campaign, copies: QuerySet[Judgment]) -> None:
        """Give these reused judgments the answers that their origins now have."""

    @abstractmethod
    def trend(
        self, campaigns: list[Campaign], versions: list[int], baseline: int, numbers: set[int]
    ) -> Trend:
        """For these systems on these segments, over campaigns of one test set that asked the same."""

    def hidden_items(self, campaign: Campaign) -> set[int]:
        """Those of its plan that have no seats, though the report counts them."""
        return set()

    # Only for a protocol that has adaptive campaigns.

    def extend(self, campaign: Campaign) -> None:
        """Add the next few items, or close the campaign. Needs it locked."""
        raise NotImplementedError

    def restore_standing(self, campaign: Campaign, stopped: bool) -> None:
        """Count its result afresh, after judgments have gone."""
        raise NotImplementedError

    def is_growing(self, campaign: Campaign) -> bool:
        """Whether it has items left to add."""
        raise NotImplementedError

    def is_settled(self, campaign: Campaign) -> bool:
        raise NotImplementedError
