"""A test set's PoS tags: the uploaded ones, or those that a tagger gives."""

from collections.abc import Callable, Sequence

from assessments.models import TestSet, Translation
from metrics.models import Tagger


def stored_tags(
    translation: Translation, tagger: Tagger | None, numbers: Sequence[int] | None = None
) -> dict[int, str]:
    """By segment number, in order. Without a tagger, the uploaded tags."""
    lines = translation.tagged_lines.filter(tagger=tagger) if tagger else translation.lines.all()
    if numbers is not None:
        lines = lines.filter(number__in=numbers)
    return dict(lines.order_by("number").values_list("number", "tags"))


def tag_translations(test_set: TestSet, tagger: Tagger, report: Callable[[float], None]) -> None:
    raise NotImplementedError
