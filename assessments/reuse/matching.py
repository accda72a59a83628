"""When an earlier campaign asked the same, and which of its segments and texts are a new campaign's."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.utils.text import get_text_list

from assessments import access, protocols
from assessments.bulk import batches
from assessments.errors import InvalidFields
from assessments.models import Campaign, Sample, TestSet
from assessments.texts.identical import identity
from assessments.texts.searching import texts_at

Cell = tuple[int, int]  # A system's id and a segment's number.
SEQUENTIAL = (
    "An adaptive or self-stopping campaign cannot reuse judgments, since its test needs them to come in "
    "random order."
)


def question(campaign: Campaign) -> dict[str, Any]:
    """All that changes an evaluator's task, by what another campaign may differ in."""
    test_set = campaign.test_set
    return {
        "languages": (test_set.source_language, test_set.target_language),
        "instructions": campaign.instructions.split(),
        "whether the reference is shown": campaign.prompt,
        **protocols.named(campaign.protocol).question(campaign),
    }


def obstacle(campaign: Campaign, earlier: Campaign) -> str:
    """Why the campaign, which need not be saved yet, cannot reuse this one's judgments. Empty if it can."""
    if not earlier.test_set.has_texts:
        return "Its test set has no texts to compare."
    if earlier.protocol != campaign.protocol:
        return f"Its protocol is {earlier.get_protocol_display()}, not {campaign.get_protocol_display()}."
    theirs = question(earlier)
    others = [name for name, value in question(campaign).items() if theirs[name] != value]
    # A file of judgments does not say whether there was context.
    if earlier.show_context != campaign.show_context and Sample.objects.filter(campaign=earlier).exists():
        others.append("whether context is shown")
    return f"It differs in {get_text_list([*others], 'and')}." if others else ""


def check(campaign: Campaign, earlier: Iterable[Campaign]) -> None:
    for one in earlier:
        if campaign.is_sequential:
            raise InvalidFields({"reuse": SEQUENTIAL})
        if not _is_visible(campaign, one):
            raise InvalidFields({"reuse": f"{campaign.owner} may not see '{one}'."})
        if not (problem := obstacle(campaign, one)) and not earlier_sample(campaign, [one]):
            problem = "None of its segments is in this test set."
        if problem:
            raise InvalidFields({"reuse": f"'{one}' cannot be reused. {problem}"})


def sources(campaign: Campaign) -> list[Campaign]:
    """Those that it reuses, as far as their sharing and both campaigns' settings still allow it."""
    chosen = campaign.reuses.select_related("test_set").order_by("pk")
    return [one for one in chosen if _is_visible(campaign, one) and not obstacle(campaign, one)]


def _is_visible(campaign: Campaign, earlier: Campaign) -> bool:
    return access.campaigns_open_to(campaign.owner).contains(earlier)


def earlier_sample(campaign: Campaign, earlier: Iterable[Campaign]) -> list[int]:
    """Their segments in the order drawn, by the numbers that the campaign's test set gives them."""
    found: dict[int, None] = {}
    for one in earlier:
        ours = same_segments(one.test_set, campaign.test_set)
        found |= dict.fromkeys(ours[number] for number in sample_of(one) if number in ours)
    return list(found)


def sample_of(campaign: Campaign) -> list[int]:
    """An imported campaign has none, so its judged segments stand in, in an order drawn from its seed."""
    return campaign.sample() or _shuffled(campaign.items.values_list("segment", flat=True), campaign.seed)


def _shuffled(numbers: Iterable[int], seed: int) -> list[int]:
    distinct = sorted(set(numbers))
    return random.Random(seed).sample(distinct, len(distinct))


def usual_size(campaign: Campaign, earlier: Sequence[Campaign]) -> int | None:
    """That of the earlier samples together. None, for every segment, if one of them took every segment."""
    if not earlier or any(len(sample_of(one)) == one.test_set.segment_count for one in earlier):
        return None
    return len(earlier_sample(campaign, earlier))


def same_segments(theirs: TestSet, ours: TestSet) -> dict[int, int]:
    """Our number for each of theirs. One to one, so that no judgment counts for a repeated sentence twice."""
    if theirs == ours:
        return {number: number for number in range(1, ours.segment_count + 1)}
    numbers = dict(_occurrences(ours))
    return {number: numbers[key] for key, number in _occurrences(theirs) if key in numbers}


def _occurrences(test_set: TestSet) -> Iterator[tuple[tuple[str, int], int]]:
    seen: Counter[str] = Counter()
    for number, source in test_set.segments.order_by("number").values_list("number", "source"):
        seen[text := identity(source)] += 1
        yield (text, seen[text]), number


class Texts:
    """A campaign's translations on its sample. The first system that has a text stands for all that do."""

    def __init__(
        self, campaign: Campaign, systems: Collection[int], sample: list[int], earlier: Sequence[Campaign]
    ) -> None:
        self._firsts: dict[Cell, int] = {}
        self.ours: dict[int, dict[Cell, Cell]] = {one.pk: {} for one in earlier}  # For each cell of theirs.
        references = campaign.test_set.references.exclude(pk__in=systems)
        numbers = {
            test_set: {new: old for old, new in same_segments(test_set, campaign.test_set).items()}
            for test_set in {one.test_set for one in earlier}
        }
        for batch in batches(sample):
            firsts: dict[tuple[int, str], int] = {}
            for (system, number), text in sorted(texts_at(systems, batch).items()):
                if (first := firsts.setdefault((number, identity(text)), system)) != system:
                    self._firsts[system, number] = first
            above = _above(campaign, references, batch)
            for one in earlier:
                shared = {old: new for new in batch if (old := numbers[one.test_set].get(new))}
                then = _above(one, one.shown_references(), shared)
                for (system, old), text in texts_at(one.compared_systems(), shared).items():
                    new = shared[old]
                    if then.get(old) == above.get(new) and (same := firsts.get((new, identity(text)))):
                        self.ours[one.pk][system, old] = same, new

    def first(self, system: int, number: int) -> int:
        return self._firsts.get((system, number), system)


def _above(campaign: Campaign, references: Iterable[Any], numbers: Iterable[int]) -> dict[int, str]:
    """The reference that evaluators see on each segment: the first that is not empty."""
    texts = {} if campaign.prompt == Campaign.Prompt.SOURCE else texts_at(references, numbers)
    return {number: identity(text) for (_, number), text in sorted(texts.items(), reverse=True) if text}
