"""The scores of a system's versions, from several campaigns, as if all were rated on the same segments."""

import numpy as np
from django.db.models.functions import Coalesce

from assessments.analysis.bootstrap import Bootstrap, ratio
from assessments.analysis.scores import score_draws, score_interval
from assessments.analysis.trends import Point, Trend
from assessments.analysis.units import Units, number_documents
from assessments.analysis.verdicts import positions
from assessments.models import Campaign, Judgment, Rating

from .presets import PRESETS


def trend(campaigns: list[Campaign], versions: list[int], baseline: int, numbers: set[int]) -> Trend:
    """The baseline's ratings help to tell a better version from an easier sample."""
    preset, systems = PRESETS[campaigns[0].protocol], list(dict.fromkeys([*versions, baseline]))
    counted = Judgment.objects.counted().filter(campaign__in=campaigns)
    origin = Coalesce("judgment__origin", "judgment", output_field=Judgment._meta.pk)  # It counts once.
    ratings = Rating.objects.filter(judgment__in=counted, system__in=systems)
    rows = {row for row in ratings.values_list("segment", "system", "score", origin) if row[0] in numbers}
    if not rows:
        return Trend("", {})
    number, system, score, _ = np.array(sorted(rows)).T
    segments, at = np.unique(number.astype(int), return_inverse=True)
    cell, shape = positions(system, np.array(systems)) * len(segments) + at, (len(systems), len(segments))
    means = ratio(*(np.bincount(cell, each, np.prod(shape)) for each in (score, None))).reshape(shape)
    bootstrap = Bootstrap(Units.of(number_documents(campaigns[0].test_set.documents())[segments - 1]))
    draws, points = score_draws(means, bootstrap), {}
    for version, own, rated in zip(versions, draws.T, ~np.isnan(means), strict=False):
        if count := int(rated.sum()):
            ends = score_interval(own, bootstrap.units.effective(rated), preset.sign, preset.scale)
            samples = (
                one.sample() for one in campaigns if version in one.systems.values_list("pk", flat=True)
            )
            points[version] = Point(
                float(own[0]), ends, count, max(len(numbers & set().union(*samples)), count)
            )
    level = draws[0, systems.index(baseline)]
    label = (
        f"{campaigns[0].get_protocol_display()} score ({'higher' if preset.sign > 0 else 'lower'} is better)"
    )
    return Trend(label, points, None if baseline in versions or np.isnan(level) else float(level))
