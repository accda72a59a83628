"""Small pieces of English, and how figures are written."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypedDict

Data = dict[str, Any]


class Finding(TypedDict):
    kind: str
    headline: str
    detail: str


def finding(kind: str, headline: str, *sentences: str) -> Finding:
    return {"kind": kind, "headline": headline, "detail": " ".join(filter(None, sentences))}


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(names: Iterable[str], most: int = 6, joint: str = "and") -> str:
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} others"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def agreeing(subjects: Sequence[Any], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural


def percent(share: float, digits: int = 0) -> str:
    return f"{share:.{digits}%}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def with_interval(value: float, interval: Sequence[float] | None) -> str:
    return f"{value:z.2f}" + (f" (95% interval {interval[0]:z.2f} to {interval[1]:z.2f})" if interval else "")


def label(data: Data, key: str) -> str:
    return str(data["metrics"][key]["label"])


def labels(data: Data, keys: Iterable[str]) -> str:
    return listing((label(data, key) for key in keys), most=10)


def mean_of(data: Data, parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return label(data, parts[0])
    terms = [
        label(data, p) if data["metrics"][p]["higher_is_better"] else f"100 − {label(data, p)}" for p in parts
    ]
    return f"the mean of {listing(terms, most=len(terms))}"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=4096)
def natural_order(name: str) -> tuple[Any, ...]:
    """Puts judge2 before judge10."""
    return tuple(int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]+)", name)))
