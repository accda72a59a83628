"""The figures that every protocol has, from its verdicts and the metrics' scores."""

from typing import cast

import numpy as np

from assessments.analysis.bootstrap import ALPHA, RESAMPLES, SEED, rounding
from assessments.analysis.evaluators import compare_evaluators, measure_agreement
from assessments.analysis.figures import PairTest
from assessments.analysis.ranking import winner
from assessments.analysis.units import Units
from assessments.analysis.verdicts import VIEWS, item_keys, named
from metrics.meta import headroom
from metrics.meta.comparison import recommend
from metrics.meta.evaluation import Evaluation
from metrics.meta.figures import SystemScores
from metrics.meta.preference import FOLDS
from metrics.meta.sentence_level import SentenceLevel
from metrics.meta.system_level import FEWEST_TO_TRUST, CorpusDraws
from metrics.runs.scores import load_scores

from ..figures import (
    OTHER_SIDE,
    Figures,
    PairFigures,
    Settings,
    SettledPair,
    Totals,
    judged_pairs,
)
from ..options import Options
from .verdicts import Arrays, Verdicts


def build(verdicts: Verdicts, options: Options) -> tuple[Figures, Arrays]:
    """The figures, ready for JSON, and the arrays that the sentences pages select from."""
    campaign, items, judged = verdicts.campaign, verdicts.items, verdicts.items.segments - 1
    bootstrap = verdicts.bootstrap
    ranking, tests, people = verdicts.compare_systems(bootstrap)
    # Before the metrics, whose arrays stay in memory to the end.
    agreement, evaluators = measure_agreement(items, bootstrap), verdicts.describe_evaluators()
    scores = load_scores(campaign.test_set)
    corpus = CorpusDraws(scores, verdicts.systems, verdicts.subset, verdicts.documents, judged, bootstrap)
    sentences = SentenceLevel(items, bootstrap, options.margin)
    evaluation = Evaluation(sentences, corpus, people, verdicts.differences)
    pairs, corpus_scores = _pairs(verdicts, tests, evaluation), evaluation.corpus_scores()
    settled = _settled_pairs(pairs, corpus_scores["full"], evaluation)
    leaders = recommend(comparisons := evaluation.compare_metrics())
    evaluator_pairs, evaluator_pair_count = compare_evaluators(items, [*map(str, verdicts.evaluator_ids)])
    remarks, remark_arrays = verdicts.collect_remarks()
    figures: Figures = {
        "settings": _settings(options, campaign.is_sequential, bootstrap.units),
        "counts": _counts(verdicts, bootstrap.units),
        "domains": verdicts.domains,
        "systems": verdicts.systems,
        "winner": winner(ranking),
        "ranking": ranking,
        "pairs": pairs,
        "evaluator_agreement": agreement,
        "evaluators": evaluators,
        "evaluator_pairs": evaluator_pairs,
        "evaluator_pair_count": evaluator_pair_count,
        "scores": corpus_scores,
        "missing_scores": evaluation.missing_scores(),
        "partial_scores": evaluation.partial_scores(),
        "metrics": evaluation.describe_metrics(),
        "metric_comparison": comparisons,
        "metric_search": evaluation.search(),
        "remarks": remarks,
        "contradictions": sorted((row for row in settled if row["metrics"]), key=lambda row: row["p_holm"]),
        "recommendation": {
            use: x["metric"] if x and x["recommended"] else None for use, x in leaders.items()
        },
        "recommendation_details": leaders,
    }
    arrays = _arrays(verdicts, evaluation, options) | remark_arrays | verdicts.own_arrays()
    return cast(Figures, {**figures, **verdicts.own_figures()}), arrays


def _settings(options: Options, anytime: bool, units: Units) -> Settings:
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


def _counts(verdicts: Verdicts, units: Units) -> Totals:
    items = verdicts.items
    shared: Totals = {
        "judgments": len(items.judgments),
        "items": len(items),
        "agreed_items": int(items.views["agreement"].sum()),
        "disputed_items": int((items.votes.max(axis=1) < items.votes.sum(axis=1)).sum()),
        "judged_segments": len(items.segments),
        "judged_documents": units.documents,
        "segments": int(verdicts.subset.sum()),
        "test_set_segments": len(verdicts.subset),
        "sampled_segments": int(verdicts.subset[np.array(verdicts.campaign.sample(), dtype=int) - 1].sum()),
        "evaluators": int((np.unique(items.judgments.evaluator) >= 0).sum()),
        "repeats": len(verdicts.repeats),
        "late": verdicts.late,
        "left_out": int(verdicts.set_aside.sum()),
        "identical": len(verdicts.unshown_identical),
        "reused": verdicts.reused,
        "reused_again": verdicts.reused_again,
    }
    return cast(Totals, shared | verdicts.own_counts())


