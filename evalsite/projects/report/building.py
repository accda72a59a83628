"""From the database to the figures. Only the process that computes a report imports this."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import get_args

import numpy as np

from assessments.analysis.bootstrap import Bootstrap
from assessments.analysis.figures import OverallRank
from assessments.analysis.overall import Contest, rank_overall
from assessments.analysis.ranking import winner
from assessments.analysis.units import Units
from assessments.analysis.verdicts import Ints
from assessments.words import count
from evalsite.reports.figures import is_connected, ranked, standing
from evalsite.reports.report import Report
from evalsite.reports.store import current_report
from metrics.meta.figures import Use
from metrics.meta.system_level import CorpusDraws
from metrics.results.leaderboard import Leaderboard, Result, leaderboard
from metrics.runs.scores import load_scores

from .advice import advise
from .figures import HUMAN, Detail, Figures, TestSetFigures, groups_in
from .subject import Part, Subject
from .units import shared_units

# What the ranking rests on without people. After these comes the metric with the most scores.
PREFERRED = (HUMAN, "chrf")


def build(subject: Subject, progress: Callable[[float, str], None]) -> Figures:
    parts = subject.parts
    units = shared_units([part.test_set for part in parts])
    bootstrap = Bootstrap(Units.segments(1 + max((own.max(initial=0) for own in units), default=0)))
    test_sets: dict[str, TestSetFigures] = {}
    contests: dict[str, list[Contest]] = defaultdict(list)
    for at, (part, own) in enumerate(zip(parts, units, strict=True)):
        progress(at / len(parts), f"{part.name} ({at + 1} of {len(parts)})")
        figures = test_sets[part.name] = _describe_metrics(
            part, leaderboard(part.test_set, best_of=part.names)
        )
        for key, contest in _by_metrics(part, bootstrap, own):
            contests[key].append(contest)
        if part.campaign and (report := current_report(part.campaign)).given:
            _add_people(figures, part, report)
            contests[HUMAN].append(_by_people(part, report, bootstrap, own))
    labels = _labels(test_sets)
    rankings = {key: _with_unranked(rank_overall(contests[key]), test_sets) for key in labels}
    basis = min((key for key in labels if groups_in(rankings[key])), key=_preference(rankings), default=None)
    overall = rankings[basis] if basis else _with_unranked([], test_sets)
    people = {name: campaign for name, own in test_sets.items() if (campaign := own["campaign"])}
    advice = {
        use: advise({name: x for name, own in people.items() if (x := own["recommendation_details"][use])})
        for use in get_args(Use)
    }
    distinct = [set(own.tolist()) for own in units]
    return {
        "overall": overall,
        "overall_by": basis,
        "winner": winner(overall) if groups_in(overall) == 1 else None,
        "rankings": rankings,
        "labels": labels,
        "test_sets": test_sets,
        "share_texts": sum(map(len, distinct)) > len(set().union(*distinct)),
        "recommendation": {use: found and found["metric"] for use, found in advice.items()},
        "recommendation_details": advice,
    }


def _preference(rankings: dict[str, list[OverallRank]]) -> Callable[[str], tuple[int, bool, int]]:
    def preference(key: str) -> tuple[int, bool, int]:
        place = PREFERRED.index(key) if key in PREFERRED else len(PREFERRED)
        return place, key == "checks", -sum(row["test_sets"] for row in rankings[key])

    return preference


def _labels(test_sets: dict[str, TestSetFigures]) -> dict[str, str]:
    labels = {key: one["label"] for own in test_sets.values() for key, one in own["measures"].items()}
    return {HUMAN: "People", **labels} if labels.pop(HUMAN, None) else labels


def _with_unranked(ranking: list[OverallRank], test_sets: dict[str, TestSetFigures]) -> list[OverallRank]:
    systems = {name for own in test_sets.values() for name in own["systems"] if name not in own["references"]}
    return ranking + [
        {
            "system": name,
            "rank": None,
            "rank_range": None,
            "cluster": None,
            "group": None,
            "surely_above": [],
            "test_sets": 0,
        }
        for name in sorted(systems - {row["system"] for row in ranking})
    ]


def _measure_key(metric: str) -> str:
    """A lead may have imported scores under the people's key."""
    return f"{metric} (metric)" if metric == HUMAN else metric


