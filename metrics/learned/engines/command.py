"""Any program that reads JSON Lines and writes a score for each."""

import hashlib
import json
import math
import os
import re
import shlex
import shutil
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Self

from pydantic import Field, field_validator

from assessments.errors import InputError
from metrics.scoring.base import Input

from .base import Answer, Cost, Engine, Facts, Failed, Host, digest
from .process import Cancelled, Child
from .replies import NO_SCORE, Reply, reply_in

# Each batch is a start, which may load a model, and is lost with a kill. So they grow while they are quick.
FIRST_BATCH, LARGEST_BATCH, QUICK_SECONDS = 200, 20_000, 120
# Finding the inputs on which it fails ends once both are spent.
FAILED_STARTS, FAILED_SECONDS = 20, 600
SCRIPT = re.compile(r".+\.(py|sh|pl|rb|js|R|jl)")
VARIABLE = re.compile(r"\w+=")
SHELL_SYNTAX = re.compile(r"\|\|?|&&?|;|<|\d?>>?(&\d|/.*)?")
TRIALS = [
    Input(
        f"The train from platform {number} leaves later than planned, because snow has blocked the line.",
        f"Der Zug von Gleis {number} fährt später als geplant, weil Schnee die Strecke blockiert.",
        (f"Der Zug auf Gleis {number} fährt verspätet ab, da die Strecke zugeschneit ist.",),
        "en",
        "de",
    )
    for number in range(1, 17)
]


@dataclass(frozen=True)
class Shortfall:
    """How a start ended that left inputs without an answer."""

    left: list[Input]
    failure: Failed
    suspect: int | None = None  # the place in `left` at which it seems to have crashed

    def parts(self) -> list[list[Input]]:
        left, at, half = self.left, self.suspect, len(self.left) // 2
        parts = [left[:half], left[half:]] if at is None else [left[:at], left[at : at + 1], left[at + 1 :]]
        return [part for part in parts if part]


