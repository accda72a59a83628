"""The evaluators: how they agree, how they judge, and what they remarked."""

from ..report import Report
from .systems import PAIR, pair_query
from .table import Cell, Column, Kind, Table, share


def agreement(report: Report) -> Table:
    figures, counts = report.data["evaluator_agreement"], report.data["counts"]
    table = Table(
        "agreement",
        "Agreement between evaluators",
        "Kappa and Krippendorff's alpha are 1 when people always agree and 0 when they agree only by chance. "
        "Brackets hold 95% intervals.",
        [
            Column("Kappa", Kind.NUMBER),
            Column("Alpha", Kind.NUMBER),
            Column("Same verdict", Kind.PERCENT),
            Column("By chance", Kind.PERCENT),
            Column("Items agreed on", Kind.COUNT),
            Column("Items in dispute", Kind.COUNT),
        ],
        labels=0,
    )
    if figures["shared_items"]:
        table.add(
            *(Cell(figures[name], interval=figures[f"{name}_interval"]) for name in ("kappa", "alpha")),
            figures["observed"],
            figures["by_chance"],
            Cell(counts["agreed_items"], link=report.link(view="agreement")),
            Cell(counts["disputed_items"], link=report.link(show="disputed", view="net")),
        )
    return table


def habits(report: Report) -> Table:
    table = Table(
        "evaluators",
        "Each evaluator",
        "With others: how often their verdict is the same as another's on the same item. With self: how "
        "often they repeated their own verdict on an item seen again. Left: how often they chose the left "
        "side when they chose one.",
        [
            Column("Evaluator"),
            Column("Judgments", Kind.COUNT),
            Column("Ties", Kind.COUNT),
            Column("Agrees with others", Kind.PERCENT),
            Column("Repeats", Kind.COUNT),
            Column("Agrees with self", Kind.PERCENT),
            Column("Left", Kind.PERCENT),
            Column("Median seconds", Kind.SECONDS),
            Column("In the results", widget="leave_out"),
        ],
        emphasis="a lean to one side that chance does not explain",
    )
    for row in report.data["evaluators"]:
        name, left_out = row["evaluator"], row["left_out"]
        pk = report.evaluator_ids.get(name) if report.home and not report.anonymous else None
        control = pk and (pk, name, left_out)
        if left_out:
            table.add(name, Cell(None, absent="left out"), *[None] * 6, control)
            continue
        others, own, left = (
            share(row[key]["hits"], row[key]["total"]) for key in ("with_others", "with_self", "left")
        )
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


def each_two(report: Report) -> Table:
    rows, total = report.data["evaluator_pairs"], report.data["evaluator_pair_count"]
    table = Table(
        "evaluator-pairs",
        "Agreement between each two evaluators",
        "On the items that both judged. A kappa from a few items means little."
        + (
            f" These are the {len(rows):,} of {total:,} pairs with most items in common."
            if total > len(rows)
            else ""
        ),
        [
            Column("Evaluator 1"),
            Column("Evaluator 2"),
            Column("Items in common", Kind.COUNT),
            Column("Same verdict", Kind.COUNT),
            Column("Kappa", Kind.NUMBER),
        ],
        labels=2,
        folded=len(rows) > 10,
    )
    for row in rows:
        both = {"evaluator": row["evaluator1"], "other": row["evaluator2"]}
        table.add(
            *both.values(),
            Cell(row["total"], link=report.link(**both)),
            Cell(row["hits"], row["hits"] / row["total"], link=report.link(**both, show="alike")),
            row["kappa"],
        )
    return table


def reasons(report: Report) -> Table:
    ticked = report.data["remarks"]["reasons"]
    table = Table(
        "reasons",
        "Reasons",
        "How often each reason was ticked: in all judgments, and in those that a system lost.",
        [Column("Judgments"), *(Column(row["reason"], Kind.COUNT) for row in ticked)],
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
    return _quotes(report, "comments", "Comment", "What evaluators wrote beside a verdict", "comment_count")


def skips(report: Report) -> Table:
    return _quotes(report, "skips", "Reason", "Items that an evaluator skipped as broken", "skip_count")


def _quotes(report: Report, key: str, heading: str, what: str, counted: str) -> Table:
    rows, total = report.data["remarks"][key], report.data["remarks"][counted]
    table = Table(
        key,
        key.title(),
        f"{what}: {total:,} in all." + (f" These are the first {len(rows)}." if total > len(rows) else ""),
        [Column("Segment", Kind.COUNT), *PAIR, Column("Evaluator"), Column(heading)],
    )
    for row in rows:
        link = report.link(**pair_query(row), show=key, segment=row["segment"])
        table.add(
            Cell(row["segment"], link=link), row["system1"], row["system2"], row["evaluator"], row["text"]
        )
    return table
