"""The similarity of a translation to its source, by a sentence-transformers model."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import ClassVar

from pydantic import Field, field_validator

from assessments.errors import InputError

from .environment import TORCH, Environment
from .model import ModelEngine

LABSE = "sentence-transformers/LaBSE"
# A repository often has the same weights for several frameworks.
LOADED = re.compile(r".+\.(json|txt|model|codes|jinja|tiktoken|safetensors)|pytorch_model.*\.bin")
OTHER_FOLDERS = re.compile(r"(onnx|openvino|coreml|eval|checkpoints?(-\d+)?)/")


class Embedding(ModelEngine):
    label: ClassVar[str] = "Embedding similarity"
    environment: ClassVar[Environment] = Environment(
        "sentence-transformers", ("sentence-transformers==6.3.0", "transformers==5.27.1", TORCH), 14
    )
    script: ClassVar[str] = "similarity.py"
    characters_a_second: ClassVar[float] = 2500

    model: str = Field(LABSE, min_length=1)

    @field_validator("model")
    @classmethod
    def _with_owner(cls, model: str) -> str:
        """The library's own models go by their short names too."""
        return f"sentence-transformers/{model}" if re.fullmatch(r"\w[\w.-]*", model) else model

    @field_validator("uses_references")
    @classmethod
    def _without_references(cls, uses_references: bool) -> bool:
        if uses_references:
            raise ValueError("An embedding metric compares a translation with its source alone.")
        return False

    @property
    def signature(self) -> str:
        version = self.environment.version("sentence-transformers")
        return f"{self.model_signature}|similarity:cosine|long:pieces|sentence-transformers:{version}"

    @property
    def description(self) -> str:
        return f"Cosine similarity of the source and the translation, as {self.name} embeds them."

    def needed(self, files: Collection[str]) -> list[str]:
        paths = [PurePosixPath(file) for file in files if not OTHER_FOLDERS.match(file)]
        safe = {path.parent for path in paths if path.suffix == ".safetensors"}
        paths = [path for path in paths if LOADED.fullmatch(path.name)]
        paths = [path for path in paths if path.suffix != ".bin" or path.parent not in safe]
        described = "modules.json" in files or "config.json" in files
        if not (described and any(path.suffix in {".safetensors", ".bin"} for path in paths)):
            raise InputError(
                f"{self.name} is no sentence-transformers model, "
                "which has a modules.json or a config.json, and weights for PyTorch."
            )
        return list(map(str, paths))
