"""The report's charts, in matplotlib."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from metrics.charts import FIRST, MARKERS, MUTED, SECOND, SERIES, SURFACE, TEXT, TIE, new_figure, text_width

from ..figures import OTHER_SIDE, Data, gaps_in, judged_pairs, ranked, scored_metrics, standing
from ..options import Options
from ..tables.pairs import VIEWS
from ..tables.table import printable
from ..wording.phrases import ranks

MOST_BARS = 200
# Among more dots, error bars would be taken for the lines that lead to their numbers.
MOST_WITH_ERROR_BARS = 8
# In points: the size and indent of a name in a scatter plot's key, and the width of a numbered disc.
NAME_SIZE, KEY_INDENT, DISC = 7.5, 22, 11


def ladder(rungs: Sequence[tuple[str, float | None, Sequence[float] | None, object]]) -> tuple[Figure, Axes]:
    """A line for each name, value and range, from the top. A rule parts those whose clusters differ."""
    figure = new_figure(6.5, 1.1 + 0.26 * len(rungs))
    axes = figure.subplots()
    for place, (_, value, ends, cluster) in enumerate(rungs):
        if ends:
            axes.plot(ends, [place, place], color=FIRST, linewidth=1.5)
        if value is not None:
            axes.plot(value, place, "o", color=FIRST, markersize=5)
        if place and cluster != rungs[place - 1][-1]:
            axes.axhline(place - 0.5, color=MUTED, linewidth=0.7, linestyle="--")
    axes.set_yticks(range(len(rungs)), [name for name, *_ in rungs])
    axes.set(ylim=(len(rungs) - 0.5, -0.5))
    axes.grid(axis="x")
    return figure, axes


def ranking(data: Data) -> Figure:
    rows = [row for row in data["ranking"] if row["rank_range"]]
    figure, axes = ladder([(short(row["system"]), *standing(data, row), row["cluster"]) for row in rows])
    ranges = axes.secondary_yaxis("right")
    ranges.set_yticks(range(len(rows)), [ranks(best, worst) for _, best, worst in ranked(rows)])
    ranges.set_ylabel("Rank range")
    _label_standings(axes.xaxis, data, ", with 95% intervals")
    return figure


def bars(data: Data) -> Figure:
    pairs = judged_pairs(data["pairs"])
    if len(pairs) > MOST_BARS:
        pairs = sorted(pairs, key=lambda pair: pair["test"]["p"])[:MOST_BARS]
    counts = np.array([list(pair["all"].values()) for pair in pairs])
    shares = counts / counts.sum(axis=1, keepdims=True)
    starts = shares.cumsum(axis=1) - shares - (shares[:, :1] + shares[:, 1:2] / 2)
    figure = new_figure(7.5, 1.3 + 0.24 * len(pairs))
    axes, places = figure.subplots(), np.arange(len(pairs))
    legend = {"Left system is better": FIRST, "Tied": TIE, "Right system is better": SECOND}
    for verdict, (name, colour) in enumerate(legend.items()):
        axes.barh(places, shares[:, verdict], 0.72, starts[:, verdict], color=colour, label=name)
    for side, ticks in zip(OTHER_SIDE, (axes, axes.secondary_yaxis("right")), strict=True):
        ticks.set_yticks(
            places, [short(p[side]) + (" *" if p["test"]["winner"] == side else "") for p in pairs]
        )
    axes.axvline(0, color=MUTED, linewidth=0.7)
    axes.set(xlim=(-1, 1), ylim=(len(pairs) - 0.5, -0.5))
    axes.set_xlabel(f"Share of {data['terms']['verdict']}s (* significantly better)")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):.0%}"))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def scatter(data: Data, key: str) -> Figure:
    metric, gaps = data["metrics"][key], gaps_in(data).get(key)
    scores = (
        gaps["shared_scores"] if gaps else {name: row[key] for name, row in data["scores"]["full"].items()}
    )
    people = {row["system"]: standing(data, row) for row in data["ranking"]}
    rows = [name for name, (value, _) in people.items() if None not in (value, scores.get(name))]
    points = np.array([(scores[name], people[name][0]) for name in rows]).reshape(-1, 2)
    names = [short(name, 24) for name in rows]
    # In points, since which discs would collide depends on the size of the plot.
    key_width = KEY_INDENT + 4 + 1.05 * max((text_width(name, NAME_SIZE) for name in names), default=0)
    width, height = max(389, 259 + key_width), max(281, 72 + DISC * len(rows))
    figure = Figure(figsize=(width / 72, height / 72))
    axes = figure.add_axes((48 / width, 47 / height, 1 - (48 + key_width) / width, 1 - 72 / height))
    for at, name in zip(points[:, 0], rows, strict=True):
        if (ends := people[name][1]) and len(rows) <= MOST_WITH_ERROR_BARS:
            axes.plot([at, at], ends, color=TIE, linewidth=0.8)
    axes.update_datalim(points)
    axes.margins(0.08)
    if not metric["higher_is_better"]:
        axes.invert_xaxis()
    spearman = "" if metric["spearman"] is None else f": Spearman {metric['spearman']:z.2f}"
    axes.set_title(f"{metric['label']}{spearman}", loc="left", fontsize=10)
    which = f"{gaps['segments']:,} of {data['counts']['segments']:,}" if gaps else "all"
    axes.set_xlabel(f"{metric['label']} on {which} segments (better to the right)")
    _label_standings(axes.yaxis, data, " by the people")
    _plot_numbered(axes, points, names)
    return figure


def curve(data: Data) -> Figure:
    metrics = scored_metrics(data)
    views = [
        view for view in VIEWS if any(metric["coincidence"][view]["total"] for metric in metrics.values())
    ]
    figure = new_figure(10, 3.7)
    panels = figure.subplots(1, len(views), sharey=True, squeeze=False)[0]
    for axes, view in zip(panels, views, strict=True):
        styles = zip(cycle(SERIES), cycle([*MARKERS, "X"]), cycle("------::::::"))
        for metric, (colour, marker, line) in zip(metrics.values(), styles, strict=False):
            margins, shares = np.array(
                [(p["margin"], p["share"]) for p in metric["curve"][view]], dtype=float
            ).T
            axes.plot(
                margins, shares, line, color=colour, marker=marker, markersize=3.5, label=metric["label"]
            )
            ends = np.array([point["interval"] or [np.nan] * 2 for point in metric["curve"][view]])
            axes.fill_between(margins, *ends.T, color=colour, alpha=0.07, linewidth=0)
        widest = max((metric["coincidence"][view] for metric in metrics.values()), key=lambda c: c["total"])
        axes.axhline(widest["baseline"], color=MUTED, linewidth=1, linestyle="--", label="Commonest answer")
        axes.axvline(data["settings"]["margin"], color=TIE, linewidth=1)
        axes.set_title(VIEWS[view], loc="left", fontsize=10)
        axes.set_xlabel("Margin within which a metric calls a tie")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
    panels[0].set_ylabel("Coincidence with the people")
    figure.legend(*panels[-1].get_legend_handles_labels(), loc="outside right center")
    return figure


def with_conditions(figure: Figure, data: Data) -> Figure:
    """A chart may go into a paper on its own, so it says what a page says once for all."""
    options = Options(data["settings"]["margin"], data["settings"]["domain"] or "")
    counted = f"Domain: {short(options.domain)}" if options.domain else "All domains"
    figure.supxlabel(f"{counted}. Tie margin: {options.percent}%.", x=0.01, ha="left", size=7, color=MUTED)
    return figure


def _label_standings(axis: Axis, data: Data, ending: str) -> None:
    """Better is to the right, or up."""
    terms = data["terms"]
    direction = "" if terms["higher_is_better"] else " (lower is better)"
    axis.set_label_text(f"{terms['standings'][0].upper()}{terms['standings'][1:]}{ending}{direction}")
    if terms["are_shares"]:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    if direction:
        axis.set_inverted(True)


def _plot_numbered(axes: Axes, points: np.ndarray, names: list[str]) -> None:
    """A name among the dots can be taken for a neighbour's. So each dot is a number, with a key beside."""
    axes.autoscale_view()
    size = np.array(axes.bbox.size) * 72 / axes.figure.dpi
    dots = axes.transLimits.transform(points) * size
    spots = _place_numbers(dots, size)
    moved = (dots != spots).any(axis=1)

    def plot(places: np.ndarray, style: str, **options: Any) -> None:
        axes.plot(*(places / size).T, style, color=FIRST, transform=axes.transAxes, clip_on=False, **options)

    def write(place: np.ndarray, text: str, **options: Any) -> None:
        x, y = place / size
        axes.text(x, y, text, transform=axes.transAxes, va="center_baseline", **options)

    plot(dots[~moved], "o", markersize=DISC, markeredgewidth=0)
    plot(dots[moved], "o", markersize=4, markeredgewidth=0)
    for at, (name, dot, spot) in enumerate(zip(names, dots, spots, strict=True)):
        if moved[at]:
            short_of_it = spot + (dot - spot) * DISC / 2 / np.hypot(*(dot - spot))
            plot(np.array([dot, short_of_it]), "-", linewidth=0.7)
        write(spot, str(at + 1), ha="center", color=TEXT if moved[at] else SURFACE, size=7 if at < 99 else 5)
        line = size[1] - (at + 0.5) * DISC
        write(
            np.array([size[0] + KEY_INDENT - 4, line]), str(at + 1), ha="right", color=MUTED, size=NAME_SIZE
        )
        write(np.array([size[0] + KEY_INDENT, line]), name, size=NAME_SIZE)


