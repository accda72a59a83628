"""Versions of a system against one opponent: the share of segments won, less the share lost."""

from collections import Counter

import numpy as np
from django.db.models import Q
from django.db.models.functions import Coalesce

from assessments.analysis.bootstrap import Bootstrap, interval, ratio
from assessments.analysis.trends import Point, Trend
from assessments.analysis.units import Units, number_documents
from assessments.models import Campaign, Item, Judgment, Translation


def trend(campaigns: list[Campaign], versions: list[int], baseline: int, numbers: set[int]) -> Trend:
    """Against the baseline, or if no version has met it, against whichever most have met."""
    items = Item.objects.filter(Q(system1__in=versions) | Q(system2__in=versions), campaign__in=campaigns)
    pairs = set(items.values_list("system1", "system2").distinct())
    met = Counter(other for pair in sorted(pairs) for own, other in (pair, pair[::-1]) if own in versions)
    if not met:
        return Trend("", {})
    opponent = baseline if baseline in met else met.most_common(1)[0][0]
    documents, points = number_documents(campaigns[0].test_set.documents()), {}
    for version in versions:
        first, second = sorted([version, opponent])
        own = items.filter(system1=first, system2=second)
        differs = {n: not same for n, same in own.values_list("segment", "identical") if n in numbers}
        counted = Judgment.objects.counted().filter(item__in=own.filter(identical=False))
        origin = Coalesce("origin", "pk", output_field=Judgment._meta.pk)  # A reused one counts once.
        said = {row for row in counted.values_list("item__segment", "verdict", origin) if row[0] in differs}
        if said or (differs and not any(differs.values())):
            sign = 1 if version == first else -1
            points[version] = _point(differs, [(n, sign * verdict) for n, verdict, _ in said], documents)
    if points and opponent in versions:  # Else the chart's line would pass it at its neighbours' height.
        size = max(point.planned for point in points.values())
        points[opponent] = Point(0, [0, 0], size, size)
    name = Translation.including_unready.get(pk=opponent).name
    return Trend(f"Wins less losses against {name} (% of segments)", points, level=0)


def _point(differs: dict[int, bool], verdicts: list[tuple[int, int]], documents: np.ndarray) -> Point:
    """Identical translations are level. The judged segments speak for all that differ."""
    segments = np.array(sorted(differs))
    judged, verdict = np.array(verdicts, dtype=int).reshape(-1, 2).T
    at = np.searchsorted(segments, judged)
    means = ratio(np.bincount(at, verdict, len(segments)), np.bincount(at, minlength=len(segments)))
    columns = np.nan_to_num(means), ~np.isnan(means), [differs[n] for n in segments], np.ones(len(segments))
    bootstrap = Bootstrap(Units.of(documents[segments - 1]))
    net, done, differing, every = bootstrap.sums(np.column_stack(columns)).T
    draws = np.where(differing > 0, ratio(net, done) * differing / every, 0)
    ends = interval(draws, bootstrap.units.effective(columns[1]), -1)
    known = int(every[0] - differing[0] + done[0])
    return Point(100 * float(draws[0]), ends and [100 * end for end in ends], known, len(segments))
