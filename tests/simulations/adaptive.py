"""How well adaptive sampling finds the best system, and when it stops."""

from pathlib import Path

import numpy as np

from assessments.analysis.adaptive import items_needed
from assessments.analysis.verdicts import Floats, Ints
from assessments.formats.files import load
from assessments.formats.judgments.reading import read_judgments
from assessments.formats.matching.mentions import StoredTestSet
from tests.simulations import replay

RANKINGS = {
    "wmt12-en-de": "wmt12-en-de/rankings.csv",
    "wmt16 tur-eng": "wmt16-rankings/tur-eng.csv",
}


def verdict_counts(path: Path) -> Ints:
    """`counts[a, b]` is how often a won, tied and lost against b."""
    judgments = read_judgments(load(str(path)), StoredTestSet(has_texts=False)).judgments
    names = sorted({name for judged in judgments for name in (judged.system1, judged.system2)})
    counts = np.zeros((len(names), len(names), 3), dtype=np.int64)
    for judged in judgments:
        first, second = names.index(judged.system1), names.index(judged.system2)
        counts[first, second, 1 - judged.verdict] += 1
        counts[second, first, 1 + judged.verdict] += 1
    return counts


def best_by_expected_wins(counts: Ints) -> int:
    won, lost = counts[..., 0], counts[..., 2]
    return int((won / np.maximum(won + lost, 1)).sum(axis=1).argmax())


def success_rates(counts: Ints, budgets: list[int], runs: int, overlap: int, *, adaptive: bool) -> Floats:
    """The share of runs in which the best system leads, after each budget of judgments."""
    items = [budget // overlap for budget in budgets]
    found = []
    for rng in map(np.random.default_rng, range(runs)):
        panel = replay.replaying(counts, overlap, rng)
        tallies = replay.campaign(len(counts), panel, rng, adaptive=adaptive)
        found.append(replay.leaders(tallies, items))
    return np.asarray(np.mean(np.array(found) == best_by_expected_wins(counts), axis=0))


def winner_rate(quality: list[float], runs: int, most_items: int, *, adaptive: bool) -> float:
    """The share of campaigns that stop with a winner, looking after every batch."""
    stopped = 0
    for rng in map(np.random.default_rng, range(runs)):
        panel = replay.correlated(np.array(quality), 2, rng)
        tallies = replay.campaign(len(quality), panel, rng, adaptive=adaptive)
        stopped += replay.run_until_settled(tallies, most_items).winner is not None
    return stopped / runs


def time_to_settle(quality: list[float], runs: int, *, adaptive: bool) -> tuple[int, int]:
    """The median items until a campaign settles: as it was, and as estimated after 300 items."""
    actual, estimated = [], []
    for rng in map(np.random.default_rng, range(runs)):
        panel = replay.correlated(np.array(quality), 2, rng)
        tallies = replay.campaign(len(quality), panel, rng, adaptive=adaptive)
        tally = replay.run_until_settled(tallies, 300)
        estimated.append(tally.items + items_needed(tally, evenly=not adaptive))
        if tally.winner is None:
            tally = replay.run_until_settled(tallies, 100_000)
        actual.append(tally.items)
    return int(np.median(actual)), int(np.median(estimated))
