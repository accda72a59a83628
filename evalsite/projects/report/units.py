"""Test sets often have the same documents, and those must be resampled together."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from assessments.analysis.units import Units, number_documents
from assessments.analysis.verdicts import Ints
from assessments.models import Line, TestSet


def shared_units(test_sets: Sequence[TestSet]) -> list[Ints]:
    """For each test set, every segment's unit. Units of different test sets that share a text are one."""
    own, links, count = {}, [], 0
    first_seen: dict[int, int] = {}
    # The numbers decide the resamples, which a project's order must not change.
    for test_set in sorted(test_sets, key=lambda one: one.pk):
        units = Units.of(number_documents(test_set.documents()))
        own[test_set] = count + units.of_segment
        count += units.count
        for text, number in _marks(test_set):
            unit = int(own[test_set][number - 1])
            if (other := first_seen.setdefault(hash(text), unit)) != unit:
                links.append((unit, other))
    ends = np.array(links, dtype=int).reshape(-1, 2).T
    graph = sparse.coo_array((np.ones(len(links)), tuple(ends)), shape=(count, count))
    _, joined = sparse.csgraph.connected_components(graph, directed=False)
    return [joined[own[test_set]] for test_set in test_sets]


def _marks(test_set: TestSet) -> Iterator[tuple[str | int, int]]:
    """What tells each segment, with its number. A text that recurs, such as "Yes.", tells nothing."""
    if not test_set.has_texts:
        yield from ((number, number) for number in range(1, test_set.segment_count + 1))
        return
    # One direction's references can be the other's source.
    references = Line.objects.filter(translation=test_set.references.first())
    lines = {*test_set.segments.values_list("source", "number"), *references.values_list("text", "number")}
    uses = Counter(text.strip() for text, _ in lines)
    yield from ((text.strip(), number) for text, number in lines if uses[text.strip()] == 1)
