"""What people made of a system's versions, to stand beside the metrics."""

from collections.abc import Iterable
from typing import NamedTuple

from assessments import protocols
from assessments.analysis.trends import Point
from assessments.models import Campaign
from assessments.reuse.matching import obstacle

from .leaderboard import Leaderboard


class People(NamedTuple):
    title: str
    label: str
    points: dict[str, Point]  # By version.
    level: float | None
    campaigns: list[Campaign]


def people(board: Leaderboard, versions: list[str], campaigns: Iterable[Campaign]) -> list[People]:
    """A result for each protocol. Only campaigns that asked the same share a scale, so those with most do."""
    ids = {system.name: system.pk for system in board.plan.systems}
    wanted, segments = [ids[name] for name in versions], board.plan.test_set.segments.all()
    numbers = set(
        (segments.filter(domain=board.domain) if board.domain else segments).values_list("number", flat=True)
    )
    best: dict[str, People] = {}
    for group in _alike(one for one in campaigns if one.compared_systems().filter(pk__in=wanted).exists()):
        first = group[0]
        trend = protocols.named(first.protocol).trend(group, wanted, ids[board.baseline], numbers)
        points = {name: trend.points[ids[name]] for name in versions if ids[name] in trend.points}
        if len(points) > (len(best[first.protocol].points) if first.protocol in best else 0):
            title = "Simulated evaluators" if first.simulated else "People"
            best[first.protocol] = People(title, trend.label, points, trend.level, group)
    return list(best.values())


def _alike(campaigns: Iterable[Campaign]) -> list[list[Campaign]]:
    """Real ones first, and then the newest."""
    groups: list[list[Campaign]] = []
    for one in sorted(campaigns, key=lambda one: (one.simulated, -one.pk)):
        for group in groups:
            first = group[0]
            if (first.simulated, first.weights) == (one.simulated, one.weights) and not obstacle(first, one):
                group.append(one)
                break
        else:
            groups.append([one])
    return groups
