"""What people think of the systems."""

from typing import Any

from ..report import Report
from ..wording.phrases import Data, ahead_by_ranking, ranks, tests_documents
from .table import Cell, Column, Kind, LazyRows, Table, in_points, share

VERDICTS = {"system1": "System 1", "tied": "Tied", "system2": "System 2"}
VIEWS = {"agreement": "Agreement", "all": "All"}
PAIR = [Column("System 1"), Column("System 2")]


def pair_query(pair: Data) -> dict[str, str]:
    return {"system1": pair["system1"], "system2": pair["system2"]}


def ranking(report: Report) -> Table:
    rows = [row for row in report.data["ranking"] if row["rank_range"]]
    table = Table(
        "ranking",
        "Ranking",
        "Systems are ordered by Bradley-Terry strength, in log-odds against an average system, except that "
        "one that is surely first or last stands there. The true "
        "rank lies in the range with 95% confidence, and systems in different clusters surely differ. "
        "Expected wins is the share of non-tied verdicts won, averaged over the opponents.",
        [
            Column("System"),
            Column("Group", Kind.COUNT),
            Column("Cluster", Kind.COUNT),
            Column("Rank range"),
            Column("Possible ranks", widget="ranks"),
            Column("Expected wins", Kind.PERCENT),
            Column("Strength", Kind.GAIN),
            Column("Judgments", Kind.COUNT),
        ],
    )
    for row in rows:
        best, worst = row["rank_range"]
        table.add(
            Cell(row["system"], strong=row["system"] == report.data["winner"]),
            row["group"] if rows[-1]["group"] > 1 else None,
            row["cluster"],
            ranks(best, worst),
            (best, worst, len(report.data["ranking"]), row["cluster"]),
            Cell(row["expected_wins"], interval=row["expected_wins_interval"]),
            row["strength"],
            Cell(row["judgments"], link=report.link(system1=row["system"])),
        )
    return table.without_empty_columns()


def verdicts(report: Report) -> Table:
    table = Table(
        "verdicts",
        "Verdicts for each pair",
        "All counts every judgment. Agreement counts each item once, and only if two or more people judged "
        "it and all said the same.",
        [
            *PAIR,
            Column("All: 1 · tied · 2", widget="bars"),
            *(Column(title, Kind.COUNT, view) for view in VIEWS.values() for title in VERDICTS.values()),
            Column("Identical", Kind.COUNT),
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
            *(Cell(pair[side], strong=side == winner) for side in query),
            tuple(pair["all"].values()),
            *counts,
            Cell(identical, link=report.link(**query, show="identical")),
        )
    return table.without_empty_columns()


def significance(report: Report) -> Table:
    test_name = "An anytime-valid" if report.data["settings"]["anytime_valid"] else "An exact"

    def row(pair: Data, test: Data) -> list[Any]:
        query = pair_query(pair)
        items = [Cell(n, link=report.link(**query, view="net", verdict=v)) for v, n in test["items"].items()]
        wins = (
            Cell(test["win_share"], interval=test["win_share_interval"])
            if test["win_share"] is not None
            else None
        )
        better = Cell(pair[test["winner"]], strong=True) if test["winner"] else Cell("too close to call")
        if ahead := ahead_by_ranking(report.data, pair):
            better = Cell(f"{pair[ahead]}, by the ranking")
        return [*query.values(), *items, wins, test["p"], test["p_holm"], better, test["more_judgments"]]

    return Table(
        "significance",
        "Significance",
        f"{test_name} sign test on the items, each counted once for the side that got more of its votes. "
        + ("The items of one document change sides together. " if tests_documents(report.data) else "")
        + "A pair is settled when its p-value, after Holm's correction for testing many pairs, is at most "
        "0.05. More judgments estimates what an open pair would take if its present lead is real.",
        [
            *PAIR,
            *(Column(title, Kind.COUNT, "Items") for title in VERDICTS.values()),
            Column("System 1's share of wins", Kind.PERCENT),
            Column("p", Kind.P),
            Column("Holm's p", Kind.P),
            Column("Better"),
            Column("More judgments", Kind.COUNT),
        ],
        LazyRows(row, [(pair, pair["test"]) for pair in report.data["pairs"] if pair["test"]]),
        labels=2,
        folded=len(report.data["pairs"]) > 10,
    )


def head_to_head(report: Report) -> Table:
    names = [row["system"] for row in report.data["ranking"] if row["rank_range"]]
    cells: dict[tuple[str, str], Cell] = {}
    for pair in report.data["pairs"]:
        for side, other in (("system1", "system2"), ("system2", "system1")):
            wins, losses = pair["all"][side], pair["all"][other]
            if wins + losses:
                lead = wins / (wins + losses) - 0.5
                cells[pair[side], pair[other]] = Cell(
                    lead + 0.5,
                    link=report.link(**pair_query(pair)),
                    strong=bool(pair["test"]["winner"]),
                    hint=f"{pair[side]} {wins:,}, {pair[other]} {losses:,}, tied {pair['all']['tied']:,}",
                    shade=f"{'won' if lead > 0 else 'lost'}{min(round(abs(lead) * 12), 3)}",
                )
    numbered = len(names) > 4
    table = Table(
        "head-to-head",
        "Head to head",
        "The share of non-tied judgments that the row's system won against the column's.",
        [
            Column("System"),
            *(
                Column(str(place) if numbered else name, Kind.WHOLE_PERCENT)
                for place, name in enumerate(names, 1)
            ),
        ],
        emphasis="a settled pair",
    )
    for place, name in enumerate(names if len(names) > 2 else [], 1):
        row = [cells.get((name, other), Cell(None, absent="" if other == name else "–")) for other in names]
        table.add(f"{place}. {name}" if numbered else name, *row)
    return table


def headroom(report: Report) -> Table:
    metrics = report.data["metrics"]
    points = {key: in_points(report.data, key) for key in metrics}
    table = Table(
        "headroom",
        "Picking the better translation of each sentence",
        "The ceiling for a hybrid that selects sentences from two systems. By the people: the judged items "
        "on which the better system lost, and so would improve. By a metric: the gain in its corpus score "
        "over the better system, when its own segment scores pick. That needs the reference, so a real "
        "hybrid gains less.",
        [
            *PAIR,
            Column("Items improved", Kind.COUNT, "By the people"),
            *(
                Column(metric["label"], in_points(report.data, key, Kind.GAIN), "Gain by each metric")
                for key, metric in metrics.items()
            ),
        ],
        labels=2,
    )
    for pair in report.data["pairs"]:
        improved = Cell(None)
        if people := pair["headroom"]["people"]:
            worse = "system2" if people["better"] == "system1" else "system1"
            link = report.link(**pair_query(pair), view="net", verdict=worse)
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
