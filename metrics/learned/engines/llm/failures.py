"""Why a call gave no score, sorted by what can be done about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Cause(Enum):
    REPLY = auto()  # The model refused, or its reply cannot be read.
    TEXT = auto()  # The endpoint will never take this segment.
    REQUEST = auto()  # It rejects the request, perhaps for an option.
    RATE = auto()
    SERVER = auto()
    TIMEOUT = auto()
    CONNECTION = auto()
    SETTINGS = auto()  # Every call would fail.


@dataclass(frozen=True)
class Failure:
    cause: Cause
    problem: str
    options: Sequence[str] = ()  # the fields of `Form` that the endpoint complains of
    wait: float | None = None  # seconds, if it says how long


BLOCKED = Failure(Cause.TEXT, "The endpoint's content filter blocked it.")

NO_CREDIT = r"insufficient.(quota|credit|balance|funds)|credit balance|billing.(hard.limit|not.active)"
WRONG_KEY = r"(invalid|incorrect).api.?key|api.key.(not valid|invalid|expired)|valid api key"
NO_MODEL = r"model.not.found|(invalid|unknown|no such|not a valid).model|model \S+ (does not exist|not found)"
TOO_LONG = r"context.(length|size|window)|too (long|large)|too many (input )?tokens|reduce the length"
FILTERED = r"content.(filter|policy|management)|moderation|flagged|invalid_prompt"
OPTIONS = {
    "format": r"response.?format|json.?(object|mode|validate)|schema|structured output|grammar",
    "limit": r"max_\w*tokens|in the completion|output tokens",
    "temperature": r"temperature",
    "system": r"system.{0,3}(role|message|prompt)|role.{0,40}system|roles must|developer instruction",
}


def failure_of(status: int, complaint: str, shown: str, wait: float | None) -> Failure:
    """Endpoints agree on few statuses, so their words count too. `shown` is the part that may be repeated."""

    def says(words: str) -> bool:
        return bool(re.search(words, complaint, re.IGNORECASE))

    answer = f"(HTTP {status}: {shown})" if shown else f"(HTTP {status})"
    options = [name for name, words in OPTIONS.items() if says(words)]
    if status < 400:
        return Failure(Cause.SETTINGS, "The endpoint redirects elsewhere. Give its final address.")
    if status == 402 or says(NO_CREDIT):
        return Failure(Cause.SETTINGS, f"The account at the endpoint has no credit left {answer}.")
    if status == 401 or says(WRONG_KEY):  # Its words would quote parts of the key.
        return Failure(Cause.SETTINGS, f"The endpoint did not accept the key, or needs one (HTTP {status}).")
    if status in (404, 405) or says(NO_MODEL):
        problem = f"The endpoint has no such model or address {answer}. Most addresses end in /v1."
        return Failure(Cause.SETTINGS, problem)
    if status >= 500 or status in (408, 409):
        return Failure(Cause.SERVER, f"The endpoint failed {answer}.", options, wait)
    if status == 413 or says("request too large" if status == 429 else TOO_LONG):
        return Failure(Cause.TEXT, "The text is too long for the model.", options)
    if status == 429:
        return Failure(Cause.RATE, f"The endpoint keeps turning calls away {answer}.", wait=wait)
    if says(FILTERED):
        return BLOCKED
    if status == 403 and not says("<html"):  # A firewall's page may be about this one text.
        return Failure(Cause.SETTINGS, f"The endpoint does not allow this key or model {answer}.")
    return Failure(Cause.REQUEST, f"The endpoint rejected the request {answer}.", options)
