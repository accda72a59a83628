"""Practice and attention checks. `Probe.details` holds one of two things.

A lead's has a translation, `text1`, and what is `Expected` of its rating. An automatic one is a task that
its evaluator has had, with one column `Damaged`, and that must score lower than they scored it whole.
"""

import random
from statistics import fmean
from typing import Any, NotRequired, TypedDict

from assessments.analysis.weights import Span
from assessments.judging.damage import damage
from assessments.models import Campaign, Line, Probe, Rating, Showing

from .layout import Layout
from .presets import Given, Preset

RECENT = 30
# A translation that was hopeless already cannot be expected to score lower when damaged.
HOPELESS = {1: 25, -1: 15}


class Expected(TypedDict):
    lowest: float | None
    highest: float | None
    spans: list[Span]
    beside: NotRequired[list[str]]  # They make a check as wide as a real task, and may get any rating.


class Damaged(TypedDict):
    item: int
    layout: Layout
    system: int
    texts: dict[str, str]  # By segment.


# Of an automatic one whose task has changed since it was answered. `text1` then has its damaged texts.
OUTCOME_ONLY = Expected(lowest=None, highest=None, spans=[])


def is_leads(details: Any) -> bool:
    return "spans" in details


def passes(details: Any, preset: Preset, tested: list[tuple[Given, float]], evaluator_id: int) -> bool:
    """`tested` are the ratings that decide it, with their scores."""
    if is_leads(details):
        return is_as_expected(details, tested[0][0])
    # One major error can cover the damage and all the errors that it replaced, so a sum need not grow.
    if not preset.has_score and all(has_major(given) for given, _ in tested):
        return True
    whole, sign = scored_whole(details, evaluator_id).values(), preset.sign
    if not whole or sign * fmean(whole) <= sign * HOPELESS[sign]:
        return True
    return sign * fmean(score for _, score in tested) < sign * fmean(whole)


def is_as_expected(expected: Expected, given: Given) -> bool:
    """The score is within the range, and each expected error is touched. None expected means none major."""
    lowest, highest, marked = expected["lowest"], expected["highest"], given.get("spans", [])
    if "score" in given and not (lowest or 0) <= given["score"] <= (100 if highest is None else highest):
        return False
    if not expected["spans"] and "score" not in given:
        return not has_major(given)
    return all(any(_touch(wanted, span) for span in marked) for wanted in expected["spans"])


def has_major(given: Given) -> bool:
    return any(span["severity"] in ("major", "critical") for span in given.get("spans", []))


def _touch(first: Any, second: Any) -> bool:
    if "start" not in first or "start" not in second:
        return all("start" not in span or "side" in span for span in (first, second))  # Both are omissions.
    is_same_text = first.get("side") == second.get("side")
    return is_same_text and first["start"] < second["end"] and second["start"] < first["end"]


def damaged_check(campaign: Campaign, evaluator_id: int) -> Probe | None:
    """From a task that they hold or have answered: either way it is rated before the check is."""
    had = Showing.objects.filter(evaluator=evaluator_id, item__isnull=False, attempt=0).order_by("-pk")
    recent: list[Any] = []
    for state in (Showing.State.HELD, Showing.State.ANSWERED):  # Singly, the index gives the order.
        recent += had.filter(state=state).values_list("item", "item__layout")[: RECENT - len(recent)]
    for item_id, layout in random.sample(recent, len(recent)):
        column = random.randrange(len(layout["systems"]))
        system = layout["systems"][column]
        rows = zip(layout["segments"], layout["rated"], strict=True)
        numbers = [n for n, row in rows if row[column][:1] == [system]]
        lines = Line.objects.filter(translation=system, number__in=numbers).values_list("number", "text")
        if texts := {str(n): broken for n, text in lines if (broken := damage(text, random.Random()))}:
            details = Damaged(item=item_id, layout=layout, system=system, texts=texts)
            return campaign.probes.create(kind=Probe.Kind.DAMAGED, segment=numbers[0], details=details)
    return None


def damaged_text(probe: Probe) -> str:
    texts = (probe.details or {}).get("texts", {})
    return "\n".join(texts[number] for number in sorted(texts, key=int)) or probe.text1


def scored_whole(damaged: Damaged, evaluator_id: int) -> dict[int, float]:
    """What they gave the undamaged translations, by segment. Empty if they skipped that task."""
    ratings = Rating.objects.filter(
        judgment__item=damaged["item"],
        judgment__evaluator=evaluator_id,
        judgment__attempt=0,
        system=damaged["system"],
        segment__in=map(int, damaged["texts"]),
    )
    return dict(ratings.values_list("segment", "score"))