def _pairs(verdicts: Verdicts, tests: list[PairTest], evaluation: Evaluation) -> list[PairFigures]:
    items, names = verdicts.items, verdicts.systems
    judged = {(first, second): index for index, (first, second) in enumerate(items.pairs.tolist())}
    tallies = {view: items.by_pair(votes) for view, votes in items.views.items()}
    coincidence = {key: evaluation.sentences.by_pair(s) for key, s in evaluation.item_scores.items()}
    identical = np.bincount(verdicts.unshown_identical % max(len(names), 1) ** 2, minlength=len(names) ** 2)
    hybrids = {
        key: headroom.by_metric(evaluation.scores, key, names, verdicts.pairs, verdicts.subset)
        for key in evaluation.scores.metrics
    }

    def describe(position: int, first: int, second: int) -> PairFigures:
        at = judged.get((first, second))
        agreed, every = (named(np.zeros(3, dtype=int) if at is None else tallies[view][at]) for view in VIEWS)
        return {
            "system1": names[first],
            "system2": names[second],
            "agreement": agreed,
            "all": every,
            "identical": int(identical[first * len(names) + second]),
            "test": None if at is None else tests[at],
            "coincidence": None if at is None else {key: rows[at] for key, rows in coincidence.items()},
            "headroom": {
                "people": None if at is None else headroom.by_people(tests[at]["items"]),
                "metrics": {key: rows[position] for key, rows in hybrids.items()},
            },
        }

    return [describe(position, *pair) for position, pair in enumerate(verdicts.pairs)]


def _settled_pairs(pairs: list[PairFigures], full: SystemScores, evaluation: Evaluation) -> list[SettledPair]:
    keys, judged = evaluation.scores.metrics, judged_pairs(pairs)
    lucky = {key: evaluation.by_chance(key, [(p["system1"], p["system2"]) for p in judged]) for key in keys}
    least = {key: rounding([x for row in full.values() if (x := row[key]) is not None]) for key in keys}
    found: list[SettledPair] = []
    for at, pair in enumerate(judged):
        if not (side := pair["test"]["winner"]):
            continue
        other = OTHER_SIDE[side]
        sign, by_metric = 1 if side == "system1" else -1, pair["headroom"]["metrics"]
        leads = {key: sign * lead for key, own in by_metric.items() if (lead := own["lead"]) is not None}
        leads = {key: 0 if lucky[key][at] else lead for key, lead in leads.items()}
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
                "metrics": [key for key, lead in leads.items() if lead < -least[key]],
            }
        )
        if "difference" in pair["test"]:
            found[-1]["lead"] = abs(pair["test"]["difference"])
    return found


def _arrays(verdicts: Verdicts, evaluation: Evaluation, options: Options) -> Arrays:
    """Ratings imply millions of items, and a campaign keeps several reports, so these are kept small."""
    items, repeats, ids = verdicts.items, verdicts.repeats, verdicts.evaluator_ids.astype(np.int32)
    given, own = items.judgments, items.judgments.evaluator >= 0
    repeated = item_keys(repeats.segment, repeats.system1, repeats.system2, items.systems)
    segment, system = np.nonzero(items.compared.T)
    arrays: Arrays = {
        "keys": items.keys,
        "votes": evaluation.sentences.views["all"],
        "judgments": np.array(
            [items.of_judgment[own], ids[given.evaluator[own]], given.verdict[own]], np.int32
        ),
        "identical": verdicts.unshown_identical[None],
        "repeats": np.array([repeated, ids[repeats.evaluator]]),
        "translations": items.segments[segment] * items.systems + system,  # whose scores are stored
    }
    for key, scores in evaluation.item_scores.items():
        if scores.scored.any():
            arrays[f"scores:{key}"] = evaluation.signs[key] * scores.by_system[system, segment].astype(
                np.float32
            )
            # A digit in base 3 for each rule on ties: the margin, and then each view's threshold.
            agreed, every = (evaluation.sentences.calibrated(scores, view).held_out for view in VIEWS)
            digits = evaluation.sentences.at_margin(scores) + 3 * agreed + 9 * every
            arrays[f"preference:{key}"] = np.where(scores.scored, digits, np.int8(-1))
    return arrays
