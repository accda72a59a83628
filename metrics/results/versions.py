"""A chart of the scores over the successive versions of a system. It loads matplotlib."""

from matplotlib.figure import Figure

from metrics import charts

from .leaderboard import Leaderboard

MOST_LABELS = 25


def versions_chart(board: Leaderboard, key: str, versions: list[str]) -> Figure:
    metric, cells = board.metrics[key], board.cells[key]
    figure = charts.new_figure(9, 3.8)
    axes = figure.subplots()
    points = {at: estimate for at, name in enumerate(versions) if (estimate := cells[name].estimate)}
    bands = {at: estimate.interval for at, estimate in points.items() if estimate.interval}
    lows, highs = ([band[end] for band in bands.values()] for end in (0, 1))
    axes.fill_between(list(bands), lows, highs, color=charts.FIRST, alpha=0.18, lw=0, label="95% interval")
    axes.plot(list(points), [point.score for point in points.values()], "o-", color=charts.FIRST)
    if (
        board.baseline not in versions
        and board.baseline in cells
        and (base := cells[board.baseline].estimate)
    ):
        axes.axhline(base.score, color=charts.SECOND, ls="--", label=f"Baseline: {board.baseline[:40]}")
    ticks = range(0, len(versions), len(versions) // MOST_LABELS + 1)
    axes.set_xticks(ticks, [_short(versions[at]) for at in ticks], rotation=30, ha="right")
    axes.set_ylabel(f"{metric.label[:30]} ({'higher' if metric.higher_is_better else 'lower'} is better)")
    if coverage := board.coverage(key):  # The chart may go into a paper on its own.
        axes.set_title(coverage.partition(". ")[0].rstrip("."), loc="left", fontsize=9, color=charts.MUTED)
    axes.grid(axis="y")
    axes.legend()
    return figure


def _short(name: str) -> str:
    """Versions differ at the end of their names."""
    return name if len(name) <= 24 else f"{name[:10]}…{name[-13:]}"
