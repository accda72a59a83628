"""The metrics against the people's verdicts on single sentences."""

from collections import defaultdict
from itertools import product
from typing import Any

from assessments.words import count

from ..figures import Data, JudgedPair, View, judged_pairs, scored_metrics
from ..report import Report
from ..wording.phrases import label, labels
from .pairs import PAIR, VIEWS, pair_query
from .scores import against_best, in_order
from .table import Cell, Heading, Kind, LazyRows, Table, in_points


def _by_view(titles: dict[str, Kind]) -> list[Heading]:
    figures = [Heading(title, kind, view) for view in VIEWS.values() for title, kind in titles.items()]
    return [Heading("Metric"), *figures, Heading("Against the best")]


def _is_uneven(data: Data) -> bool:
    sentences = data["metric_comparison"]["sentences"]
    totals = {metric["coincidence"]["all"]["total"] for metric in scored_metrics(data).values()}
    return bool(totals - {sentences["total"] if sentences else 0})


def _on_common(data: Data) -> str:
    if not ((sentences := data["metric_comparison"]["sentences"]) and _is_uneven(data)):
        return ""
    verdicts = count(sentences["total"], data["terms"]["verdict"])
    return f" The order and the last column rest on the {verdicts} that all have scored."


def overall(report: Report) -> Table:
    data, metrics = report.data, scored_metrics(report.data)
    sentences = data["metric_comparison"]["sentences"]
    comparison = sentences and sentences["coincidence"]
    agreed = (
        "Agreement has only the items on which two or more people all gave the same verdict"
        f"{'' if data['counts']['agreed_items'] else ', and there are none'}."
    )
    titles = {"Matches": Kind.COUNT, "Of": Kind.COUNT, "Coincidence": Kind.PERCENT}
    table = Table(
        "coincidence",
        "Coincidence with the people",
        "How often a metric gives the people's verdict, ties included. It calls a tie when two scores are "
        f"within {report.options.percent}% of each other. Commonest answer is what always saying “tie”, or "
        "else guessing the better one, would score. One margin suits some scales better than others, so the "
        f"recommendation does not go by this table. {agreed}{_on_common(data)}",
        _by_view(titles),
        of_verdicts=True,
    )
    for key in in_order(metrics, comparison):
        cells = []
        for view, figures in metrics[key]["coincidence"].items():
            cells += [
                Cell(figures["hits"], link=report.link(metric=key, view=view, show="matches")),
                Cell(figures["total"], link=report.link(metric=key, view=view)),
                Cell(figures["share"], interval=figures["interval"]),
            ]
        table.add(label(data, key), *cells, against_best(key, comparison, " at this margin"))
    # One row for each set of items: all metrics share one unless some lack scores.
    baselines = defaultdict(list)
    for key, metric in metrics.items():
        baselines[tuple((f["total"], f["baseline"]) for f in metric["coincidence"].values())].append(key)
    for at, views in enumerate(sorted(baselines, key=lambda views: (-views[1][0], -views[0][0]))):
        cells = [
            cell for total, baseline in views for cell in (Cell(None, absent=""), Cell(total), Cell(baseline))
        ]
        whose = f" for {labels(data, baselines[views])}" if at else ""
        table.add(f"Commonest answer{whose}", *cells, Cell(None, absent=""))
    return table


def calibrated(report: Report) -> Table:
    metrics, sentences = scored_metrics(report.data), report.data["metric_comparison"]["sentences"]
    comparison = sentences and sentences["calibrated"]
    fine = any(in_points(report.data, key) is Kind.FINE_NUMBER for key in metrics)
    threshold, uneven = Kind.FINE_NUMBER if fine else Kind.NUMBER, _is_uneven(report.data)
    titles = {"Accuracy": Kind.PERCENT, "Of": Kind.COUNT, "Tie threshold": threshold}
    table = Table(
        "calibrated-accuracy",
        "Calibrated accuracy",
        "Coincidence when each metric gets the tie threshold that suits it best, in its own points. The "
        f"threshold is fitted on other {report.data['settings']['unit']}s than those it is scored on; "
        f"the one shown is fitted on all.{_on_common(report.data)}",
        _by_view(titles),
        of_verdicts=True,
    )
    for key in in_order(metrics, comparison):
        cells = []
        for figures in metrics[key]["calibrated"].values():
            cells += [
                Cell(figures["share"], interval=figures["interval"]),
                Cell(figures["total"] if uneven and figures["total"] else None),
                Cell(figures["threshold"] if figures["total"] else None),
            ]
        table.add(metrics[key]["label"], *cells, against_best(key, comparison))
    return table.without_empty_columns()


