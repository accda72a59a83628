"""The first screen: three questions, each with its answer and a picture that needs no statistics."""

from collections.abc import Sequence
from typing import Any

from metrics.meta.figures import Leader

from ..figures import Data, Finding, Row, is_connected, ranked
from ..report import Report, gloss_for
from ..wording.phrases import label, percent, ranks
from .pictures import Bar, Picture

# By the kind of the finding that answers it.
QUESTIONS = {
    "winner": "Which system is best?",
    "agreement": "Can the evaluators be relied on?",
    "metrics": "Which metric should you use?",
}
MOST_SYSTEMS, MOST_METRICS = 15, 5
CAPTIONS = {
    "soft_pairwise_accuracy": "Compares two systems as people do",
    "calibrated_accuracy": "Judges a sentence as people do",
}


def overviews(reports: Sequence[Report]) -> list[dict[str, Any]]:
    return [
        {
            "report": report,
            "answers": [_answer(report, row) for row in report.data["findings"] if row["kind"] in QUESTIONS],
        }
        for report in reports
    ]


def _answer(report: Report, finding: Finding) -> dict[str, Any]:
    kind = finding["kind"]
    if kind == "winner":
        pictures = [report.picture_systems()] if report.given else []
    else:
        pictures = report.picture_agreement() if kind == "agreement" else _metrics(report.data)
    shown = " ".join([finding["detail"], *(bar.label for picture in pictures for bar in picture.bars)])
    return {**finding, "question": QUESTIONS[kind], "pictures": pictures, "gloss": gloss_for(shown)}


def places(ranking: Sequence[Row], winner: str | None) -> Picture:
    rows, grouped = ranked(ranking), not is_connected(ranking)
    step = 100 / len(rows)

    def bar(row: Row, best: int, worst: int) -> Bar:
        return Bar(
            f"Group {row['group']}: {row['system']}" if grouped else row["system"],
            ranks(best, worst),
            (worst - best + 1) * step,
            (best - 1) * step,
            "chosen" if row["system"] == winner else "",
        )

    caption = "The places that each system could hold, with first place on the left"
    return Picture(caption, [bar(*row) for row in rows[:MOST_SYSTEMS]], len(rows[MOST_SYSTEMS:]))


def _metrics(data: Data) -> list[Picture]:
    return [_contest(data, details) for details in data["recommendation_details"].values() if details]


def _contest(data: Data, details: Leader) -> Picture:
    values, chosen = details["values"], details["recommended"] and details["metric"]
    # Readers know BLEU, so it is shown however badly it does.
    others = [key for key in values if key != "bleu"][: MOST_METRICS - ("bleu" in values)]
    keys = [key for key in values if key in (*others, "bleu")]
    bars = [share_bar(label(data, key), values[key], "chosen" if key == chosen else "") for key in keys]
    bars.append(share_bar("Guessing", details["baseline"], "plain"))
    return Picture(CAPTIONS[details["measure"]], bars, len(values) - len(keys))


def share_bar(name: str, share: float, role: str) -> Bar:
    return Bar(name, percent(share), 100 * max(share, 0), role=role)
