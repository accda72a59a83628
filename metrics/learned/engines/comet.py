"""COMET's models, through the publisher's library."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

from assessments.errors import InputError
from metrics.scoring.base import Input

from . import hub
from .environment import TORCH, Environment
from .model import ModelEngine

CHECKPOINT, HPARAMS = "checkpoints/model.ckpt", "hparams.yaml"
LARGE = 302_000_000  # parameters in the layers of XLM-R large, the usual encoder
OPEN, NON_COMMERCIAL = "Apache-2.0", "CC-BY-NC-SA-4.0"


@dataclass(frozen=True)
class Published:
    name: str
    about: str
    size: int  # bytes, rounded
    licence: str
    references: Literal["needed", "optional", "unused"]
    gated: bool = False

    @property
    def commercial(self) -> bool:
        return self.licence != NON_COMMERCIAL


# The first is the default. Any other on the hub works too.
CATALOGUE = (
    Published("Unbabel/wmt22-comet-da", "The one that most papers report.", 2320 * 10**6, OPEN, "needed"),
    Published(
        "Unbabel/wmt22-cometkiwi-da",
        "The usual one without references.",
        2260 * 10**6,
        NON_COMMERCIAL,
        "unused",
        gated=True,
    ),
    Published(
        "Unbabel/wmt20-comet-qe-da",
        "Older and weaker, but open to all. Its scores are not from 0 to 1.",
        2280 * 10**6,
        OPEN,
        "unused",
    ),
    Published(
        "Unbabel/wmt23-cometkiwi-da-xl",
        "A larger CometKiwi, for a GPU with 15 GB or more.",
        14 * 10**9,
        NON_COMMERCIAL,
        "unused",
        gated=True,
    ),
    Published(
        "Unbabel/XCOMET-XL",
        "Trained on MQM ratings too, for a GPU with 15 GB or more.",
        14 * 10**9,
        NON_COMMERCIAL,
        "optional",
        gated=True,
    ),
)
PUBLISHED = {one.name.lower(): one for one in CATALOGUE}


class Comet(ModelEngine):
    label: ClassVar[str] = "COMET"
    environment: ClassVar[Environment] = Environment(
        "comet",
        (
            "unbabel-comet==2.2.7",
            "entmax==1.3",
            "huggingface-hub==0.36.2",
            "numpy==1.26.4",  # The library needs one before 2, and this has no wheels after Python 3.12.
            "pytorch-lightning==2.6.6",
            "setuptools==81.0.0",  # the last with pkg_resources, which torchmetrics and the library import
            "tokenizers==0.22.2",
            "torchmetrics==0.10.3",
            "transformers==4.57.1",  # Later ones ask the hub about a tokenizer even when its files are here.
            TORCH,
        ),
        newest_python=12,
    )
    script: ClassVar[str] = "estimating.py"
    characters_a_second: ClassVar[float] = 1700  # with XLM-R large

    model: str = Field(CATALOGUE[0].name, min_length=1)
    references_asked: bool | None = None  # the admin's `uses_references`, or None if the model is to say
    # Loading shows these.
    encoder_size: int = 0  # parameters in its layers
    joint: bool = False  # whether it reads a translation together with the other texts

    @model_validator(mode="before")
    @classmethod
    def _remember_what_was_asked(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Stored settings always have a `uses_references`, so there a default would pass for a choice."""
        return {"references_asked": given.get("uses_references")} | given

    @field_validator("references_asked")
    @classmethod
    def _possible(cls, asked: bool | None, known: ValidationInfo) -> bool | None:
        """Before gigabytes are fetched, where the catalogue can tell."""
        published = PUBLISHED.get(known.data.get("model", "").lower())
        if published and (published.references, asked) in {("needed", False), ("unused", True)}:
            raise ValueError(f"{published.name} {'takes no' if asked else 'needs'} references.")
        return asked

    @property
    def signature(self) -> str:
        references, version = (
            "mean" if self.uses_references else "no",
            self.environment.version("unbabel-comet"),
        )
        return f"{self.model_signature}|refs:{references}|precision:fp32|unbabel-comet:{version}"

    @property
    def description(self) -> str:
        against = "the source and each reference" if self.uses_references else "the source alone"
        return f"The quality that COMET's model {self.name} predicts for a translation, given {against}."

    @property
    def folder(self) -> Path:
        """The one with hparams.yaml, which the library looks for above the checkpoint's own."""
        path = Path(self.model)
        if path.suffix == ".ckpt":
            return path.parent.parent
        return path.parent if path.name == "checkpoints" else path

    def needed(self, files: Collection[str]) -> list[str]:
        found = sorted(file for file in files if file.endswith(".ckpt") and file.count("/") == 1)
        if HPARAMS not in files or not found:
            raise InputError(
                f"{self.name} is no COMET model, which has {HPARAMS} and a checkpoint such as {CHECKPOINT}."
            )
        if CHECKPOINT not in found and len(found) > 1:
            raise InputError(
                f"{self.name} has several checkpoints, such as {found[-1]}. Give the path of one."
            )
        return [CHECKPOINT if CHECKPOINT in found else found[0], HPARAMS]

    def paths_on_disk(self) -> Iterable[Path]:
        if self.files:  # Training may have put more checkpoints beside it since.
            return [self.folder / file for file in self.files]
        if self.model.endswith(".ckpt"):
            return [self.folder / HPARAMS, Path(self.model)]
        return [self.folder / HPARAMS, *self.folder.glob("checkpoints/*.ckpt")]

    def listing(self) -> hub.Listing:
        """The catalogue knows what a mirror may not say."""
        listed = super().listing()
        if not (published := PUBLISHED.get(self.model.lower())):
            return listed
        files = {CHECKPOINT: published.size, HPARAMS: 0}
        files |= {file: size for file, size in listed.files.items() if size is not None}
        return hub.Listing(
            listed.revision, files, listed.licence or published.licence, listed.gated or published.gated
        )

    @property
    def slowness(self) -> float:
        """Beside XLM-R large. A joint model reads up to seven texts for each translation."""
        texts = (7 if self.uses_references else 2) if self.joint else 1
        return (self.encoder_size or LARGE) / LARGE * texts

    @property
    def batch_size(self) -> int:
        """About 20 seconds of work on a CPU, which is all that a kill loses."""
        return min(max(round(256 / self.slowness), 16), 512)

    def seconds(self, batch: list[Input]) -> float:
        if not self.joint:
            return super().seconds(batch) * self.slowness
        samples = sum(len(one.hypothesis) * (len(one.references) or 1) for one in batch)
        return samples / self.characters_a_second * self.slowness
