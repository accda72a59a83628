"""What people think of the systems, and how they judge."""

from typing import Any, Literal

from ..figures import OTHER_SIDE, JudgedPair, judged_pairs
from ..report import Report
from ..tables.evaluators import leave_out, quotes
from ..tables.pairs import PAIR, VERDICTS, pair_query, significance_table
from ..tables.ranking import RANGES, head_to_head_table, ranking_table, shade
from ..tables.table import Cell, Heading, Kind, Table, share
from ..wording.systems import tests_documents
from .figures import PairQuote, habits_in


def ranking(report: Report) -> Table:
    return ranking_table(
        report,
        "Systems are ordered by Bradley-Terry strength, in log-odds against an average system, except that "
        f"one that is surely first or last stands there. {RANGES} "
        "Expected wins is the share of non-tied verdicts won, averaged over the opponents.",
        [
            Heading("Expected wins", Kind.PERCENT),
            Heading("Strength", Kind.GAIN),
            Heading("Judgments", Kind.COUNT),
        ],
        lambda row: [
            Cell(row["expected_wins"], interval=row["expected_wins_interval"]),
            row["strength"],
            Cell(row["judgments"], link=report.link(system1=row["system"])),
        ],
    )


def significance(report: Report) -> Table:
    test_name = "An anytime-valid" if report.data["settings"]["anytime_valid"] else "An exact"

    def cells(pair: JudgedPair) -> list[Any]:
        query, test = pair_query(pair), pair["test"]
        items = [Cell(n, link=report.link(**query, view="net", verdict=v)) for v, n in test["items"].items()]
        won = test["win_share"]
        return [*items, None if won is None else Cell(won, interval=test["win_share_interval"])]

    return significance_table(
        report,
        f"{test_name} sign test on the items, each counted once for the side that got more of its votes."
        + (" The items of one document change sides together." if tests_documents(report.data) else ""),
        [
            *(Heading(title, Kind.COUNT, "Items") for title in VERDICTS.values()),
            Heading("System 1's share of wins", Kind.PERCENT),
        ],
        cells,
        "judgments",
    )


def head_to_head(report: Report) -> Table:
    cells: dict[tuple[str, str], Cell] = {}
    for pair in judged_pairs(report.data["pairs"]):
        for side, other in OTHER_SIDE.items():
            wins, losses = pair["all"][side], pair["all"][other]
            if wins + losses:
                lead = wins / (wins + losses) - 0.5
                cells[pair[side], pair[other]] = Cell(
                    lead + 0.5,
                    link=report.link(**pair_query(pair)),
                    strong=bool(pair["test"]["winner"]),
                    hint=f"{pair[side]} {wins:,}, {pair[other]} {losses:,}, tied {pair['all']['tied']:,}",
                    shade=shade(4 * lead),
                )
    explanation = "The share of non-tied judgments that the row's system won against the column's."
    return head_to_head_table(report, explanation, Kind.WHOLE_PERCENT, cells)


def habits(report: Report) -> Table:
    table = Table(
        "evaluators",
        "Each evaluator",
        "With others: how often their verdict is the same as another's on the same item. With self: how "
        "often they repeated their own verdict on an item seen again. Left: how often they chose the left "
        "side when they chose one.",
        [
            Heading("Evaluator"),
            Heading("Judgments", Kind.COUNT),
            Heading("Ties", Kind.COUNT),
            Heading("Agrees with others", Kind.PERCENT),
            Heading("Repeats", Kind.COUNT),
            Heading("Agrees with self", Kind.PERCENT),
            Heading("Left", Kind.PERCENT),
            Heading("Median seconds", Kind.SECONDS),
            Heading("In the results", widget="leave_out"),
        ],
        emphasis="a lean to one side that chance does not explain",
    )
    for row in habits_in(report.data):
        name, control = row["evaluator"], leave_out(report, row)
        if row["left_out"]:
            table.add(name, Cell(None, absent="left out"), *[None] * 6, control)
            continue
        others, own, left = (share(**row[key]) for key in ("with_others", "with_self", "left"))
        table.add(
            name,
            Cell(row["judgments"], link=report.link(evaluator=name)),
            Cell(
                row["ties"],
                share(row["ties"], row["judgments"]),
                link=report.link(evaluator=name, verdict="tied"),
            ),
            others,
            Cell(row["with_self"]["total"] or None, link=report.link(evaluator=name, show="repeats")),
            own,
            Cell(left, strong=row["side_biased"]),
            row["median_seconds"],
            control,
        )
    return table.without_empty_columns()


def reasons(report: Report) -> Table:
    ticked = report.data["remarks"]["reasons"]
    table = Table(
        "reasons",
        "Reasons",
        "How often each reason was ticked: in all judgments, and in those that a system lost.",
        [Heading("Judgments"), *(Heading(row["reason"], Kind.COUNT) for row in ticked)],
    )
    if any(row["count"] for row in ticked):
        table.add("All", *(Cell(row["count"], link=report.link(reason=at)) for at, row in enumerate(ticked)))
        for system in report.data["systems"]:
            cells = [
                Cell(row["against"][system], link=report.link(reason=at, system1=system))
                for at, row in enumerate(ticked)
            ]
            table.add(f"Lost by {system}", *cells)
    return table


def comments(report: Report) -> Table:
    return _quotes(report, "comments", "What evaluators wrote beside a verdict")


def skips(report: Report) -> Table:
    return _quotes(report, "skips", "Items that an evaluator skipped as broken")


def _quotes(report: Report, key: Literal["comments", "skips"], what: str) -> Table:
    def about(row: PairQuote) -> list[Any]:
        link = report.link(**pair_query(row), show=key, segment=row["segment"])
        return [Cell(row["segment"], link=link), row["system1"], row["system2"]]

    return quotes(report, key, what, [Heading("Segment", Kind.COUNT), *PAIR], about)
