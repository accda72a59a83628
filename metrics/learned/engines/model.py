"""The base of engines whose model, from the hub or from disk, runs in an environment of its own."""

import hashlib
import json
import math
import os
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationInfo, field_validator

from assessments.errors import InputError
from metrics.scoring.base import Input

from . import hub
from .base import Answer, Cost, Engine, Facts, Failed, Host, digest
from .environment import Environment
from .process import Cancelled, Child

SCRIPTS = Path(__file__).with_name("scripts")
GATED = "gated: accept its terms on Hugging Face, and set HF_TOKEN for the workers."
# PyTorch's threads spin while they wait for each other, which on busy cores took most of a run's time.
BRIEF_SPINNING = {"GOMP_SPINCOUNT": "10000"}
TRIAL = Input("The house is small.", "Das Haus ist klein.", ("Das Haus ist klein.",), "en", "de")


class ModelEngine(Engine):
    """A subclass names its environment and its script, which has the `load` that scripts/serving.py calls."""

    environment: ClassVar[Environment]
    script: ClassVar[str]  # in scripts/, and not named as a library that it imports
    characters_a_second: ClassVar[float]  # of distinct text, on two cores

    revision: str = ""  # the hub's commit, or the digest of the files on disk
    model: str = Field(min_length=1)  # a name on the hub, or a path
    files: tuple[str, ...] = ()  # those that are loaded
    stamp: str = ""  # of their sizes and times on disk. While it holds, gigabytes need not be read again.

    @field_validator("model")
    @classmethod
    def _absolute(cls, model: str, info: ValidationInfo) -> str:
        """A worker has another working folder, where an installed model's name must not become a path."""
        if info.data.get("revision"):
            return model
        path = os.path.expanduser(model)  # noqa: PTH111 (pathlib's raises on an unknown user)
        return os.path.abspath(path) if os.path.exists(path) else model  # noqa: PTH100, PTH110

    @abstractmethod
    def needed(self, files: Collection[str]) -> Collection[str]:
        """Which of a model's files are loaded. It refuses what is no model of this kind."""

    @property
    def on_disk(self) -> bool:
        return not hub.NAME.fullmatch(self.model)

    @property
    def folder(self) -> Path:
        """Of a model on disk: where its files are."""
        return Path(self.model)

    @property
    def name(self) -> str:
        """Without the server's paths."""
        return self.folder.name if self.on_disk else self.model

    @property
    def model_signature(self) -> str:
        return f"model:{self.name}|{'sha256' if self.on_disk else 'revision'}:{self.revision[:12]}"

    @property
    def batch_size(self) -> int:
        """In inputs, and then come those that are left of the last one's segment."""
        return 256

    def paths_on_disk(self) -> Iterable[Path]:
        """Those that may be the model's."""
        return self.folder.rglob("*")

    def listing(self) -> hub.Listing:
        return hub.listing(self.model, self.revision)

    def seconds(self, batch: list[Input]) -> float:
        texts = {text for one in batch for text in (one.source, one.hypothesis, *one.references)}
        return sum(map(len, texts)) / self.characters_a_second

    def facts(self) -> Facts:
        libraries = f"Up to {self.environment.size / 1e9:.1f} GB is for libraries, which are installed once."
        if self.on_disk:
            self._files_on_disk()
            return Facts(self.environment.size, notes=[libraries, "Workers need the model at the same path."])
        listed = self.listing()
        sizes = [listed.files[file] for file in self.needed(listed.files)] if listed.files else [None]
        known = None not in sizes
        notes = (
            [libraries]
            if known
            else [libraries, "The hub did not give the model's size, which comes on top."]
        )
        if listed.gated:
            notes.append(f"It is {GATED}")
        if "-nc" in listed.licence.lower():
            notes.append("It is not for commercial use.")
        size = self.environment.size + sum(filter(None, sizes))
        return Facts(size, listed.licence, notes)

    def install(self, host: Host) -> Self:
        if self.on_disk:
            files = tuple(self._files_on_disk())
            pins = {"stamp": self._digest(files, _state), "revision": self._digest(files, _content)}
            pinned = self.model_copy(update=pins | {"files": files})
        elif (listed := self.listing()).files:
            if listed.revision and listed.gated and not hub.token():  # Without the hub, its cache may do.
                raise InputError(f"{self.name} is {GATED}")
            files = tuple(sorted(self.needed(listed.files)))
            pinned = self.model_copy(update={"revision": listed.revision, "files": files})
        else:
            pinned = self
        with pinned._loaded(host) as (shown, score):
            installed = pinned.model_copy(update=shown)
            [answer] = score([installed.sees(TRIAL)])
        if answer.score is None:
            raise InputError(f"{self.name} loads, but gave no score for a trial sentence. {answer.problem}")
        return installed

    def cost(self, inputs: Iterable[Input]) -> Cost:
        if os.path.isdir(self.folder):  # noqa: PTH112 (It may be on a worker's disk alone.)
            self._check_unchanged()  # Else stored answers would pass for those of the new files.
        seconds = sum(map(self.seconds, self._batches(inputs)))
        return Cost(seconds=20 + seconds if seconds else 0)

    def answers(self, inputs: Iterable[Input], host: Host) -> Iterator[tuple[Input, Answer]]:
        batches = self._batches(takewhile(lambda _: host.may_call(), inputs))
        if not (batch := next(batches, None)):
            return
        self._check_unchanged()
        with suppress(Cancelled), self._loaded(host) as (_, score):
            while batch:
                answers = score(batch)
                self._check_unchanged()  # Weights are read from their files as they are needed.
                yield from zip(batch, answers, strict=True)
                batch = next(batches, None)

    def _batches(self, inputs: Iterable[Input]) -> Iterator[list[Input]]:
        """A segment's inputs stay together, since they share texts."""
        batch: list[Input] = []
        for one in inputs:
            if len(batch) >= self.batch_size * (2 if batch and one.source == batch[-1].source else 1):
                yield batch
                batch = []
            batch.append(one)
        if batch:
            yield batch

    @contextmanager
    def _loaded(self, host: Host) -> Iterator[tuple[dict[str, Any], Callable[[list[Input]], list[Answer]]]]:
        """The settings that loading showed, and a function that scores."""
        with (
            self.environment.python(host) as python,
            # -E keeps a PYTHONPATH from putting other versions before the pinned ones.
            Child(
                [python, "-E", "-X", "utf8", SCRIPTS, SCRIPTS / self.script],
                host.folder,
                host.cancelled,
                variables=BRIEF_SPINNING,
            ) as child,
        ):
            replies = map(json.loads, child.lines())

            def ask(request: object) -> Any:
                child.send(json.dumps(request).encode() + b"\n")
                for reply in replies:
                    if "report" in reply:
                        host.report(reply["report"])
                    elif "refusal" in reply:
                        raise Failed(reply["refusal"], reply["details"])
                    else:
                        return reply["result"]
                raise child.failure(f"{self.name} stopped.")

            def score(batch: list[Input]) -> list[Answer]:
                return [_answer(result) for result in ask([one._asdict() for one in batch])]

            derived = {"name": self.name, "on_disk": self.on_disk, "folder": str(self.folder)}
            yield ask(self.model_dump() | derived), score

    def _files_on_disk(self) -> list[str]:
        if not (Path(self.model).is_absolute() and os.path.exists(self.model)):  # noqa: PTH110
            missing = Path(self.model).name
            raise InputError(f"{missing} is neither on this machine's disk nor a name like owner/model.")
        found = [path.relative_to(self.folder) for path in self.paths_on_disk() if path.is_file()]
        visible = [str(path) for path in found if not any(part.startswith(".") for part in path.parts)]
        return sorted(self.needed(visible))

    def _check_unchanged(self) -> None:
        if not (self.on_disk and self.revision):
            return
        files = self._files_on_disk()
        if self._digest(files, _state) != self.stamp and self._digest(files, _content) != self.revision:
            raise InputError(f"The files of {self.name} have changed. An admin must add it again.")

    def _digest(self, files: Iterable[str], of: Callable[[Path], object]) -> str:
        try:
            return digest({name: of(self.folder / name) for name in files})
        except OSError as error:
            raise Failed(f"The files of {self.name} cannot be read.", str(error)) from None


def _state(path: Path) -> tuple[int, ...]:
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _content(path: Path) -> str:
    return _hash(path, _state(path))


@lru_cache(maxsize=1024)
def _hash(path: Path, state: tuple[int, ...]) -> str:
    """A copy, as on another worker, is read once for as long as its `state` holds."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _answer(result: float | str) -> Answer:
    if isinstance(result, str):
        return Answer(problem=result)
    return Answer(float(result)) if math.isfinite(result) else Answer(problem="The model gave no number.")
