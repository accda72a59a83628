"""How far the evaluators' ratings can be relied on, as tables, as words and as a picture."""

from dataclasses import replace
from typing import Any, Literal

from assessments.words import count

from ..figures import Data, Finding
from ..layout.pictures import Bar, Picture
from ..report import Report
from ..tables import evaluators
from ..tables.table import Cell, Heading, Kind, Table
from ..wording.answers import reliance, unmeasured
from ..wording.phrases import finding, percent, ranks
from .detail_figures import TaskQuote, details_in, raters_in
from .score_figures import totals_in

TASK = [Heading("Segments"), Heading("Systems")]


def agreement(report: Report) -> Table:
    scores, spans = details_in(report.data)["score_agreement"], details_in(report.data)["span_agreement"]
    table = Table(
        "rating-agreement",
        "Agreement on scores and spans" if spans else "Agreement on scores",
        "On the translations that two or more people rated. Krippendorff's interval alpha is 1 when their "
        "scores are the same, and 0 when they agree only by chance. The gap is the mean distance between "
        "two scores, in points. "
        + (
            "F1 is the share of the characters marked by one that the other marks too, with half credit for "
            "another severity, as in WMT's error-span task. "
            if spans
            else ""
        )
        + "Brackets hold 95% intervals.",
        [
            Heading("Translations", Kind.COUNT),
            *(Heading(title, Kind.NUMBER, "Scores") for title in ("Alpha", "Gap", "Gap by chance")),
            *(Heading(title, Kind.PERCENT, "Spans") for title in ("F1", "F1 at any severity") if spans),
        ],
        labels=0,
    )
    if scores["translations"]:
        table.add(
            Cell(scores["translations"], link=report.link(show="shared")),
            Cell(scores["alpha"], interval=scores["alpha_interval"]),
            Cell(scores["gap"], interval=scores["gap_interval"]),
            scores["gap_by_chance"],
            *(
                [
                    Cell(spans["f1"], interval=spans["f1_interval"]),
                    Cell(spans["f1_any_severity"], interval=spans["f1_any_severity_interval"]),
                ]
                if spans
                else []
            ),
        )
    return table


def severity(report: Report) -> Table:
    rows, marks = raters_in(report.data), bool(details_in(report.data)["errors"])
    table = Table(
        "severity",
        "Each evaluator's severity",
        "Severity is how many points harsher than the others someone is, allowing for the segments and "
        "systems that each rated. Below 0 is milder. Brackets hold 95% intervals, where there is enough to "
        "go by." + _limits_of_severity(report.data),
        [
            Heading("Evaluator"),
            Heading("Ratings", Kind.COUNT),
            Heading("Mean score", Kind.NUMBER),
            Heading("Severity", Kind.GAIN),
            Heading("Errors", Kind.COUNT),
            Heading("Errors per rating", Kind.NUMBER),
            Heading("Median seconds per rating", Kind.SECONDS),
            Heading("In the results", widget="leave_out"),
        ],
        emphasis="a severity that chance does not explain, even among so many evaluators"
        if any(row["stands_out"] for row in rows)
        else "",
    )
    for row in rows:
        name, control = row["evaluator"], evaluators.leave_out(report, row)
        if row["left_out"]:
            table.add(name, Cell(None, absent="left out"), *[None] * 5, control)
            continue
        table.add(
            name,
            Cell(row["ratings"], link=report.link(show="ratings", evaluator=name)),
            row["mean_score"],
            Cell(
                row["severity"], interval=row["severity_interval"], strong=row["stands_out"], absent="unknown"
            ),
            Cell(row["errors"] if marks else None, link=report.link(show="errors", evaluator=name)),
            row["errors_per_rating"] if marks else None,
            row["median_seconds"],
            control,
        )
    return table.without_empty_columns()


def _limits_of_severity(data: Data) -> str:
    rows = [row for row in raters_in(data) if row["ratings"]]
    known = [row for row in rows if row["severity"] is not None]
    said = " One rating of identical translations counts once." if totals_in(data)["copies"] else ""
    if len(known) < len(rows):
        said += (
            " It is unknown where it cannot be told from the quality of what they rated, as when nobody "
            "else rated their segments or their systems."
        )
    if any(row["compared_with"] < len(known) - 1 for row in known):
        said += " The evaluators fall into groups that cannot be compared, so each is set against their own."
    return said


def consistency(report: Report) -> Table:
    table = Table(
        "consistency",
        "Each evaluator against the others, and against themselves",
        "A gap is the mean distance in points between their score and another of the same translation: "
        "someone else's, or their own when they rated it again.",
        [
            Heading("Evaluator"),
            Heading("Shared ratings", Kind.COUNT),
            Heading("Gap to others", Kind.NUMBER),
            Heading("Span F1 with others", Kind.PERCENT),
            Heading("Repeats", Kind.COUNT),
            Heading("Gap to self", Kind.NUMBER),
        ],
    )
    for row in raters_in(report.data):
        if row["shared"] or row["repeats"]:
            table.add(
                name := row["evaluator"],
                Cell(row["shared"] or None, link=report.link(show="shared", evaluator=name)),
                row["gap_to_others"],
                row["span_f1"],
                Cell(row["repeats"] or None, link=report.link(show="repeats", evaluator=name)),
                row["gap_to_self"],
            )
    return table.without_empty_columns()


