"""Pairs for a lead's preview of the judging page, read without holding or storing anything."""

import random
from typing import Any

from assessments.campaigns import plans
from assessments.models import Campaign, Line, Probe
from assessments.protocols.pairwise.context import surrounding
from assessments.protocols.pairwise.pairs import Pair
from assessments.texts.identical import identical_items

PAIRS = 10
CANDIDATES = 200


def previewed(campaign: Campaign) -> list[dict[str, Any]]:
    """The practice pairs and some real ones, each with its context if the campaign shows any."""
    shown = []
    for probe in campaign.probes.filter(kind=Probe.Kind.PRACTICE).order_by("pk"):
        pair = _pair(campaign, probe.segment, probe.text1, probe.text2)
        pair = pair._replace(probe_kind=probe.kind, expected=probe.expected, explanation=probe.explanation)
        shown.append(_for_browser(campaign, pair, []))
    for segment, *systems in _items(campaign):
        texts = dict(
            Line.objects.filter(translation__in=systems, number=segment).values_list("translation", "text")
        )
        shown.append(
            _for_browser(campaign, _pair(campaign, segment, *(texts[pk] for pk in systems)), systems)
        )
    return shown


def _items(campaign: Campaign) -> list[tuple[int, int, int]]:
    """From the plan and not the pool, which may be unfinished, used up or adaptive."""
    couples = plans.pairs(campaign)
    items = [(segment, *couple) for segment in campaign.sample()[:CANDIDATES] for couple in couples]
    items = random.sample(items, min(len(items), CANDIDATES))
    hidden = set() if campaign.show_identical else set(identical_items(items))
    return [item for item in items if item not in hidden][:PAIRS]


def _pair(campaign: Campaign, segment: int, text1: str, text2: str) -> Pair:
    references = Line.objects.filter(translation__in=campaign.shown_references(), number=segment)
    reference = references.exclude(text="").order_by("translation").values_list("text", flat=True)
    return Pair(
        showing_id=0,
        key=random.getrandbits(53),
        item_id=None,
        attempt=0,
        swapped=bool(random.getrandbits(1)),
        state="",
        choice="",
        probe_kind=None,
        expected=0,
        explanation="",
        segment=segment,
        source=campaign.test_set.segments.get(number=segment).source,
        text1=text1,
        text2=text2,
        reference=None if campaign.prompt == Campaign.Prompt.SOURCE else reference.first(),
    )


def _for_browser(campaign: Campaign, pair: Pair, systems: list[int]) -> dict[str, Any]:
    context = surrounding(campaign, pair, systems) if campaign.show_context else None
    return pair.for_browser(campaign) | {"context": context}
