"""Projects whose truth is known, ranked as the report ranks them."""

from functools import cache

import numpy as np

from assessments.analysis.bootstrap import Bootstrap
from assessments.analysis.overall import Contest
from assessments.analysis.scores import score_draws
from assessments.analysis.units import Units

SEGMENTS_IN_A_DOCUMENT = 4


@cache
def _resamples(documents, count):
    units = np.repeat(np.arange(documents), SEGMENTS_IN_A_DOCUMENT)
    return Bootstrap(Units.segments(documents), count).of_units(units)


def contests(dice, qualities, documents=30, shared=0.0, resamples=1000):
    """`qualities` has {system: quality} for each test set, and all of them have the same documents.

    A system suits a document by chance, and `shared` is how much of that carries over to other test sets.
    """
    drawn = _resamples(documents, resamples)
    suits = {
        name: dice.normal(size=documents) for name in sorted({name for own in qualities for name in own})
    }

    def scores(name, quality):
        luck = np.sqrt(shared) * suits[name] + np.sqrt(1 - shared) * dice.normal(size=documents)
        by_segment = np.repeat(quality + luck, SEGMENTS_IN_A_DOCUMENT)
        return by_segment + dice.normal(size=len(by_segment))

    return [
        Contest(
            [*own],
            score_draws(np.array([*map(scores, own, own.values())]), drawn),
            np.full(len(own), drawn.size),
        )
        for own in qualities
    ]
