"""MQM's categories of error, and what each error weighs."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, NotRequired, TypedDict

SEVERITIES = ("neutral", "minor", "major", "critical")
ESA_SEVERITIES = ("minor", "major")
CATEGORIES = [
    *(f"Accuracy/{kind}" for kind in ("Mistranslation", "Omission", "Addition", "Untranslated text")),
    *(f"Fluency/{kind}" for kind in ("Grammar", "Spelling", "Punctuation", "Register", "Inconsistency")),
    *(f"Terminology/{kind}" for kind in ("Inappropriate for context", "Inconsistent")),
    *("Style/Awkward", "Locale convention", "Other", "Non-translation", "Source issue"),
]
NO_CATEGORY = "(none)"
MOST_WEIGHT = 1000
# A key is a severity, a category, or "severity/category".
WEIGHTS = {
    **{"neutral": 0.0, "minor": 1.0, "major": 5.0, "critical": 5.0},
    **{"minor/Fluency/Punctuation": 0.1, "Non-translation": 25.0, "Source issue": 0.0},
    "Reinterpretation": 0.0,
}


class Span(TypedDict):
    """An error. Offsets count code points, the end exclusive. An omission may have none."""

    start: NotRequired[int]
    end: NotRequired[int]
    severity: str
    category: NotRequired[str]
    side: NotRequired[Literal["source"]]  # Without it, the offsets are in the translation.


class Kind(NamedTuple):
    category: str
    severity: str

    @classmethod
    def of(cls, span: Span) -> "Kind":
        """Published files write "Non-translation!"."""
        return cls(span.get("category", "").strip("!/") or NO_CATEGORY, span["severity"])


def with_top(category: str) -> list[str]:
    """Its top category, and then itself if it is under one."""
    return [*dict.fromkeys((category.split("/")[0], category))]


def by_severity(severities: Iterable[str]) -> list[str]:
    """The worst first."""
    return sorted(severities, key=lambda name: (-SEVERITIES.index(name) if name in SEVERITIES else 1, name))


class Weights:
    def __init__(self, own: Mapping[str, float]) -> None:
        replaced = {key.casefold() for key in own}
        # Someone who weighs Fluency or its punctuation means the minor errors too.
        if replaced.intersection(keys_for("minor", "Fluency/Punctuation")[:-1]):
            replaced.add("minor/fluency/punctuation")
        self.in_force = {key: x for key, x in WEIGHTS.items() if key.casefold() not in replaced} | dict(own)
        self.table = {key.casefold(): weight for key, weight in self.in_force.items()}

    def score(self, spans: Iterable[Span]) -> float:
        """Rounded, so that equal sums are equal in whatever order their tenths were added."""
        return round(sum(map(self.of, spans), 0.0), 9)

    def of(self, span: Span) -> float:
        keys = keys_for(span["severity"], span.get("category", ""))
        return next((self.table[key] for key in keys if key in self.table), 0.0)


@lru_cache(4096)
def keys_for(severity: str, category: str) -> tuple[str, ...]:
    """Those that can weigh an error, the most specific first. A category's covers the categories under it."""
    path = category.casefold().rstrip("!").split("/")
    names = ["/".join(path[:depth]) for depth in range(len(path), 0, -1)]
    if "reinterpretation" in names[0]:  # Published files have it under several names.
        names.insert(1, "reinterpretation")
    return (*(key for name in names for key in (f"{severity}/{name}", name)), severity)
