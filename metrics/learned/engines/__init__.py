"""Pure: each kind of learned metric, from inputs to answers."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from pydantic import ValidationError

from assessments.errors import InvalidFields

from .base import Engine

# The names are stored. A module loads when its kind is first used.
KINDS = {
    "comet": "comet:Comet",
    "embedding": "embedding:Embedding",
    "command": "command:Command",
    "llm": "llm:Judge",
}


def engine_of(kind: str, settings: Mapping[str, Any]) -> Engine:
    engine: type[Engine] = resolve_name(f"{__name__}.{KINDS[kind]}")
    try:
        return engine.model_validate(settings)
    except ValidationError as error:
        problems = {".".join(map(str, one["loc"])) or kind: one["msg"] for one in error.errors()}
        raise InvalidFields({at: why.removeprefix("Value error, ") for at, why in problems.items()}) from None
