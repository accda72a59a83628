"""What a kind of learned metric supplies. Runs, pages and commands know no more of it than this."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict

from assessments.analysis.weights import Span
from assessments.errors import InputError
from metrics.scoring.base import Input


class Failed(InputError):
    """Anyone may see the message. The details, which may hold paths or secrets, are for admins."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message, f"\n{details}" if details else "")
        self.details = details


@dataclass(frozen=True)
class Answer:
    """A score, or the problem because of which this one input has none."""

    score: float | None = None
    spans: Sequence[Span] = ()
    problem: str = ""
    details: str = ""  # of the problem, for admins alone


@dataclass(frozen=True)
class Facts:
    """What an admin sees before adding it."""

    size: int | None = None  # bytes on disk, the libraries' too
    licence: str = ""
    notes: Sequence[str] = ()  # such as that it is gated, or not for commercial use


@dataclass(frozen=True)
class Cost:
    """An estimate. It has tokens where they are what is paid for."""

    tokens: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Host:
    """What the machine that runs an engine lends it."""

    folder: Path  # for environments
    report: Callable[[str], None] = lambda message: None  # says what takes the time, before any answer
    may_call: Callable[[], bool] = lambda: True  # False once the run is cancelled or has reached its cap
    cancelled: Event = field(default_factory=Event)  # Once set, unpaid work under way need not be awaited.
    failed_before: Callable[[Input], bool] = lambda given: False  # in an earlier run


class Engine(BaseModel, ABC):
    """Its fields are its settings, which are stored and shown. A mistake in them is an `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    label: ClassVar[str]
    needs_install: ClassVar[bool] = True
    higher_is_better: bool = True
    uses_references: bool = False

    @property
    @abstractmethod
    def signature(self) -> str:
        """All that a paper must say of it, as `name:value|name:value`. Anyone may see it."""

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    def identity(self) -> str:
        """Equal for two engines only if one's answers hold for the other."""
        return digest(type(self).__name__, self.signature)

    @property
    def destination(self) -> str:
        """Where the text is sent, in words."""
        return "The text stays on this site's workers."

    def sees(self, given: Input) -> Input:
        """Without what cannot change the answer, so that more inputs are equal."""
        return Input(given.source, given.hypothesis, given.references if self.uses_references else ())

    @abstractmethod
    def facts(self) -> Facts:
        """Quick, with no download. It refuses what plainly cannot work."""

    @abstractmethod
    def install(self, host: Host) -> Self:
        """Fetch and try it. The result has the settings that this showed, such as the model's revision."""

    @abstractmethod
    def cost(self, inputs: Iterable[Input]) -> Cost: ...

    @abstractmethod
    def answers(self, inputs: Iterable[Input], host: Host) -> Iterator[tuple[Input, Answer]]:
        """In any order, each as soon as it is there. A segment's inputs come next to each other.

        It installs what this machine lacks, takes inputs only as it needs them and on the caller's thread,
        and asks `host.may_call` before each call. After a no, it gives the answers under way and ends.
        What would fail every input is an `InputError`.
        """


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]
