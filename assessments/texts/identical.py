"""When two translations are the same, so that there is nothing to choose between them."""

from collections.abc import Iterable, Iterator

from assessments.bulk import batches
from assessments.models import Line

ItemKey = tuple[int, int, int]  # the segment, and the two systems' ids with the lower first
ITEMS_AT_ONCE = 5000


def are_identical(first: str, second: str) -> bool:
    """Nobody can see white space around a text."""
    return first.strip() == second.strip()


def identical_items(items: Iterable[ItemKey]) -> Iterator[ItemKey]:
    """Those whose two translations are identical. Quickest if a segment's items stand together."""
    for batch in batches(items, ITEMS_AT_ONCE):
        lines = Line.objects.filter(
            translation__in={system for _, *pair in batch for system in pair},
            number__in={number for number, _, _ in batch},
        )
        texts = {(n, system): text for n, system, text in lines.values_list("number", "translation", "text")}
        yield from ((n, a, b) for n, a, b in batch if are_identical(texts[n, a], texts[n, b]))
