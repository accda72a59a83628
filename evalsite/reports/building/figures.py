"""Every figure of a report."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from assessments.analysis.agreement import measure_agreement
from assessments.analysis.bootstrap import ALPHA, RESAMPLES, SEED, Bootstrap, rounding
from assessments.analysis.evaluators import compare_evaluators, describe_habits
from assessments.analysis.ranking import Tournament, rank, winner
from assessments.analysis.significance import PairTest, compare_pairs, holm
from assessments.analysis.units import Units
from assessments.analysis.verdicts import VIEWS, item_keys, named
from assessments.models import Campaign
from metrics.meta import headroom
from metrics.meta.evaluation import Evaluation
from metrics.meta.preference import FOLDS
from metrics.meta.recommendation import recommend
from metrics.meta.system_level import FEWEST_TO_TRUST
from metrics.runs.scores import load_scores

from ..options import Options
from ..wording.phrases import is_connected
from .remarks import collect_remarks
from .study import Study

Figures = dict[str, Any]


def build(campaign: Campaign, options: Options) -> tuple[Figures, dict[str, NDArray[Any]]]:
    """The figures, ready for JSON, and the arrays that the sentences pages select from."""
    study = Study(campaign, options.domain)
    items, anytime = study.items, campaign.is_sequential
    units = Units.of(study.documents[items.segments - 1])
    bootstrap = Bootstrap(units)
    tournament = Tournament(items, bootstrap)
    tests = compare_pairs(items, units, anytime, planned=len(study.pairs) if anytime else 0)
    ranking = rank(tournament, tests, study.systems, anytime)
    scores = load_scores(campaign.test_set)
    evaluation = Evaluation(tournament, scores, study.systems, study.subset, study.documents, options.margin)
    remarks, remark_arrays = collect_remarks(study)
    figures = {
        "settings": _settings(options, anytime, units),
        "counts": _counts(study, units),
        "domains": study.domains,
        "systems": study.systems,
        "winner": winner(ranking),
        "ranking": ranking,
        "pairs": _pairs(study, tests, evaluation),
        "evaluator_agreement": measure_agreement(items, bootstrap),
        **_evaluators(study),
        "scores": evaluation.corpus_scores(),
        "missing_scores": evaluation.missing_scores(),
        "partial_scores": evaluation.partial_scores(),
        "metrics": evaluation.describe_metrics(),
        "metric_comparison": evaluation.compare_metrics(),
        "metric_search": evaluation.search(),
        "remarks": remarks,
    }
    settled = _settled_pairs(figures)
    figures |= {"contradictions": _contradictions(settled), **_recommendation(figures, settled)}
    return figures, _arrays(study, evaluation, options) | remark_arrays


def _settings(options: Options, anytime: bool, units: Units) -> Figures:
    return {
        "margin": options.margin,
        "domain": options.domain or None,
        "anytime_valid": anytime,
        "unit": units.name,
        "holds_for_documents": units.holds_for,
        "alpha": ALPHA,
        "resamples": RESAMPLES,
        "resampling_seed": SEED,
        "folds": FOLDS,
        "fewest_systems_for_correlation": FEWEST_TO_TRUST,
    }


def _counts(study: Study, units: Units) -> Figures:
    items = study.items
    return {
        "judgments": len(items.judgments),
        "items": len(items),
        "agreed_items": int(items.views["agreement"].sum()),
        "disputed_items": int((items.votes.max(axis=1) < items.votes.sum(axis=1)).sum()),
        "judged_segments": len(items.segments),
        "judged_documents": units.documents,
        "segments": int(study.subset.sum()),
        "test_set_segments": len(study.subset),
        "sampled_segments": int(study.subset[np.array(study.campaign.sample(), dtype=int) - 1].sum()),
        "evaluators": len(np.unique(items.judgments.evaluator)),
        "repeats": len(study.repeats),
        "late": study.spare,
        "sides_unknown": study.sides_unknown,
        "left_out": int(study.set_aside.sum()),
        "identical": len(study.unshown_identical),
    }


def _pairs(study: Study, tests: list[PairTest], evaluation: Evaluation) -> list[Figures]:
    items, names = study.items, study.systems
    judged = {(first, second): index for index, (first, second) in enumerate(items.pairs.tolist())}
    tallies = {view: items.by_pair(votes) for view, votes in items.views.items()}
    coincidence = {key: evaluation.sentences.by_pair(s) for key, s in evaluation.item_scores.items()}
    identical = np.bincount(study.unshown_identical % max(len(names), 1) ** 2, minlength=len(names) ** 2)
    hybrids = {
        key: headroom.by_metric(evaluation.scores, key, names, study.pairs, study.subset)
        for key in evaluation.scores.metrics
    }

    def describe(position: int, first: int, second: int) -> Figures:
        at = judged.get((first, second))
        return {
            "system1": names[first],
            "system2": names[second],
            **{view: named(np.zeros(3, dtype=int) if at is None else tallies[view][at]) for view in VIEWS},
            "identical": int(identical[first * len(names) + second]),
            "test": None if at is None else tests[at],
            "coincidence": None if at is None else {key: rows[at] for key, rows in coincidence.items()},
            "headroom": {
                "people": None if at is None else headroom.by_people(tests[at]["items"]),
                "metrics": {key: rows[position] for key, rows in hybrids.items()},
            },
        }

    return [describe(position, *pair) for position, pair in enumerate(study.pairs)]


def _evaluators(study: Study) -> Figures:
    habits = describe_habits(study.items, study.repeats, study.sides, study.seconds, len(study.evaluators))
    # In a crowd someone leans to one side by chance, so the flag allows for their number.
    tested = [row["side_bias_p"] for row in habits if row["side_bias_p"] is not None]
    biased = dict(zip(tested, holm(np.array(tested)) <= ALPHA, strict=True))
    pairs, pair_count = compare_evaluators(study.items, study.evaluator_ids)
    return {
        "evaluators": [
            {
                "evaluator": pk,
                "left_out": left_out,
                "judgments_left_out": int(set_aside),
                **row,
                "side_biased": bool(row["side_bias_p"] is not None and biased[row["side_bias_p"]]),
            }
            for (_, pk, left_out), row, set_aside in zip(
                study.evaluators, habits, study.set_aside, strict=True
            )
            if row["judgments"] or left_out
        ],
        "evaluator_pairs": pairs,
        "evaluator_pair_count": pair_count,
    }


def _settled_pairs(figures: Figures) -> list[Figures]:
    """Each with the metrics' `sides`: 1 for the people's winner, -1 for the loser, 0 for neither."""
    full, found = figures["scores"]["full"], []
    signs = {key: 1 if metric["higher_is_better"] else -1 for key, metric in figures["metrics"].items()}
    least = {key: rounding([row[key] for row in full.values()]) for key in signs}
    for pair in figures["pairs"]:
        if not (side := pair["test"] and pair["test"]["winner"]):
            continue
        other = "system2" if side == "system1" else "system1"
        # A pair has headroom exactly when both systems have scores, and of the same segments.
        leads = {
            key: sign * (full[pair[side]][key] - full[pair[other]][key])
            for key, sign in signs.items()
            if pair["headroom"]["metrics"][key]["score"] is not None
        }
        found.append(
            {
                "preferred": pair[side],
                "other": pair[other],
                "wins": pair["all"][side],
                "losses": pair["all"][other],
                "items_won": pair["test"]["items"][side],
                "items_lost": pair["test"]["items"][other],
                "p_holm": pair["test"]["p_holm"],
                "sides": {key: (lead > least[key]) - (lead < -least[key]) for key, lead in leads.items()},
            }
        )
    return found


def _contradictions(settled: list[Figures]) -> list[Figures]:
    rows = [row | {"metrics": [key for key, side in row["sides"].items() if side < 0]} for row in settled]
    return sorted((row for row in rows if row["metrics"]), key=lambda row: row["p_holm"])


def _recommendation(figures: Figures, settled: list[Figures]) -> Figures:
    settled = [row for row in settled if row["sides"]]  # A pair with a reference tests no metric.
    agreeing = {key: [row["sides"].get(key) == 1 for row in settled] for key in figures["metrics"]}
    details = recommend(figures["metric_comparison"], agreeing)
    if not is_connected(figures):
        details["systems"] = None
    leaders = {use: one["metric"] if one and one["recommended"] else None for use, one in details.items()}
    return {"recommendation": leaders, "recommendation_details": details}


def _arrays(study: Study, evaluation: Evaluation, options: Options) -> dict[str, NDArray[Any]]:
    items, repeats, ids = study.items, study.repeats, np.array(study.evaluator_ids, dtype=int)
    judgments = [items.of_judgment, ids[items.judgments.evaluator]]
    repeated = item_keys(repeats.segment, repeats.system1, repeats.system2, items.systems)
    arrays: dict[str, NDArray[Any]] = {
        "keys": items.keys,
        "votes": items.votes.astype(np.int16),
        "judgments": np.array([*judgments, items.judgments.verdict], dtype=np.int32),
        "identical": study.unshown_identical[None],
        "repeats": np.array([repeated, ids[repeats.evaluator]]),
    }
    for key, scores in evaluation.item_scores.items():
        if scores.scored.any():
            arrays[f"scores:{key}"] = evaluation.signs[key] * np.array(
                [scores.first, scores.second], np.float32
            )
            arrays[f"preference:{key}"] = np.where(
                scores.scored, scores.preference(options.margin), np.int8(-1)
            )
            calibrated = [evaluation.sentences.calibrated(scores, view)[0] for view in VIEWS]
            arrays[f"calibrated:{key}"] = np.where(scores.scored, calibrated, np.int8(-1))
    return arrays
