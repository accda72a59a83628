"""Small pieces of English, and how figures are written."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ..figures import Data, Finding

# The section of the report that holds the evidence for each kind of finding.
SECTIONS = {
    **dict.fromkeys(("winner", "pair", "pairs"), "systems"),
    "errors": "errors",
    "agreement": "evaluators",
    **dict.fromkeys(("metrics", "system_level", "contradiction", "sentence_level"), "metrics"),
    "search": "search",
}


def finding(kind: str, headline: str, *sentences: str) -> Finding:
    detail = " ".join(filter(None, sentences))
    return {"kind": kind, "section": SECTIONS[kind], "headline": headline, "detail": detail}


def listing(names: Iterable[str], most: int = 6) -> str:
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} others"]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def agreeing(subjects: Sequence[Any], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural


def percent(share: float, digits: int = 0) -> str:
    return f"{share:.{digits}%}"


def points(score: float) -> str:
    """Of the people's score. Scores out of 100 need fewer digits than small gaps and MQM's do."""
    return f"{score:z.{1 if abs(score) >= 10 else 2}f}"


def p_value(data: Data, p_holm: float) -> str:
    """Named as corrected wherever there was more than one pair to correct for."""
    name = "Holm's p" if len(data["pairs"]) > 1 else "p"
    return f"{name} < 0.001" if p_holm < 0.001 else f"{name} = {p_holm:.3f}"


def by_items(judgments: tuple[int, int], items: tuple[int, int]) -> str:
    """The test counts items, so its p-value must not stand beside the judgments alone."""
    return "" if items == judgments else f"; counting each sentence once, it is {items[0]:,} to {items[1]:,}"


def ranks(best: int, worst: int) -> str:
    return f"{best}–{worst}" if worst > best else str(best)


def label(data: Data, key: str) -> str:
    return data["metrics"][key]["label"]


def labels(data: Data, keys: Iterable[str]) -> str:
    return listing((label(data, key) for key in keys), most=10)


@lru_cache(maxsize=4096)
def natural_order(name: str) -> tuple[Any, ...]:
    """Puts judge2 before judge10."""
    return tuple(int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]+)", name)))
