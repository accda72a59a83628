"""The report's charts, in matplotlib."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from metrics import plotting
from metrics.plotting import FIRST, MUTED, SECOND, TIE, new_figure

from .tables.coincidence import scored_metrics
from .tables.systems import VIEWS
from .wording.phrases import Data

MOST_BARS = 200
# Among more dots, error bars would be taken for the lines that lead to their names.
MOST_WITH_ERROR_BARS = 8
# Where a label may stand, in points from its dot: beside it first, then further and further off.
LABEL_SPOTS = [(side, rise) for rise in (0, 7, -7, 14, -14, 22, -22, 30, -30, 40, -40) for side in (6, -6)]
LABEL_SIZE = 7.5


def ranking(data: Data) -> Figure:
    rows = [row for row in data["ranking"] if row["rank_range"]]
    figure = new_figure(6.5, 0.9 + 0.26 * len(rows))
    axes = figure.subplots()
    for place, row in enumerate(rows):
        if row["expected_wins_interval"]:
            axes.plot(row["expected_wins_interval"], [place, place], color=FIRST, linewidth=1.5)
        if row["expected_wins"] is not None:
            axes.plot(row["expected_wins"], place, "o", color=FIRST, markersize=5)
        if place and row["cluster"] != rows[place - 1]["cluster"]:
            axes.axhline(place - 0.5, color=MUTED, linewidth=0.7, linestyle="--")
    axes.set_yticks(range(len(rows)), [_short(row["system"]) for row in rows])
    ranges = axes.secondary_yaxis("right")
    ranges.set_yticks(
        range(len(rows)), ["–".join(map(str, dict.fromkeys(row["rank_range"]))) for row in rows]
    )
    ranges.set_ylabel("Rank range")
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="Expected wins, with 95% intervals")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x")
    return figure


def bars(data: Data) -> Figure:
    pairs = [pair for pair in data["pairs"] if pair["test"]]
    if len(pairs) > MOST_BARS:
        pairs = sorted(pairs, key=lambda pair: pair["test"]["p"])[:MOST_BARS]
    counts = np.array([list(pair["all"].values()) for pair in pairs])
    shares = counts / counts.sum(axis=1, keepdims=True)
    starts = shares.cumsum(axis=1) - shares - (shares[:, :1] + shares[:, 1:2] / 2)
    figure = new_figure(7.5, 1.1 + 0.24 * len(pairs))
    axes, places = figure.subplots(), np.arange(len(pairs))
    legend = {"Left system is better": FIRST, "Tied": TIE, "Right system is better": SECOND}
    for verdict, (name, colour) in enumerate(legend.items()):
        axes.barh(places, shares[:, verdict], 0.72, starts[:, verdict], color=colour, label=name)
    for side, ticks in (("system1", axes), ("system2", axes.secondary_yaxis("right"))):
        ticks.set_yticks(
            places, [_short(p[side]) + (" *" if p["test"]["winner"] == side else "") for p in pairs]
        )
    axes.axvline(0, color=MUTED, linewidth=0.7)
    axes.set(
        xlim=(-1, 1), ylim=(len(pairs) - 0.5, -0.5), xlabel="Share of judgments (* significantly better)"
    )
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):.0%}"))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def scatter(data: Data, key: str) -> Figure:
    metric, scores = data["metrics"][key], data["scores"]["full"]
    rows = [
        r for r in data["ranking"] if r["expected_wins"] is not None and scores[r["system"]][key] is not None
    ]
    x, y = [scores[row["system"]][key] for row in rows], [row["expected_wins"] for row in rows]
    figure = Figure(figsize=(5.4, 3.9))
    axes = figure.add_axes((0.125, 0.125, 0.86, 0.79))
    for at, row in zip(x, rows, strict=True):
        if row["expected_wins_interval"] and len(rows) <= MOST_WITH_ERROR_BARS:
            axes.plot([at, at], row["expected_wins_interval"], color=TIE, linewidth=0.8)
    axes.plot(x, y, "o", color=FIRST, markersize=5)
    axes.margins(0.16, 0.08)
    if not metric["higher_is_better"]:
        axes.invert_xaxis()
    spearman = "" if metric["spearman"] is None else f": Spearman {metric['spearman']:z.2f}"
    axes.set_title(f"{metric['label']}{spearman}", loc="left", fontsize=10)
    axes.set(
        xlabel=f"{metric['label']} on all segments (better to the right)",
        ylabel="Expected wins by the people",
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _label_points(axes, x, y, [_short(row["system"], 24) for row in rows])
    return figure


def curve(data: Data) -> Figure:
    metrics = scored_metrics(data)
    views = [
        view for view in VIEWS if any(metric["coincidence"][view]["total"] for metric in metrics.values())
    ]
    figure = new_figure(10, 3.7)
    panels = figure.subplots(1, len(views), sharey=True, squeeze=False)[0]
    for axes, view in zip(panels, views, strict=True):
        styles = zip(cycle(plotting.SERIES), cycle([*plotting.MARKERS, "X"]), cycle("------::::::"))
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


def _label_points(axes: Axes, x: list[float], y: list[float], names: list[str]) -> None:
    """Put each name on the nearest spot where it covers least of the dots and the other names."""
    axes.autoscale_view()
    to_points = 72 / axes.figure.dpi
    dots = axes.transData.transform(np.column_stack([x, y])) * to_points
    frame = np.array(axes.bbox.extents) * to_points
    taken = np.hstack([dots - 4, dots + 4])
    for index in np.argsort([-len(name) for name in names], kind="stable"):
        width, spots = len(names[index]) * LABEL_SIZE * 0.58, np.array(LABEL_SPOTS)
        left, middle = (dots[index] + spots).T
        left -= width * (spots[:, 0] < 0)
        boxes = np.column_stack([left, middle - 4.5, left + width, middle + 4.5])
        outside = width * 9 - _overlap(boxes, frame[None])
        best = int((_overlap(boxes, taken) + 3 * outside + np.abs(spots[:, 1]) / 10).argmin())
        taken = np.vstack([taken, boxes[best]])
        side, rise = LABEL_SPOTS[best]
        leader = {
            "arrowstyle": "-",
            "color": MUTED,
            "linewidth": 0.5,
            "relpos": (side < 0, 0.5),
            "shrinkA": 0,
        }
        axes.annotate(
            names[index],
            (x[index], y[index]),
            (side, rise),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
            fontsize=LABEL_SIZE,
            arrowprops=leader if abs(rise) > 7 else None,
        )


def _overlap(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The area that each box shares with all the others."""
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])
    return np.asarray(sides.clip(0).prod(axis=2).sum(axis=1))


def _short(name: str, longest: int = 34) -> str:
    name = "".join(character if character.isprintable() else " " for character in name)
    half = longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}"
