"""The metrics' corpus scores, and how they order the systems."""

from collections.abc import Collection

from metrics.meta.figures import Comparison, SystemFigures, Use

from ..figures import Data, gaps_in, given, possible_metrics
from ..report import Report
from ..wording.phrases import label, labels
from .table import Cell, Heading, Kind, Table, in_points

ABSENT = {"pending": "pending", "failed": "failed", "impossible": "n/a"}
USES: dict[Use, str] = {"systems": "Comparing systems", "sentences": "Single sentences"}
MEASURES = {
    "soft_pairwise_accuracy": "Soft pairwise accuracy",
    "calibrated_accuracy": "Calibrated accuracy",
}


def full_scores(report: Report) -> Table:
    return _scores(
        report.data, "full", f"Scores on the {_whole(report)}", "Corpus scores over all its segments."
    )


def judged_scores(report: Report) -> Table:
    explanation = f"Corpus scores over the segments that have a counted {report.terms['given']}."
    table = _scores(report.data, "judged", f"Scores on the {report.terms['judged']} segments", explanation)
    table.folded = len(table.rows) > 6
    return table


def _whole(report: Report) -> str:
    return "whole domain" if report.options.domain else "full test set"


def _scores(data: Data, which: str, title: str, explanation: str) -> Table:
    scores = data["scores"][which]
    missing = {(row["system"], row["metric"]): row for row in data["missing_scores"]}
    metrics = possible_metrics(data)
    whole = data["counts"]["segments" if which == "full" else "judged_segments"]
    partial = {key: row for key, row in gaps_in(data).items() if min(row["scored"][which].values()) < whole}
    best = {
        key: (max if metric["higher_is_better"] else min)(
            (score for row in scores.values() if (score := row[key]) is not None), default=None
        )
        for key, metric in metrics.items()
        if key not in partial or partial[key]["same_segments"]
    }

    def cell(system: str, key: str) -> Cell:
        if state := missing.get((system, key)):
            return Cell(None, absent=ABSENT[state["status"]], hint=state["reason"])
        score, segments = scores[system][key], partial[key]["scored"][which][system] if key in partial else 0
        is_best = key in best and score == best[key]
        return Cell(score, strong=is_best, segments=segments if 0 < segments < whole else None)

    columns = [
        Heading(f"{m['label']} {'↑' if m['higher_is_better'] else '↓'}", in_points(data, key))
        for key, m in metrics.items()
    ]
    if partial:
        explanation += f" A score with a count in brackets rests on only so many of the {whole:,}."
    if uneven := [key for key in metrics if key not in best]:
        explanation += f" By {labels(data, uneven)} the systems' segments differ, so none is marked."
    if given(data):
        explanation += " Systems stand in the people's order."
    table = Table(
        f"scores-{which}", title, explanation, [Heading("System"), *columns], emphasis="each metric's best"
    )
    if metrics and (which == "full" or given(data)):
        for row in data["ranking"]:
            table.add(row["system"], *(cell(row["system"], key) for key in metrics))
    return table


def on_shared(data: Data) -> str:
    """For the explanation of a table of pairs."""
    keys = gaps_in(data)
    return f" By {labels(data, keys)}, only the segments scored for both systems count." if keys else ""


def contradictions(report: Report) -> Table:
    table = Table(
        "contradictions",
        "Where a metric contradicts the people",
        "Settled pairs in which a metric's corpus score favours the system that lost."
        + on_shared(report.data),
        [
            Heading("People prefer"),
            Heading("To"),
            Heading("By points", Kind.NUMBER),
            *(Heading(title, Kind.COUNT, f"{report.terms['verdict'].title()}s") for title in ("Won", "Lost")),
            Heading("Holm's p", Kind.P),
            Heading("Metrics that disagree"),
        ],
        labels=2,
        of_verdicts=True,
    )
    for row in report.data["contradictions"]:
        pair = {"system1": row["preferred"], "system2": row["other"]}
        table.add(
            *pair.values(),
            row.get("lead"),
            Cell(row["wins"], link=report.link(**pair, verdict="system1")),
            Cell(row["losses"], link=report.link(**pair, verdict="system2")),
            row["p_holm"],
            Cell(
                ", ".join(label(report.data, key) for key in row["metrics"]),
                link=report.link(**pair, show="against", metric=row["metrics"][0]),
            ),
        )
    return table.without_empty_columns()


def accuracies(report: Report) -> Table:
    data, comparison = report.data, report.data["metric_comparison"]["systems"]
    metrics = possible_metrics(data) if given(data) else {}
    soft, acc_eq = "Soft pairwise accuracy", "acc_eq"
    table = Table(
        "accuracies",
        "Soft pairwise accuracy and acc_eq",
        "The measures of WMT's metrics task. Soft pairwise accuracy is 100% when a metric is just as sure as "
        "the people of which system of each pair is better. acc_eq is the share of a segment's pairs that it "
        "orders or ties as people do, averaged over segments. Its tie threshold is the best on this very "
        "data, which flatters it a little. Brackets hold 95% intervals for these systems, not for others.",
        [
            Heading("Metric"),
            Heading("Value", Kind.PERCENT, soft),
            Heading("Knowing nothing", Kind.PERCENT, soft),
            Heading("Against the best", group=soft),
            Heading("Value", Kind.PERCENT, acc_eq),
            Heading("Always a tie", Kind.PERCENT, acc_eq),
            Heading("Threshold", Kind.WEIGHT, acc_eq),
            Heading("Pairs", Kind.COUNT),
            Heading("Segments", Kind.COUNT),
            Heading("Why not"),
        ],
    )
    for key in in_order(metrics, comparison):
        metric = metrics[key]
        table.add(
            label(data, key),
            Cell(metric["soft_pairwise_accuracy"], interval=metric["soft_pairwise_accuracy_interval"]),
            metric["soft_pairwise_accuracy_baseline"],
            against_best(key, comparison),
            Cell(metric["acc_eq"], interval=metric["acc_eq_interval"]),
            metric["acc_eq_baseline"],
            metric["acc_eq_threshold"],
            metric["accuracy_pairs"] or None,
            metric["accuracy_segments"] or None,
            metric["accuracy_reason"] or None,
        )
    return table.without_empty_columns()


