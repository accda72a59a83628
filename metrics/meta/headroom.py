"""What a hybrid could gain by taking the better of two translations for each sentence."""

from collections.abc import Callable, Sequence

import numpy as np

from assessments.analysis.bootstrap import number
from assessments.analysis.verdicts import Floats, Mask
from metrics.meta.figures import MetricHeadroom, PeopleHeadroom
from metrics.scoring.table import Scores


def by_people(items: dict[str, int]) -> PeopleHeadroom:
    """From a pair's items by net verdict: those that the system with more wins still loses."""
    improved, total = min(items["system1"], items["system2"]), sum(items.values())
    return {
        "better": "system1" if items["system1"] >= items["system2"] else "system2",
        "improved": improved,
        "total": total,
        "share": improved / total if total else None,
    }


def by_metric(
    scores: Scores, key: str, systems: Sequence[str], pairs: Sequence[tuple[int, int]], subset: Mask
) -> list[MetricHeadroom]:
    """For each pair, the corpus score of picking by segment score, and its gain over the better system."""
    if not pairs:
        return []
    metric = scores.metrics[key]
    sign = 1 if metric.higher_is_better else -1
    segments = sign * np.array([scores.segments(system, key)[subset] for system in systems])
    known = ~np.isnan(segments)
    # [i][part][j] sums system i's statistics over the segments that it shares with j,
    # and over those that it supplies to their hybrid.
    shared: dict[int, dict[str, Floats]] = {}
    supplied: dict[int, dict[str, Floats]] = {}
    usable = np.flatnonzero(known.any(axis=1)).tolist()
    has_gaps = not known[usable].all()
    for index in usable:
        # Equal scores take half of each, so that the order of the systems does not matter.
        taken = np.add(segments[index] > segments, segments[index] >= segments, dtype=np.int8) / 2
        both = (known & known[index] if has_gaps else known[[index]]).astype(float)
        rows = {part: scores.statistics[systems[index], part].rows[subset] for part in metric.leaves}
        supplied[index], shared[index] = ({part: by @ rows[part] for part in rows} for by in (taken, both))

    def corpus(index: int, totals: Callable[[str], Floats]) -> Floats:
        return np.asarray(metric.evaluate(lambda p: scores.statistics[systems[index], p].score(totals(p))))

    alone = np.full((len(systems), len(systems)), np.nan)
    for index in usable:
        alone[index] = sign * corpus(index, shared[index].__getitem__)

    def headroom(first: int, second: int) -> MetricHeadroom:
        ours, theirs = alone[first, second], alone[second, first]
        if np.isnan(ours + theirs):
            return {"lead": None, "score": None, "gain": None}
        score = corpus(first, lambda part: supplied[first][part][second] + supplied[second][part][first])
        gain = sign * score - max(ours, theirs)
        return {"lead": number(ours - theirs), "score": number(score), "gain": number(gain)}

    return [headroom(first, second) for first, second in pairs]