def _describe_metrics(part: Part, board: Leaderboard) -> TestSetFigures:
    test_set = part.test_set
    names = {
        system.name: part.names[system.name] for system in board.plan.systems if system.name in part.names
    }
    figures: TestSetFigures = {
        "languages": [test_set.source_language, test_set.target_language],
        "segments": test_set.segment_count,
        "holds_for_documents": board.holds_for_documents,
        "campaign": None,
        "references": [],
        "measures": {},
        "systems": {name: {HUMAN: None} for name in names.values()},
        "details": {name: {} for name in names.values()},
    }
    for metric, info in board.metrics.items():
        key, cells = _measure_key(metric), board.cells[metric]
        if all(cells[own].state.status == "impossible" for own in names):
            continue
        figures["measures"][key] = {
            "label": info.label,
            "higher_is_better": info.higher_is_better,
            "decimals": info.decimals or 2,
            "is_share": False,
            "signature": info.signature,
            "same_segments": metric not in board.uneven,
        }
        for own, name in names.items():
            estimate = cells[own].estimate
            figures["systems"][name][key] = estimate.score if estimate else None
            figures["details"][name][key] = _detail(
                cells[own], metric not in board.uneven, test_set.segment_count
            )
    return figures


def _detail(cell: Result, compares: bool, segments: int) -> Detail:
    if not (estimate := cell.estimate):
        return {"status": cell.state.status, "reason": cell.state.reason}
    detail: Detail = {"status": "done", "interval": list(estimate.interval) if estimate.interval else None}
    if compares and not estimate.verdict:
        detail["mark"] = "close" if estimate.difference else "best"
    if cell.segments < segments:
        detail["segments"] = cell.segments
    return detail


def _by_metrics(part: Part, bootstrap: Bootstrap, units: Ints) -> Iterator[tuple[str, Contest]]:
    """Each on the segments that it has scored for all the systems that it has scored."""
    scores, everything = load_scores(part.test_set), np.ones(len(units), dtype=bool)
    if not (systems := [name for name in scores.systems if name in part.names]) or not len(units):
        return
    drawn = CorpusDraws(scores, systems, everything, units, np.arange(len(units)), bootstrap.of_units(units))
    for key, metric in scores.metrics.items():
        _, (draws, size) = drawn.of(key)
        known = np.flatnonzero(~np.isnan(draws[0]))
        merit = draws[:, known] * (1 if metric.higher_is_better else -1)
        names = [part.names[systems[at]] for at in known]
        yield _measure_key(key), Contest(names, merit, np.full(len(known), size))


def _add_people(figures: TestSetFigures, part: Part, report: Report) -> None:
    data, terms = report.data, report.terms
    figures["campaign"] = {
        "name": report.campaign.name,
        "protocol": report.campaign.protocol,
        "given": count(report.given, terms["given"]),
        "simulated": data["campaign"]["simulated"],
        "provisional": data["campaign"]["provisional"],
        "connected": (connected := is_connected(data["ranking"])),
        "sequential": data["settings"]["anytime_valid"],
        "recommendation": data["recommendation"],
        "recommendation_details": data["recommendation_details"],
    }
    figures["holds_for_documents"] = data["settings"]["holds_for_documents"] or figures["holds_for_documents"]
    figures["measures"][HUMAN] = {
        "label": terms["standings"].removesuffix(" scores").replace("expected", "Expected"),
        "higher_is_better": terms["higher_is_better"],
        "decimals": 2,
        "is_share": terms["are_shares"],
        "signature": "",
        "same_segments": True,
    }
    references = set(part.test_set.references.values_list("name", flat=True))
    rows = [row for row, _, _ in ranked(data["ranking"]) if row["system"] in part.names]
    best = next((row for row in rows if row["system"] not in references), None)
    for row in rows:
        name, (value, interval) = part.names[row["system"]], standing(data, row)
        detail: Detail = {"status": "done", "interval": interval, "rank_range": row["rank_range"]}
        if row["system"] in references:
            figures["references"].append(name)
        elif connected and best and row["system"] not in best["surely_above"]:
            detail["mark"] = "best" if value == standing(data, best)[0] else "close"
        if row.get("segments", np.inf) < data["counts"]["judged_segments"]:
            detail["segments"] = row["segments"]
        figures["systems"].setdefault(name, {})[HUMAN] = value
        figures["details"].setdefault(name, {})[HUMAN] = detail


def _by_people(part: Part, report: Report, bootstrap: Bootstrap, units: Ints) -> Contest:
    verdicts = report.read(report.campaign, "")
    drawn = bootstrap.of_units(units[verdicts.items.segments - 1])
    merit, sizes = verdicts.merits(drawn)
    known = {name: at for at, name in enumerate(verdicts.systems) if not np.isnan(merit[0, at])}
    systems = {name for name in part.test_set.systems.values_list("name", flat=True) if name in part.names}
    rows = [row for row, _, _ in ranked(report.data["ranking"]) if row["system"] in systems & known.keys()]
    at = [known[row["system"]] for row in rows]
    return Contest(
        [part.names[row["system"]] for row in rows],
        merit[:, at],
        sizes[at] * (not report.data["settings"]["anytime_valid"]),
        np.array([row["group"] for row in rows]),
        np.array([[other["system"] in row["surely_above"] for other in rows] for row in rows]),
    )
