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


def p_value(data: Data, p_holm: float) -> str:
    """Named as corrected wherever there was more than one pair to correct for."""
    name = "Holm's p" if len(data["pairs"]) > 1 else "p"
    return f"{name} < 0.001" if p_holm < 0.001 else f"{name} = {p_holm:.3f}"


def by_items(judgments: tuple[int, int], items: tuple[int, int]) -> str:
    """The test counts items, so its p-value must not stand beside the judgments alone."""
    return "" if items == judgments else f"; by items it is {items[0]:,} to {items[1]:,}"


def told_apart(first: float, second: float) -> str:
    """Two different scores, with as many decimals as it takes to see that."""
    digits = next((d for d in range(2, 10) if round(first, d) != round(second, d)), 10)
    return f"{first:z.{digits}f} against {second:z.{digits}f}"


def with_interval(value: float, interval: Sequence[float] | None) -> str:
    return f"{value:z.2f}" + (f" (95% interval {interval[0]:z.2f} to {interval[1]:z.2f})" if interval else "")


def is_connected(data: Data) -> bool:
    return all(row["group"] in (1, None) for row in data["ranking"])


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
