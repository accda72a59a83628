"""The segments around a pair, for an evaluator who asks for them."""

import random
from collections.abc import Sequence

from assessments.judging.desk import Refusal
from assessments.models import Campaign, Item, Line

from .pairs import Pair

SEGMENTS_EACH_WAY = 3


def surrounding(
    campaign: Campaign, pair: Pair, systems: Sequence[int] = ()
) -> dict[str, list[dict[str, str]]]:
    """Neighbours in the same document, each side continuing in its own system's words."""
    if not campaign.show_context:
        raise Refusal(404, "not_found", "This campaign shows no context.")
    near = (pair.segment - SEGMENTS_EACH_WAY, pair.segment + SEGMENTS_EACH_WAY)
    segments = campaign.test_set.segments.filter(number__range=near).order_by("number")
    document = segments.get(number=pair.segment).document
    prompts = dict(segments.filter(document=document).values_list("number", "source"))

    def lines(translation_id: int) -> dict[int, str]:
        found = Line.objects.filter(translation=translation_id, number__in=prompts).order_by("number")
        return dict(found.values_list("number", "text"))

    if campaign.prompt == Campaign.Prompt.REFERENCE:
        prompts = lines(campaign.shown_references()[0].pk)
    left, right = map(lines, (systems or _systems(campaign, pair))[:: -1 if pair.swapped else 1])
    rows = {n: {"source": text, "left": left[n], "right": right[n]} for n, text in prompts.items()}
    return {
        "before": [row for number, row in rows.items() if number < pair.segment],
        "after": [row for number, row in rows.items() if number > pair.segment],
    }


def _systems(campaign: Campaign, pair: Pair) -> list[int]:
    if pair.item_id:
        return list(Item.objects.values_list("system1", "system2").get(pk=pair.item_id))
    # A check borrows two systems' context, so that it looks like any other pair.
    return random.Random(pair.key).sample(list(campaign.systems.values_list("pk", flat=True)), 2)
