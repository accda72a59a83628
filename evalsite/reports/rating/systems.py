"""The systems' scores as tables, and as the first screen's picture."""

from dataclasses import replace
from typing import Any

from ..figures import OTHER_SIDE, Data, JudgedPair, judged_pairs, ranked
from ..layout.overview import places
from ..layout.pictures import Bar, Picture
from ..report import Report
from ..tables import pairs
from ..tables.ranking import RANGES, head_to_head_table, ranking_table, shade
from ..tables.table import Cell, Heading, Kind, Table
from ..wording.phrases import points, ranks
from ..wording.systems import reach, tests_documents
from .score_figures import direction, scores_in

IMPLIED = "Ratings imply the verdicts: of two translations of a segment, the one rated better wins."


def picture(data: Data) -> Picture:
    scores = {row["system"]: row["score"] or 0 for row, _, _ in ranked(data["ranking"])}
    higher = data["terms"]["higher_is_better"]
    what = "score out of 100" if higher else "error points a segment (fewer is better)"
    if len(scores) > 2:
        shown = places(data["ranking"], data["winner"])
        bars = [
            bar._replace(text=f"{bar.text} · {points(score)}")
            for bar, score in zip(shown.bars, scores.values(), strict=False)
        ]
        caption = f"The places that each system could hold, with first on the left, and its {what}"
        return shown._replace(caption=caption, bars=bars)
    whole = 100 if higher else max(*scores.values(), 1)
    bars = [
        Bar(name, points(score), 100 * max(score, 0) / whole, role="chosen" * (name == data["winner"]))
        for name, score in scores.items()
    ]
    return Picture(f"{'Each' if len(bars) > 1 else 'The'} system's {what}", bars)


def ranking(report: Report) -> Table:
    data = report.data
    said = [
        f"A score is the mean over the rated segments, {direction(data)}.",
        "Where systems were rated on different segments, a fit of system and segment effects fills the gaps."
        if scores_in(data)["scoring"]["fitted"]
        else "",
        f"Brackets hold 95% intervals, from resampling {data['settings']['unit']}s.",
        f"{RANGES} Systems are compared on the same segments, so two can surely differ though their "
        "intervals overlap."
        if len(data["systems"]) > 1
        else "",
        reach(data),
    ]
    table = ranking_table(
        report,
        " ".join(filter(None, said)),
        [Heading(_score_title(report), Kind.NUMBER), Heading("Segments", Kind.COUNT)],
        lambda row: [
            Cell(row["score"], interval=row["score_interval"]),
            Cell(row["segments"], link=report.link(show="ratings", system=row["system"])),
        ],
    )
    # The score comes first, where a phone shows it.
    places = range(1, len(table.columns) - 2) if len(data["systems"]) > 1 else ()
    return (
        replace(table.select([0, -2, *places, -1]), title=table.title if places else "Score")
        if table.rows
        else table
    )


def wmt_ranking(report: Report) -> Table:
    rows = scores_in(report.data)["wmt_ranking"]
    table = Table(
        "wmt-ranking",
        "WMT24's ranking",
        "For papers that must compare with WMT24. A score is the mean of the domains' means, "
        f"{direction(report.data)}. Two systems differ if Wilcoxon's signed-rank tests in the domains, "
        "combined by Stouffer's method, give p below 0.05. It treats segments as independent and does not "
        "correct for testing many pairs, so it is surer than the data allows.",
        [
            Heading("System"),
            Heading(_score_title(report), Kind.NUMBER),
            Heading("Cluster", Kind.COUNT),
            Heading("Rank range"),
            Heading("Possible ranks", widget="ranks"),
        ],
    )
    for row in rows if len(rows) > 1 else []:
        span = row["rank_range"]
        table.add(
            row["system"], row["score"], row["cluster"], ranks(*span), (*span, len(rows), row["cluster"])
        )
    return table


def significance(report: Report) -> Table:
    def cells(pair: JudgedPair) -> list[Any]:
        test = pair["test"]
        return [
            Cell(test["segments"], link=report.link(**pairs.pair_query(pair))),
            Cell(test["difference"], interval=test["difference_interval"]),
        ]

    unit = "document's summed" if tests_documents(report.data) else "segment's"
    return pairs.significance_table(
        report,
        "The difference is system 1's mean score less system 2's, on the segments that both have, so "
        f"{'above' if report.terms['higher_is_better'] else 'below'} 0 favours system 1. "
        f"The test flips the sign of each {unit} difference.",
        [
            Heading("Segments", Kind.COUNT),
            Heading(f"{report.campaign.get_protocol_display()} difference", Kind.GAIN),
        ],
        cells,
        "segments",
    )


def head_to_head(report: Report) -> Table:
    judged, sign = judged_pairs(report.data["pairs"]), 1 if report.terms["higher_is_better"] else -1
    widest = max((abs(pair["test"]["difference"]) for pair in judged), default=0) or 1
    cells = {}
    for pair in judged:
        for side, other in OTHER_SIDE.items():
            lead = pair["test"]["difference"] * (sign if side == "system1" else -sign)
            cells[pair[side], pair[other]] = Cell(
                lead + 0.0,
                link=report.link(**pairs.pair_query(pair)),
                strong=bool(pair["test"]["winner"]),
                hint=f"{pair[side]} against {pair[other]}",
                shade=shade(lead / widest),
            )
    explanation = (
        "By how many points the row's system is better than the column's, on the segments that both have."
    )
    return head_to_head_table(report, explanation, Kind.GAIN, cells)


def verdicts(report: Report) -> Table:
    table = pairs.verdicts(report)
    return replace(
        table,
        title="Verdicts that the ratings imply",
        explanation="Each evaluator who rated two systems on a segment (an item) gives a verdict for the one "
        "that they rated better, by however little. If nobody rated both, the two mean scores give one. "
        + table.explanation,
        emphasis="a system whose score is significantly better",
        folded=len(table.rows) > 10,
        rows=table.rows if report.data["counts"]["judgments"] else [],
    )


def _score_title(report: Report) -> str:
    return (
        f"{report.campaign.get_protocol_display()} score {'↑' if report.terms['higher_is_better'] else '↓'}"
    )
