"""The verdicts on each pair of systems, and what picking between the two would gain."""

from collections.abc import Callable
from typing import Any

from ..figures import OTHER_SIDE, JudgedPair, PairNames, View, ahead_by_ranking, judged_pairs
from ..report import Report
from .scores import on_shared
from .table import Cell, Heading, Kind, LazyRows, Table, in_points, share

VERDICTS = {"system1": "System 1", "tied": "Tied", "system2": "System 2"}
VIEWS: dict[View, str] = {"agreement": "Agreement", "all": "All"}
PAIR = [Heading("System 1"), Heading("System 2")]
SETTLED = (
    "A pair is settled when its p-value, after Holm's correction for testing many pairs, is at most 0.05."
)


def pair_query(pair: PairNames) -> dict[str, str]:
    return {"system1": pair["system1"], "system2": pair["system2"]}


def better(report: Report, pair: JudgedPair) -> Cell:
    if ahead := ahead_by_ranking(report.data, pair):
        return Cell(f"{pair[ahead]}, by the ranking")
    winner = pair["test"]["winner"]
    return Cell(pair[winner], strong=True) if winner else Cell("too close to call")


def significance_table(
    report: Report, test: str, own: list[Heading], cells: Callable[[JudgedPair], list[Any]], more: str
) -> Table:
    """`cells` fill the protocol's `own` columns. `more` would settle a pair: judgments or segments."""

    def row(pair: Any) -> list[Any]:
        found = pair["test"]
        outcome = found["p"], found["p_holm"], better(report, pair), found[f"more_{more}"]
        return [*pair_query(pair).values(), *cells(pair), *outcome]

    return Table(
        "significance",
        "Significance",
        f"{test} {SETTLED} More {more} estimates what an open pair would take if its present lead is real.",
        [
            *PAIR,
            *own,
            Heading("p", Kind.P),
            Heading("Holm's p", Kind.P),
            Heading("Better"),
            Heading(f"More {more}", Kind.COUNT),
        ],
        LazyRows(row, [(pair,) for pair in judged_pairs(report.data["pairs"])]),
        labels=2,
        folded=len(report.data["pairs"]) > 10,
    )


def verdicts(report: Report) -> Table:
    table = Table(
        "verdicts",
        "Verdicts for each pair",
        f"All counts every {report.terms['verdict']}. Agreement counts each item once, and only if two or "
        f"more people {report.terms['judged']} it and all gave the same verdict.",
        [
            *PAIR,
            Heading("All: 1 · tied · 2", widget="bars"),
            *(Heading(title, Kind.COUNT, view) for view in VIEWS.values() for title in VERDICTS.values()),
            Heading("Identical", Kind.COUNT),
        ],
        emphasis="a system that is significantly better",
        labels=2,
    )
    for pair in report.data["pairs"]:
        winner, query = pair["test"] and pair["test"]["winner"], pair_query(pair)
        counts = [
            Cell(n, share(n, sum(pair[view].values())), link=report.link(**query, view=view, verdict=verdict))
            for view in VIEWS
            for verdict, n in pair[view].items()
        ]
        identical = pair["identical"] if report.data["counts"]["identical"] else None
        table.add(
            *(Cell(pair[side], strong=side == winner) for side in OTHER_SIDE),
            tuple(pair["all"].values()),
            *counts,
            Cell(identical, link=report.link(**query, show="identical")),
        )
    return table.without_empty_columns()


def headroom(report: Report) -> Table:
    metrics = report.data["metrics"]
    points = {key: in_points(report.data, key) for key in metrics}
    table = Table(
        "headroom",
        "Picking the better translation of each sentence",
        "The ceiling for a hybrid that selects sentences from two systems. By the people: the items "
        "that the system with more wins lost, and so would improve. By a metric: the gain in its corpus "
        "score over the better system, when its own segment scores pick. The metric then judges its own "
        "picks, often with the reference, so a real hybrid gains less." + on_shared(report.data),
        [
            *PAIR,
            Heading("Items improved", Kind.COUNT, "By the people"),
            *(
                Heading(metric["label"], in_points(report.data, key, Kind.GAIN), "Gain by each metric")
                for key, metric in metrics.items()
            ),
        ],
        labels=2,
        of_verdicts=True,
    )
    for pair in report.data["pairs"]:
        improved = Cell(None)
        if people := pair["headroom"]["people"]:
            link = report.link(**pair_query(pair), view="net", verdict=OTHER_SIDE[people["better"]])
            improved = Cell(people["improved"], people["share"], link=link)
        gains = [
            Cell(
                h["gain"],
                hint="" if h["score"] is None else f"The hybrid scores {points[key].write(h['score'])}",
            )
            for key, h in pair["headroom"]["metrics"].items()
        ]
        if people or any(gain.value is not None for gain in gains):
            table.add(pair["system1"], pair["system2"], improved, *gains)
    return table.without_empty_columns()
