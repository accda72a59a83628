"""The evaluators: how they agree, and what they remarked."""

from typing import Literal

from ..report import Report
from .pairs import PAIR, pair_query
from .table import Cell, Heading, Kind, Table


def agreement(report: Report) -> Table:
    figures, counts = report.data["evaluator_agreement"], report.data["counts"]
    table = Table(
        "agreement",
        "Agreement between evaluators",
        "Kappa and Krippendorff's alpha are 1 when people always agree and 0 when they agree only by chance. "
        "Brackets hold 95% intervals.",
        [
            Heading("Kappa", Kind.NUMBER),
            Heading("Alpha", Kind.NUMBER),
            Heading("Same verdict", Kind.PERCENT),
            Heading("By chance", Kind.PERCENT),
            Heading("Items agreed on", Kind.COUNT),
            Heading("Items in dispute", Kind.COUNT),
        ],
        labels=0,
    )
    if figures["shared_items"]:
        table.add(
            Cell(figures["kappa"], interval=figures["kappa_interval"]),
            Cell(figures["alpha"], interval=figures["alpha_interval"]),
            figures["observed"],
            figures["by_chance"],
            Cell(counts["agreed_items"], link=report.link(view="agreement")),
            Cell(counts["disputed_items"], link=report.link(show="disputed", view="net")),
        )
    return table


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
            Heading("Evaluator 1"),
            Heading("Evaluator 2"),
            Heading("Items in common", Kind.COUNT),
            Heading("Same verdict", Kind.COUNT),
            Heading("Kappa", Kind.NUMBER),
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


def comments(report: Report) -> Table:
    return _quotes(report, "comments", "Comment", "What evaluators wrote beside a verdict")


def skips(report: Report) -> Table:
    return _quotes(report, "skips", "Reason", "Items that an evaluator skipped as broken")


def _quotes(report: Report, key: Literal["comments", "skips"], heading: str, what: str) -> Table:
    remarks = report.data["remarks"]
    rows, total = remarks[key], remarks["comment_count"] if key == "comments" else remarks["skip_count"]
    table = Table(
        key,
        key.title(),
        f"{what}: {total:,} in all." + (f" These are the first {len(rows)}." if total > len(rows) else ""),
        [Heading("Segment", Kind.COUNT), *PAIR, Heading("Evaluator"), Heading(heading)],
    )
    for row in rows:
        link = report.link(**pair_query(row), show=key, segment=row["segment"])
        table.add(
            Cell(row["segment"], link=link), row["system1"], row["system2"], row["evaluator"], row["text"]
        )
    return table
