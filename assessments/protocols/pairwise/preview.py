"""Pairs for a lead's preview of the judging page, read without holding or storing anything."""

import random
from typing import Any

from assessments.models import Campaign, Line, Probe
from assessments.texts.identical import ItemKey, identical_items

from . import planning
from .pairs import Pair

PAIRS = 10
CANDIDATES = 200


def previewed(campaign: Campaign) -> list[dict[str, Any]]:
    practice = campaign.probes.filter(kind=Probe.Kind.PRACTICE).order_by("pk")
    shown = [_for_browser(campaign, probe, []) for probe in practice]
    for segment, *systems in _items(campaign):
        text1, text2 = (Line.objects.get(translation=pk, number=segment).text for pk in systems)
        shown.append(_for_browser(campaign, Probe(segment=segment, text1=text1, text2=text2), systems))
    return shown


def _items(campaign: Campaign) -> list[ItemKey]:
    """From the plan and not the pool, which may be unfinished, used up or adaptive."""
    pairs = planning.pairs(campaign)
    items = [(segment, *pair) for segment in campaign.sample()[:CANDIDATES] for pair in pairs]
    items = random.sample(items, min(len(items), CANDIDATES))
    hidden = set() if campaign.show_identical else set(identical_items(items))
    return [item for item in items if item not in hidden][:PAIRS]


def _for_browser(campaign: Campaign, texts: Probe, systems: list[int]) -> dict[str, Any]:
    references = campaign.reference_lines().filter(number=texts.segment)
    reference = references.order_by("translation").values_list("text", flat=True)
    source = campaign.test_set.segments.get(number=texts.segment).source
    pair = Pair.unsaved(
        texts.kind,
        *(random.random() < 0.5, "", texts.expected, texts.explanation, texts.segment),
        *("" if campaign.prompt == Campaign.Prompt.REFERENCE else source, texts.text1, texts.text2),
        None if campaign.prompt == Campaign.Prompt.SOURCE else reference.first(),
    )
    return pair.previewed(campaign, systems)