class Command(Engine):
    label: ClassVar[str] = "Command"

    command: str  # It may hold secrets, so it is in no signature, description or message.
    folder: str = Field(default_factory=os.getcwd)  # where it was added, and runs
    program: str = ""  # where its first word was found, since a worker has another PATH
    scripts: str = ""  # the digest of those that it names
    start_seconds: float = 0
    seconds_a_character: float = 0

    @field_validator("command")
    @classmethod
    def _plain_words(cls, command: str) -> str:
        if "\0" in command or not next(dropwhile(VARIABLE.match, shlex.split(command)), ""):
            raise ValueError("Name a program.")
        if any(map(SHELL_SYNTAX.fullmatch, shlex.split(command))):
            raise ValueError("No shell runs it. Put pipes and redirections in a script, or in sh -c '…'.")
        return command

    @property
    def signature(self) -> str:
        references = "yes" if self.uses_references else "no"
        return (
            f"command:{digest(self.command, self.folder, self.program, self.scripts)[:12]}|refs:{references}"
        )

    @property
    def description(self) -> str:
        return "Scores from a program that an admin of this site set up."

    @property
    def destination(self) -> str:
        return "The text goes to a program on this site's workers, which an admin set up."

    def sees(self, given: Input) -> Input:
        return given if self.uses_references else given._replace(references=())

    def facts(self) -> Facts:
        self._find_program()
        blind = "Its “reference” will be empty. If it reads that, add it with --references."
        return Facts(notes=[] if self.uses_references else [blind])

    def install(self, host: Host) -> Self:
        found = self.model_copy(update={"program": self._find_program(), "scripts": self._digest_scripts()})
        host.report("Trying the command")
        # The first start may download a model, so it says nothing of speed.
        _, one, many = (found._try(trials, host) for trials in (TRIALS[:1], TRIALS[:1], TRIALS))
        pace = max(many - one, 0) / _characters(map(self.sees, TRIALS[1:]))
        return found.model_copy(update={"start_seconds": one, "seconds_a_character": pace})

    def cost(self, inputs: Iterable[Input]) -> Cost:
        if self._digest_scripts() != digest([]):  # They may be on a worker's disk alone.
            self._check_unchanged()  # Else stored answers would pass for those of the new script.
        sizes = [_characters([one]) for one in inputs]
        scoring = sum(sizes) * self.seconds_a_character
        starts = min(math.ceil(len(sizes) / FIRST_BATCH), 2 + scoring / QUICK_SECONDS)
        return Cost(seconds=starts * self.start_seconds + scoring or None)

    def answers(self, inputs: Iterable[Input], host: Host) -> Iterator[tuple[Input, Answer]]:
        allowed, size = takewhile(lambda _: host.may_call(), inputs), FIRST_BATCH
        with suppress(Cancelled):
            while batch := list(islice(allowed, size)):
                began = time.monotonic()
                yield from self._settle(batch, host)
                if time.monotonic() - began < QUICK_SECONDS + 4 * self.start_seconds:
                    size = min(size * 4, LARGEST_BATCH)

    def _settle(self, batch: list[Input], host: Host) -> Iterator[tuple[Input, Answer]]:
        """What a start leaves in doubt is asked again in parts, until only the inputs at fault are left."""
        parts, failures, wasted = [batch], 0, 0.0
        while parts:
            began, part = time.monotonic(), parts.pop()
            if not (shortfall := (yield from self._start(part, host))):
                continue
            failures, wasted = failures + 1, wasted + time.monotonic() - began
            if failures == 1:
                self._try(TRIALS[:2], host)  # If this fails too, no input is at fault.
            if failures > FAILED_STARTS and wasted > FAILED_SECONDS:
                raise shortfall.failure
            if len(part) == 1:
                yield part[0], Answer(problem=str(shortfall.failure), details=shortfall.failure.details)
            else:
                parts += reversed(shortfall.parts())

    def _try(self, trials: list[Input], host: Host) -> float:
        """The seconds that it takes."""
        began, start = time.monotonic(), self._start([self.sees(one) for one in trials], host)
        try:
            while True:
                next(start)
        except StopIteration as end:
            if end.value:
                raise end.value.failure from None
        return time.monotonic() - began

    def _start(
        self, batch: list[Input], host: Host
    ) -> Generator[tuple[Input, Answer], None, Shortfall | None]:
        """A line with its input's id counts at once. Others count if it succeeds with one for each input."""
        self._check_unchanged()
        # No numbering of the script's own can pass for these.
        asked = {f"i{digest(place, one)[:15]}": one for place, one in enumerate(batch)}
        left, unnamed = dict(asked), []
        lines = b"".join(_line(key, one) for key, one in asked.items())
        with TemporaryDirectory(prefix="evalsite-") as scratch, self._child(lines, scratch, host) as child:
            for reply in self._replies(child, scratch):
                if reply.id not in asked:
                    unnamed.append(reply.answer)
                elif reply.id in left:
                    yield left.pop(reply.id), reply.answer
            named, rest = len(left) < len(asked), list(left.values())
            if not rest:
                return None
            if child.status():
                reached = 0 if named else len(unnamed)
                suspect = reached if named or 0 < reached < len(rest) else None
                return Shortfall(rest, child.failure("The command failed."), suspect)
            if not named and len(unnamed) != len(batch):
                message = (
                    f"The command's scores ({len(unnamed):,}) do not match its inputs ({len(batch):,}). "
                    "It must write a line for each: a number, or a JSON object with a “score”."
                )
                return Shortfall(rest, child.failure(message))
        yield from zip(rest, [NO_SCORE] * len(rest) if named else unnamed, strict=True)
        return None

    def _child(self, lines: bytes, scratch: str, host: Host) -> Child:
        words = self._words()
        if os.access(self.program, os.X_OK):
            words[0] = self.program
        for name in ("input", "output"):
            words = [word.replace(f"{{{name}}}", f"{scratch}/{name}.jsonl") for word in words]
        if in_a_file := "{input}" in self.command:
            Path(scratch, "input.jsonl").write_bytes(lines)
        try:
            child = Child(words, self.folder, host.cancelled, self._variables())
        except OSError as error:
            raise Failed("The command cannot be started on this machine.", str(error)) from None
        child.send(b"" if in_a_file else lines, last=True)
        return child

    def _replies(self, child: Child, scratch: str) -> Iterator[Reply]:
        if "{output}" not in self.command:
            yield from filter(None, map(reply_in, child.lines()))
            return
        child.finish()
        with suppress(FileNotFoundError), Path(scratch, "output.jsonl").open("rb") as lines:
            yield from filter(None, map(reply_in, lines))

    def _words(self) -> list[str]:
        words = dropwhile(VARIABLE.match, shlex.split(self.command))
        return list(map(os.path.expanduser, words))

    def _variables(self) -> dict[str, str]:
        return dict(word.split("=", 1) for word in takewhile(VARIABLE.match, shlex.split(self.command)))

    def _find_program(self) -> str:
        first = self._words()[0]
        if found := shutil.which(Path(self.folder, first) if "/" in first else first):
            return str(Path(self.folder, found))
        raise Failed("The command's program is not there, or may not be run.", first)

    def _check_unchanged(self) -> None:
        if self.scripts and self.scripts != self._digest_scripts():
            raise InputError("The command's script has changed or gone. An admin must add the metric again.")

    def _digest_scripts(self) -> str:
        """An edited script gives other scores, which must not be mixed with the stored ones."""
        first, *others = self._words()
        hashes = []
        for word in [first, *filter(SCRIPT.fullmatch, others)]:
            with suppress(OSError), Path(self.folder, word).open("rb") as file:
                if word != first or file.peek(2).startswith(b"#!"):
                    hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
        return digest(hashes)


def _line(key: str, one: Input) -> bytes:
    """All ASCII, so that no encoding and no idea of a line break can split it."""
    fields = {"id": key, **one._asdict(), "reference": one.references[0] if one.references else ""}
    return json.dumps(fields).encode() + b"\n"


def _characters(inputs: Iterable[Input]) -> int:
    return sum(len(text) for one in inputs for text in (one.source, one.hypothesis, *one.references))
