"""Finding rows by a part of their text."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from assessments.models import Line, Segment, TestSet, Translation


def contains(field: str, query: str) -> Q:
    # SQLite ignores case only in ASCII, so other letters are tried in their usual spellings.
    usual = (query, query.lower(), query.capitalize())
    spellings = {spelling.encode().lower().decode() for spelling in usual}
    return Q(*((f"{field}__icontains", spelling) for spelling in spellings), _connector=Q.OR)


def find_segments(
    test_set: TestSet, called: str = "", query: str = "", translations: Iterable[Translation] = ()
) -> QuerySet[Segment]:
    """Those so called, and with the query in their id, their source or one of these translations."""
    segments = test_set.segments.all()
    if called:
        segments = segments.filter(number__in=numbers_called(test_set, called))
    if query:
        lines = Line.objects.filter(contains("text", query), translation__in=list(translations))
        own = contains("source", query) | contains("label", query) | Q(document=query)
        segments = segments.filter(own | Q(number__in=lines.values("number")))
    return segments


def numbers_called(test_set: TestSet, name: str) -> list[int]:
    """The segments with this id from their file, which documents may share, or else with this number."""
    if numbers := sorted(test_set.segments.filter(label=name).values_list("number", flat=True)):
        return numbers
    digits = name.removeprefix("#")  # So that a number can be given where ids are numbers too.
    is_number = digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= test_set.segment_count
    return [int(digits)] if is_number else []


def ids_by_number(test_set: TestSet, numbers: Iterable[Any]) -> dict[int, str]:
    """The ids that their file gave these segments. `numbers` may be a subquery."""
    segments = test_set.segments.filter(number__in=numbers).exclude(label="")
    return dict(segments.values_list("number", "label"))


def texts_at(translations: Iterable[Any], numbers: Iterable[int]) -> dict[tuple[int, int], str]:
    """By translation id and segment number."""
    lines = Line.objects.filter(translation__in=translations, number__in=numbers)
    return {(pk, number): text for pk, number, text in lines.values_list("translation", "number", "text")}
