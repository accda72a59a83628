import numpy as np

from assessments.analysis.bootstrap import Bootstrap
from assessments.analysis.ranking import Tournament, rank
from assessments.analysis.significance import compare_pairs
from assessments.analysis.units import Units
from assessments.analysis.verdicts import Items, Judgments


def judgments_of(rows):
    """From (segment, system1, system2, evaluator, verdict), all as indices."""
    return Judgments(*np.array(rows, dtype=int).reshape(-1, 5).T)


def items_of(rows, systems=2):
    return Items(judgments_of(rows), systems)


def duels(results):
    """From {(system1, system2): (wins, ties, losses)}, with one judgment a segment."""
    rows = [
        (segment, *pair, 0, verdict)
        for pair, counts in results.items()
        for segment, verdict in enumerate(np.repeat(range(3), counts), 1)
    ]
    return items_of(rows, 1 + max(map(max, results)))


def ranking_of(items, anytime=False):
    tournament = Tournament(items, Bootstrap(Units.segments(len(items.segments))))
    return rank(
        tournament,
        compare_pairs(items, Units.segments(len(items.segments)), anytime),
        "ABCDEFGH"[: items.systems],
        anytime,
    )
