"""Drawing a campaign's segments. With the same seed, a larger sample starts with the smaller one."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import inf

from assessments import protocols
from assessments.errors import InputError
from assessments.models import Campaign

Sampling = Campaign.Sampling


def draw(campaign: Campaign, size: int | None, first: Sequence[int] = ()) -> list[int]:
    """`size` segment numbers, or all of them. A sample of whole documents may come out larger.

    What was drawn before stays, though a later reference may have changed what there is to draw from.
    The `first` segments, an earlier campaign's, come before any other.
    """
    sample = campaign.sample()
    drawn, units = set(sample), _shuffled_units(campaign)
    if places := {number: place for place, number in enumerate(first)}:
        units.sort(key=lambda unit: min(places.get(number, inf) for number in unit))
    for unit in units:
        if size is not None and len(sample) >= size:
            break
        sample += [number for number in unit if number not in drawn]
    return sample


def _shuffled_units(campaign: Campaign) -> list[list[int]]:
    segments = campaign.test_set.segments.order_by("number")
    if campaign.prompt == Campaign.Prompt.REFERENCE:
        references = campaign.reference_lines()
        segments = segments.filter(number__in=references.values("number"))
    rows = list(segments.values_list("number", "document", "domain"))
    if campaign.sampling == Sampling.DOCUMENTS:
        documents = sorted(_groups([(number, name) for number, name, _ in rows], "documents"))
        random.Random(campaign.seed).shuffle(documents)
        return documents
    runs = split_runs([row[:2] for row in rows], protocols.named(campaign.protocol).run_length)
    random.Random(campaign.seed).shuffle(runs)
    if campaign.sampling == Sampling.DOMAINS:
        domain_of = {number: domain for number, _, domain in rows}
        domains = _groups([(number, domain_of[number]) for run in runs for number in run], "domains")
        return [[number] for turn in zip_longest(*domains) for number in turn if number]
    return [[number] for run in runs for number in run]


def split_runs(segments: Iterable[tuple[int, str]], longest: int) -> list[list[int]]:
    """Numbers in order, each with its document, as runs of consecutive ones. Without a document, singly."""
    stretches: list[list[int]] = []
    expected = None
    for number, document in segments:
        if not document or (number, document) != expected:
            stretches.append([])
        stretches[-1].append(number)
        expected = (number + 1, document)
    return [run for stretch in stretches for run in even_pieces(stretch, longest)]


def even_pieces(values: list[int], longest: int) -> list[list[int]]:
    """As few as will do. Eleven split at ten would leave one alone."""
    count = -(-len(values) // longest)
    return [values[len(values) * n // count : len(values) * (n + 1) // count] for n in range(count)]


def _groups(segments: list[tuple[int, str]], kind: str) -> list[list[int]]:
    groups = defaultdict(list)
    for number, name in segments:
        groups[name].append(number)
    if not any(groups):
        raise InputError(f"This test set has no {kind} to sample by.")
    return list(groups.values())
