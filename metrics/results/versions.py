"""A chart of the scores over the successive versions of a system. It loads matplotlib."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metrics import charts

from .leaderboard import Leaderboard
from .people import People

MOST_LABELS = 25


def versions_chart(
    board: Leaderboard, key: str, versions: list[str], people: Sequence[People] = ()
) -> Figure:
    """The people's results stand below the metric's, each on its own scale."""
    metric, cells = board.metrics[key], board.cells[key]
    figure = charts.new_figure(9, 3.8 + 2.2 * len(people))
    top, *below = panels = figure.subplots(1 + len(people), sharex=True, squeeze=False)[:, 0]
    _draw(top, versions, {name: cells[name].estimate for name in versions}, charts.FIRST)
    if (
        board.baseline not in versions
        and board.baseline in cells
        and (base := cells[board.baseline].estimate)
    ):
        top.axhline(base.score, color=charts.SECOND, ls="--", label=f"Baseline: {board.baseline[:40]}")
    top.set_ylabel(f"{metric.label[:30]} ({'higher' if metric.higher_is_better else 'lower'} is better)")
    top.legend()
    for axes, result in zip(below, people, strict=True):
        _draw(axes, versions, result.points, charts.SERIES[2])
        if result.level is not None:
            axes.axhline(result.level, color=charts.SECOND, ls="--")
        axes.set_title(result.title, loc="left")
        axes.set_ylabel(fill(result.label, 32, max_lines=3, placeholder="…"))
    ticks = range(0, len(versions), len(versions) // MOST_LABELS + 1)
    if coverage := board.coverage(key):  # The chart may go into a paper on its own.
        top.set_title(coverage.partition(". ")[0].rstrip("."), loc="left", fontsize=9, color=charts.MUTED)
    panels[-1].set_xticks(ticks, [_short(versions[at]) for at in ticks], rotation=30, ha="right")
    return figure


def _draw(axes: Axes, versions: list[str], estimates: Mapping[str, Any], color: str) -> None:
    points = {at: estimate for at, name in enumerate(versions) if (estimate := estimates.get(name))}
    bands = {at: estimate.interval for at, estimate in points.items() if estimate.interval}
    lows, highs = ([band[end] for band in bands.values()] for end in (0, 1))
    axes.fill_between(list(bands), lows, highs, color=color, alpha=0.18, lw=0, label="95% interval")
    axes.vlines(list(bands), lows, highs, color=color, alpha=0.4)  # A single point has no band.
    axes.plot(list(points), [point.score for point in points.values()], "o-", color=color)
    axes.grid(axis="y")


def _short(name: str) -> str:
    """Versions differ at the end of their names."""
    return name if len(name) <= 24 else f"{name[:10]}…{name[-13:]}"
