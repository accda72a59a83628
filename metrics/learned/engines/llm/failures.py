"""Why a call gave no score, sorted by what can be done about it."""

import re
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
    complaint: str = ""  # the endpoint's own words, without the key
    wait: float | None = None  # seconds, if it says how long


NO_CREDIT = r"insufficient.(quota|credit|balance|funds)|credit balance|billing.(hard.limit|not.active)"
WRONG_KEY = r"(invalid|incorrect).api.?key|api.key.(not valid|invalid|expired)|valid api key"
NO_MODEL = (
    r"model.not.found|(invalid|unknown|no such).model|not a valid model"
    r"|\bmodel\b[^.]{0,3}\S* (does not exist|not exist|not found|is not found)"
)
TOO_LONG = r"context.(length|size|window)|too (long|large)|too many (input )?tokens|reduce the length"
FILTERED = r"content.(filter|policy|management)|moderation|flagged|invalid_prompt"


def failure_of(status: int, complaint: str, said: str, wait: float | None) -> Failure:
    """`complaint` is the whole error, and `said` its message. Endpoints agree on few statuses."""

    def says(words: str) -> bool:
        return bool(re.search(words, complaint, re.IGNORECASE))

    answer = f"(HTTP {status}: {said})" if said else f"(HTTP {status})"
    if 300 <= status < 400:
        return Failure(Cause.SETTINGS, "The endpoint redirects elsewhere. Give its final address.")
    if status == 401 or says(WRONG_KEY):  # Its words would quote parts of the key.
        problem = (
            f"The endpoint did not accept the key, or needs one (HTTP {status}). Check the key's variable."
        )
        return Failure(Cause.SETTINGS, problem)
    if status == 402 or says(NO_CREDIT):
        return Failure(Cause.SETTINGS, f"The account at the endpoint has no credit left {answer}.")
    if status in (404, 405) or says(NO_MODEL):
        problem = f"The endpoint has no such model or address {answer}. Most addresses end in /v1."
        return Failure(Cause.SETTINGS, problem)
    if status == 413 or says("request too large" if status == 429 else TOO_LONG):
        return Failure(Cause.TEXT, "The text is too long for the model.", complaint)
    if status == 429:
        return Failure(Cause.RATE, f"The endpoint's limit on calls did not lift {answer}.", wait=wait)
    if says(FILTERED):
        return Failure(Cause.TEXT, "The endpoint's content filter blocked it.")
    if status >= 500 or status in (408, 409):
        return Failure(Cause.SERVER, f"The endpoint failed {answer}.", complaint, wait)
    return Failure(Cause.REQUEST, f"The endpoint rejected the request {answer}.", complaint)
