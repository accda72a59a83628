"""What every resample, test and fold takes whole.

A system that suits a document tends to win all of its segments, so those are not separate evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assessments.analysis.verdicts import Floats, Ints, sum_by

ALPHA = 0.05  # The level of every test and interval.
# With fewer, resamples are too alike, and any difference would look certain.
FEWEST_UNITS = 10
NO_DOCUMENT = -1


def number_documents(names: Sequence[str]) -> Ints:
    """A number for each segment's document, in their order, so that no result depends on their names."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(filter(None, names)))}
    return np.fromiter((numbers.get(name, NO_DOCUMENT) for name in names), int, len(names))


@dataclass(frozen=True)
class Units:
    """The documents of some segments if they cover enough, and otherwise the segments themselves."""

    of_segment: Ints
    count: int
    documents: int = 0  # how many the segments cover; 0 if they have none

    @classmethod
    def segments(cls, count: int) -> "Units":
        return cls(np.arange(count), count)

    @classmethod
    def of(cls, documents: Ints, fewest: int = FEWEST_UNITS) -> "Units":
        """From `number_documents`. Beside documents, a segment that has none counts as one."""
        if (documents == NO_DOCUMENT).all():
            return cls.segments(len(documents))
        own = documents.max() + 1 + np.arange(len(documents))
        found, of_segment = np.unique(np.where(documents == NO_DOCUMENT, own, documents), return_inverse=True)
        if len(found) < fewest:
            return cls(np.arange(len(documents)), len(documents), len(found))
        return cls(of_segment, len(found), len(found))

    @property
    def enough_documents(self) -> bool:
        return self.documents >= FEWEST_UNITS

    @property
    def name(self) -> str:
        return "document" if 0 < self.documents == self.count < len(self.of_segment) else "segment"

    @property
    def holds_for(self) -> int:
        """So many documents, where they are too few to speak for others. Otherwise 0."""
        return self.documents if 1 < self.documents < FEWEST_UNITS else 0

    def sums(self, by_segment: NDArray[Any]) -> Floats:
        return sum_by(self.of_segment, by_segment, self.count)

    def effective(self, amounts: NDArray[Any] | None = None) -> float:
        """How many units of equal size these are worth, given how much of the data each segment has.

        Kish's figure for documents: a long one among short ones leaves little to resample. 0 for too few.
        """
        sizes = self.sums(np.ones(len(self.of_segment)) if amounts is None else amounts)
        if (used := int(np.count_nonzero(sizes))) < FEWEST_UNITS:
            return 0
        return max(float(sizes.sum() ** 2 / (sizes**2).sum()), 2) if self.name == "document" else used
