"""What a line of a command's output says."""

import json
import math
from typing import NamedTuple

from .base import Answer

SCORE_KEYS = ("score", "prediction")  # The second is MetricX's.
NO_SCORE = Answer(problem="The command gave no score for it.")


class Reply(NamedTuple):
    id: str  # of the input, if the line repeats it
    answer: Answer


def reply_in(line: bytes) -> Reply | None:
    """None for chatter, such as a library's warnings."""
    text = line.decode(errors="replace").strip().removeprefix("\ufeff")
    if text in ("null", "None"):
        return Reply("", NO_SCORE)
    if not text.startswith("{"):
        return Reply("", answer) if (answer := _number(text)) else None
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return None
    key = next((key for key in SCORE_KEYS if key in fields), None)
    if key is None and "error" not in fields:
        return None
    return Reply(str(fields.get("id", "")), _number(str(fields.get(key))) or NO_SCORE)


def _number(text: str) -> Answer | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return Answer(number) if math.isfinite(number) else NO_SCORE
