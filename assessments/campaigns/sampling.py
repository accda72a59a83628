"""Drawing a campaign's segments. With the same seed, a larger sample starts with the smaller one."""

import random
from collections import defaultdict
from itertools import zip_longest

from assessments.errors import InputError
from assessments.models import Campaign, Line

Sampling = Campaign.Sampling


def draw(campaign: Campaign, size: int | None) -> list[int]:
    """`size` segment numbers, or all of them. A sample of whole documents may come out larger.

    What was drawn before stays, though a later reference may have changed what there is to draw from.
    """
    sample = campaign.sample()
    drawn = set(sample)
    for unit in _shuffled_units(campaign):
        if size is not None and len(sample) >= size:
            break
        sample += [number for number in unit if number not in drawn]
    return sample


def _shuffled_units(campaign: Campaign) -> list[list[int]]:
    segments = campaign.test_set.segments.order_by("number")
    if campaign.prompt == Campaign.Prompt.REFERENCE:
        references = Line.objects.filter(translation__in=campaign.shown_references()).exclude(text="")
        segments = segments.filter(number__in=references.values("number"))
    rows = list(segments.values_list("number", "document", "domain"))
    random.Random(campaign.seed).shuffle(rows)
    if campaign.sampling == Sampling.DOCUMENTS:
        documents = sorted(map(sorted, _groups([(number, name) for number, name, _ in rows], "documents")))
        # Shuffled again, since a long document would otherwise tend to come first.
        random.Random(campaign.seed).shuffle(documents)
        return documents
    if campaign.sampling == Sampling.DOMAINS:
        domains = _groups([(number, name) for number, _, name in rows], "domains")
        return [[number] for turn in zip_longest(*domains) for number in turn if number]
    return [[number] for number, _, _ in rows]


def _groups(segments: list[tuple[int, str]], kind: str) -> list[list[int]]:
    groups = defaultdict(list)
    for number, name in segments:
        groups[name].append(number)
    if not any(groups):
        raise InputError(f"This test set has no {kind} to sample by.")
    return list(groups.values())
