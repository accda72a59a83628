"""The charts of a project's report, in matplotlib."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evalsite.reports.charts.drawing import ladder, short
from metrics.charts import FIRST, LINE, MUTED, SECOND, new_figure

from .figures import HUMAN, Data, groups_in, measured
from .tables import headings
from .wording import judge, warnings

PANELS_IN_A_ROW = 5


def overall(data: Data) -> Figure:
    rows, apart = [row for row in data["overall"] if row["rank"]], groups_in(data["overall"]) > 1
    figure, axes = ladder(
        [
            (name, row["rank"], row["rank_range"], (row["group"], row["cluster"]))
            for row in rows
            for name in [f"Group {row['group']}: " * apart + short(row["system"])]
        ]
    )
    axes.set_xlabel(f"Rank by {judge(data, data['overall_by'] or '')}, with its 95% range")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _with_footer(figure, [*warnings(data, people=data["overall_by"] == HUMAN)])


def scores(data: Data, key: str) -> Figure:
    """A panel for each test set, since each has a scale of its own."""
    test_sets, titles = measured(data, key), headings(data)
    systems = (row["system"] for row in data["rankings"][key])
    references = (name for own in test_sets.values() for name in own["references"] if key == HUMAN)
    names = list(dict.fromkeys([*systems, *references]))
    across = min(len(test_sets), PANELS_IN_A_ROW)
    down = -(-len(test_sets) // across)
    figure = new_figure(max(1.8 + 1.8 * across, 6.5), 0.3 + down * (0.9 + 0.19 * len(names)))
    panels = figure.subplots(down, across, squeeze=False).ravel()
    for at, (axes, (title, own)) in enumerate(zip(panels, test_sets.items(), strict=False)):
        rows = [
            (place, value, own["details"][name][key])
            for place, name in enumerate(names)
            if (value := own["systems"].get(name, {}).get(key)) is not None
        ]
        ends = [(place, *interval) for place, _, detail in rows if (interval := detail["interval"])]
        if ends:
            axes.hlines(*zip(*ends, strict=True), color=FIRST, linewidth=1.2)
        for marked, style, colour in ((False, "o", FIRST), (True, "D", SECOND)):
            dots = [(value, place) for place, value, detail in rows if ("mark" in detail) == marked]
            axes.plot([x for x, _ in dots], [y for _, y in dots], style, color=colour, markersize=4)
        measure = own["measures"][key]
        axes.set_yticks(*(([], []) if at % across else (range(len(names)), [short(n, 24) for n in names])))
        axes.hlines(
            range(len(names)), 0, 1, LINE, linewidth=0.5, transform=axes.get_yaxis_transform(), zorder=0
        )
        axes.set(ylim=(len(names) - 0.5, -0.5))
        axes.set_title(short(titles[title], 20), loc="left", fontsize=10, y=1)
        axes.set_xlabel(short(measure["label"], 24))
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_inverted(not measure["higher_is_better"])
        if measure["is_share"]:
            axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axes in panels[len(test_sets) :]:
        axes.remove()
    legend = "Better is to the right, with 95% intervals. A diamond is the best, or not significantly worse."
    return _with_footer(figure, [legend, *warnings(data, people=key == HUMAN)])


def _with_footer(figure: Figure, sentences: list[str]) -> Figure:
    figure.supxlabel(textwrap.fill(" ".join(sentences), 115), x=0.01, ha="left", size=7, color=MUTED)
    return figure