def _place_numbers(dots: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Each on its dot or, where discs would collide, on the nearest free spot that a clear line reaches."""
    points, (width, height) = dots @ [1, 1j], size
    gaps = abs(points[:, None] - points) + DISC * np.eye(len(points))
    crowded = np.flatnonzero((gaps < 0.85 * DISC).any(axis=1))
    steps = np.outer(DISC * np.arange(1.2, 8, 0.4), np.exp(2j * np.pi * np.arange(24) / 24)).ravel()
    spots = points.copy()
    for at in crowded:
        others = np.delete([points, spots], at, axis=1).ravel() - points[at]
        # Turned so that the line to each spot runs along the real axis.
        seen = others * (abs(steps) / steps)[:, None]
        crosses = (seen.real > 0) & (seen.real < abs(steps)[:, None]) & (abs(seen.imag) < DISC / 2)
        covers = abs(steps[:, None] - others) < DISC + 1
        near = points[at] + steps
        outside = np.min([near.real, width - near.real, near.imag, height - near.imag], axis=0) < DISC / 2
        spots[at] = near[np.lexsort([crosses.sum(axis=1), covers.sum(axis=1), outside])[0]]
    return np.column_stack([spots.real, spots.imag])


def short(name: str, longest: int = 34) -> str:
    name, half = printable(name), longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}"