def on_verdicts(report: Report) -> Table:
    table = evaluators.agreement(report)
    explanation = (
        "Whether two people put two translations of a segment (an item) in the same order, however harsh "
        f"each is. {table.explanation}"
    )
    if totals_in(report.data)["copies"]:
        explanation += " Identical translations that were rated once are only in the counts of items."
    title = "Agreement on the verdicts that ratings imply"
    return replace(table, key="verdict-agreement", title=title, explanation=explanation)


def agreement_answer(data: Data) -> Finding:
    scores, spans = details_in(data)["score_agreement"], details_in(data)["span_agreement"]
    if scores["gap"] is None or scores["gap_by_chance"] is None:
        raters = sum(bool(row["ratings"]) for row in raters_in(data))
        return unmeasured(raters, "rated the same translation", _with_self(data), _harshest(data))
    if scores["alpha"] is None:
        why = (
            f"Two or more rated {count(scores['translations'], 'translation')}, and gave all the same score."
        )
        return finding("agreement", "There is too little variety to say whether evaluators agree.", why)
    return finding(
        "agreement",
        reliance(data, scores["alpha"], scores["alpha_interval"]),
        f"Two of them score a translation {scores['gap']:.1f} points apart on average, where chance gives "
        f"{scores['gap_by_chance']:.1f}.",
        f"The errors that they mark overlap by {percent(spans['f1_any_severity'])}."
        if spans and spans["f1_any_severity"] is not None
        else "",
        _harshest(data),
    )


def _with_self(data: Data) -> str:
    rows = raters_in(data)
    if not (repeats := sum(row["repeats"] for row in rows)):
        return ""
    gap = sum(row["repeats"] * (row["gap_to_self"] or 0) for row in rows) / repeats
    return f"In {count(repeats, 'repeat')}, they came {gap:.1f} points from their own first score on average."


def _harshest(data: Data) -> str:
    if not (rows := [row for row in raters_in(data) if row["stands_out"]]):
        return ""
    row = max(rows, key=lambda row: (round(abs(row["severity"] or 0), 6), row["severity"]))
    points = row["severity"] or 0
    how = "harsher" if points > 0 else "milder"
    return f"They differ in severity: {row['evaluator']} is {abs(points):.1f} points {how} than the others."


def agreement_pictures(data: Data) -> list[Picture]:
    scores = details_in(data)["score_agreement"]
    if not (chance := scores["gap_by_chance"]) or (gap := scores["gap"]) is None:
        return []
    rows = ("Two evaluators", gap, "chosen"), ("Two who guess", chance, "plain")
    bars = [
        Bar(name, f"{value:.1f}", 100 * value / max(gap, chance), role=role) for name, value, role in rows
    ]
    return [Picture("How many points apart two scores of a translation are. Shorter is better", bars)]


def evaluator_methods(data: Data) -> str:
    details, said = details_in(data), []
    if (alpha := details["score_agreement"]["alpha"]) is not None:
        said.append(f"Agreement on scores was {alpha:z.2f} (Krippendorff's interval alpha).")
    if details["span_agreement"] and (f1 := details["span_agreement"]["f1"]) is not None:
        said.append(
            f"Agreement on spans was {percent(f1, 1)}, as the character-level F1 of WMT's error-span task, "
            "with half credit for another severity, pooled over every two evaluators of each translation."
        )
    if any(row["severity"] is not None for row in raters_in(data)):
        said.append(
            "Evaluators' severity comes from a least-squares fit of segment, system and evaluator effects."
        )
    return " ".join(said)


def reasons(report: Report) -> Table:
    explanation = "How often each reason was ticked for a task."
    table = Table("reasons", "Reasons", explanation, [Heading("Reason"), Heading("Ticked", Kind.COUNT)])
    ticked = report.data["remarks"]["reasons"]
    for at, row in enumerate(ticked if any(row["count"] for row in ticked) else []):
        table.add(row["reason"], Cell(row["count"], link=report.link(show="reasons", reason=at)))
    return table


def comments(report: Report) -> Table:
    return _quotes(report, "comments", "What evaluators wrote beside a task")


def skips(report: Report) -> Table:
    return _quotes(report, "skips", "Tasks that an evaluator skipped as broken")


def _quotes(report: Report, key: Literal["comments", "skips"], what: str) -> Table:
    def about(row: TaskQuote) -> list[Any]:
        link = report.link(show=key, segment=row["segment"], evaluator=row["evaluator"])
        return [Cell(ranks(row["segment"], row["last_segment"]), link=link), ", ".join(row["systems"])]

    return evaluators.quotes(report, key, what, TASK, about)