def by_pair(report: Report) -> Table:
    metrics = scored_metrics(report.data)
    pairs = judged_pairs(report.data["pairs"]) if metrics else []

    def row(pair: JudgedPair, view: View) -> list[Any]:
        query = {**pair_query(pair), "view": view}
        found = {key: pair["coincidence"][key][view] for key in metrics}
        matches = [
            Cell(f["hits"], f["hits"] / f["total"], link=report.link(**query, metric=key, show="matches"))
            if f["total"]
            else None
            for key, f in found.items()
        ]
        widest = max(found, key=lambda key: found[key]["total"])
        total = Cell(found[widest]["total"], link=report.link(**query, metric=widest))
        return [pair["system1"], pair["system2"], VIEWS[view], total, found[widest]["baseline"], *matches]

    return Table(
        "coincidence-by-pair",
        "Coincidence for each pair",
        "How many of a pair's verdicts each metric matches. Only those on items that it has scored count."
        + (" A count opens its 3 × 3 cross-table and its sentences." if report.home else ""),
        [
            *PAIR,
            Heading("View"),
            Heading("Verdicts", Kind.COUNT),
            Heading("Commonest answer", Kind.PERCENT),
            *(Heading(metric["label"], Kind.COUNT) for metric in metrics.values()),
        ],
        LazyRows(row, list(product(pairs, VIEWS))),
        labels=3,
        folded=len(pairs) > 6,
        runs=(0, 2),
        of_verdicts=True,
    )


def margin_curve(report: Report) -> Table:
    metrics = scored_metrics(report.data)
    table = Table(
        "coincidence-by-margin",
        "Coincidence at other margins",
        "The points of the curve, with 95% intervals."
        + " Each metric counts only the items that it has scored." * _is_uneven(report.data),
        [
            Heading("View"),
            Heading("Margin", Kind.PERCENT),
            *(Heading(m["label"], Kind.PERCENT) for m in metrics.values()),
        ],
        labels=2,
        folded=True,
        runs=(0, 1),
        of_verdicts=True,
    )
    for view, title in VIEWS.items():
        for points in zip(*(metric["curve"][view] for metric in metrics.values()), strict=True):
            if any(point["total"] for point in points):
                table.add(
                    title, points[0]["margin"], *(Cell(p["share"], interval=p["interval"]) for p in points)
                )
    return table


def search(report: Report) -> Table:
    found = report.data["metric_search"]
    weights = (
        " A weight multiplies the metric's own score, or 100 minus it where lower is better. Influence is "
        "that weight with the scales made equal."
    )
    table = Table(
        "metric-search",
        "The fitted combination against each metric",
        "How often each picks as the people do, of the verdicts that are not ties; equal scores count half."
        + (weights if found and found["real_gain"] else ""),
        [
            Heading("Metric"),
            Heading("Right", Kind.PERCENT),
            Heading("Weight", Kind.WEIGHT),
            Heading("Influence", Kind.PERCENT),
        ],
        of_verdicts=True,
    )
    if not found:
        return table
    offered = zip(found["parts"], found["weights"], found["influence"], strict=True)
    fitted = {key: rest for key, *rest in offered if found["real_gain"]}
    table.add("Combination, held out", found["held_out"], None, None)
    for key, share in found["alone"].items():
        table.add(label(report.data, key), share, *fitted.get(key, (None, None)))
    return table.without_empty_columns()