def system_level(report: Report) -> Table:
    data, comparison = report.data, report.data["metric_comparison"]["systems"]
    metrics = {key: metric for key, metric in data["metrics"].items() if metric["systems"] >= 2}
    fewest = data["settings"]["fewest_systems_for_correlation"]
    gaps = {key: row for key, row in gaps_in(data).items() if key in metrics}
    few = any(metric["systems"] < fewest for metric in metrics.values())

    def columns(group: str) -> list[Heading]:
        correlations = [Heading(title, Kind.NUMBER, group) for title in ("Pearson", "Spearman", "Kendall")]
        return [*correlations, Heading("Pairwise accuracy", Kind.PERCENT, group)]

    def cells(level: SystemFigures) -> list[Cell]:
        return [
            Cell(level["pearson"], interval=level["pearson_interval"]),
            Cell(level["spearman"], interval=level["spearman_interval"]),
            Cell(level["kendall"], interval=level["kendall_interval"]),
            Cell(level["pairwise_accuracy"], interval=level["pairwise_accuracy_interval"]),
        ]

    whole, judged = _whole(report).capitalize(), report.terms["judged"]
    table = Table(
        "system-level",
        "Does a metric rank the systems as people do?",
        f"Each metric's scores against the systems' {report.terms['standings']}: its scores on the "
        f"{_whole(report)}, and on just the segments that people {judged}. Pairwise accuracy is the share of "
        "system pairs that it puts in the same order. Brackets hold 95% intervals for these systems, not for "
        "others. "
        + ("Only the segments that a metric has scored for all systems count. " if gaps else "")
        + (f"With fewer than {fewest} systems, a correlation says next to nothing." if few else ""),
        [
            Heading("Metric"),
            Heading("Systems", Kind.COUNT),
            Heading("Segments", Kind.COUNT, whole),
            *columns(whole),
            *columns(f"{judged.capitalize()} segments"),
        ],
    )
    for key in in_order(metrics, comparison):
        metric = metrics[key]
        segments = gaps[key]["segments"] if key in gaps else data["counts"]["segments"]
        row = [metric["systems"], segments if gaps else None, *cells(metric), *cells(metric["judged"])]
        table.add(label(data, key), *row)
    return table.without_empty_columns()


def recommendation(report: Report) -> Table:
    data = report.data
    table = Table(
        "recommendation",
        "Which metric to use",
        "The leading metric for each use, by measures that do not depend on its scale. It is recommended "
        "only if it surely does better than knowing nothing. Leads in is the share of resamples in which "
        "no other beats it.",
        [
            Heading("Use"),
            Heading("Recommended"),
            Heading("Measure"),
            Heading("Best value", Kind.PERCENT),
            Heading("Knowing nothing", Kind.PERCENT),
            Heading("Leads in", Kind.WHOLE_PERCENT),
            Heading("May be as good"),
        ],
    )
    for use, title in USES.items():
        if leader := data["recommendation_details"][use]:
            chosen = leader["recommended"]
            table.add(
                title,
                Cell(label(data, leader["metric"]) if chosen else "none", strong=chosen),
                MEASURES[leader["measure"]],
                Cell(leader["value"], interval=leader["interval"]),
                leader["baseline"],
                leader["leads_in"] if chosen else None,
                labels(data, leader["as_good"]) or None if chosen else None,
            )
    return table.without_empty_columns()


def differences(report: Report) -> Table:
    data, sentences = report.data, report.data["metric_comparison"]["sentences"]
    table = Table(
        "metric-differences",
        "Differences between each two metrics",
        "Both metrics are measured on the same items and the same resamples. The adjusted p-value allows for "
        "comparing every metric with every other, and decides whether two can be told apart.",
        [
            Heading("Measure"),
            Heading("Metric"),
            Heading("Against"),
            Heading("Lead × 100", Kind.POINTS),
            Heading("p", Kind.P),
            Heading("Adjusted p", Kind.P),
            Heading("Told apart"),
        ],
        labels=3,
        folded=True,
    )
    measures = {
        "Soft pairwise accuracy": data["metric_comparison"]["systems"],
        "Coincidence": sentences and sentences["coincidence"],
        "Calibrated accuracy": sentences and sentences["calibrated"],
    }
    for measure, comparison in measures.items():
        for row in comparison["differences"] if comparison else []:
            table.add(
                measure,
                label(data, row["metric1"]),
                label(data, row["metric2"]),
                Cell(row["difference"], interval=row["interval"]),
                row["p"],
                row["p_adjusted"],
                Cell("yes" if row["significant"] else "no", strong=row["significant"]),
            )
    return table


def in_order(metrics: Collection[str], comparison: Comparison | None) -> list[str]:
    """The best first, and last any that took no part in the comparison."""
    order = dict.fromkeys([*(comparison["order"] if comparison else []), *metrics])
    return [key for key in order if key in metrics]


def against_best(key: str, comparison: Comparison | None, where: str = "") -> Cell:
    if not comparison or key not in comparison["order"] or len(comparison["order"]) < 2:
        return Cell(None)
    if key == comparison["order"][0]:
        return Cell(f"highest{where}", strong=True)
    return Cell("not told apart" if key in comparison["as_good"] else f"worse{where}")
