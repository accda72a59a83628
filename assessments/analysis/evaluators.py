"""How the evaluators judge: how far all of them and each two agree beyond chance, and each one's habits."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from assessments.analysis.bootstrap import Bootstrap, interval, number, ratio
from assessments.analysis.figures import Agreement, EvaluatorPair, Habits
from assessments.analysis.significance import sign_test
from assessments.analysis.verdicts import COPIED, TIED, Floats, Ints, Items, Judgments, item_keys, tally

# A crowd has more pairs of evaluators than anyone can read. Those that share most items stay.
MOST_PAIRS = 2000
LEFT, RIGHT = 0, 2


def measure_agreement(items: Items, bootstrap: Bootstrap) -> Agreement:
    """Kappa and Krippendorff's alpha."""
    votes, copied = items.votes.copy("F"), items.judgments.evaluator == COPIED
    np.subtract.at(votes, (items.of_judgment[copied], items.judgments.verdict[copied]), 1)
    judgments, ties = votes.sum(axis=1, dtype=np.int32), votes[:, TIED]
    comparisons = judgments * (judgments - 1)
    alike = (votes * (votes - 1)).sum(axis=1, dtype=np.int32)
    shared = judgments > 1
    clashes = (comparisons - alike) / np.maximum(judgments - 1, 1)
    columns = [alike, comparisons, ties, judgments, clashes, ties * shared, judgments * shared]
    sums = bootstrap.sums(np.column_stack([items.by_segment(column) for column in columns])).T

    observed, chance = ratio(sums[0], sums[1]), _by_chance(ratio(sums[2], sums[3]))
    kappas, alphas = kappa(observed, chance), _alpha(*sums[4:])
    size = bootstrap.units.effective(items.by_segment(shared))
    return {
        "kappa": number(kappas[0]),
        "kappa_interval": interval(kappas, size, -1),
        "alpha": number(alphas[0]),
        "alpha_interval": interval(alphas, size, -1),
        "observed": number(observed[0]),
        "by_chance": number(chance[0]),
        "shared_items": int(shared.sum()),
    }


def _by_chance(tie_share: Floats) -> Floats:
    """How often two people agree who tie at this rate and otherwise pick a side blindly."""
    return np.asarray(tie_share**2 + (1 - tie_share) ** 2 / 2)


def kappa(observed: Floats, chance: Floats) -> Floats:
    return ratio(observed - chance, 1 - chance)


def _alpha(clashes: Floats, ties: Floats, judgments: Floats) -> Floats:
    """Nominal alpha with each item entered both ways round, so the sides are equally common."""
    values = 2 * judgments
    unlike_pairs = values**2 - (2 * ties) ** 2 - 2 * (judgments - ties) ** 2
    return np.asarray(1 - ratio((values - 1) * 2 * clashes, unlike_pairs))


def describe_habits(
    items: Items, repeats: Judgments, side: Ints, seconds: Floats, evaluators: int
) -> list[Habits]:
    """`side` holds LEFT or RIGHT for each judgment that picked a known side; `seconds` may be NaN."""
    judgments = items.judgments
    who = np.where(judgments.evaluator < 0, evaluators, judgments.evaluator)  # Copies go to a spare row.
    verdicts = tally(who, judgments.verdict, evaluators + 1)
    alike = np.bincount(who, items.votes[items.of_judgment, judgments.verdict] - 1, evaluators)
    others = np.bincount(who, items.votes.sum(axis=1)[items.of_judgment] - 1, evaluators)
    same, repeated = _self_consistency(items, repeats, evaluators)
    left, right = (np.bincount(who[side == s], minlength=evaluators) for s in (LEFT, RIGHT))
    times = medians(who, seconds, evaluators)
    return [
        {
            "judgments": int(verdicts[e].sum()),
            "ties": int(verdicts[e, TIED]),
            "with_others": {"hits": int(alike[e]), "total": int(others[e])},
            "with_self": {"hits": int(same[e]), "total": int(repeated[e])},
            "left": {"hits": int(left[e]), "total": int(left[e] + right[e])},
            "side_bias_p": sign_test(left[e], right[e]) if left[e] + right[e] else None,
            "median_seconds": times[e],
        }
        for e in range(evaluators)
    ]


def compare_evaluators(items: Items, ids: Sequence[str]) -> tuple[list[EvaluatorPair], int]:
    """The pairs of evaluators with most items in common, and how many pairs there are."""
    judgments = items.judgments

    def incidence(keep: Ints) -> sparse.csr_array:
        cells = (items.of_judgment[keep], judgments.evaluator[keep])
        return sparse.csr_array((np.ones(len(keep)), cells), shape=(len(items), len(ids)))

    shared_own = (judgments.evaluator >= 0) & (items.votes.sum(axis=1) > 1)[items.of_judgment]
    gave = [incidence(np.flatnonzero(shared_own & (judgments.verdict == verdict))) for verdict in range(3)]
    judged = gave[0] + gave[1] + gave[2]
    shared = sparse.triu(judged.T @ judged, k=1).tocoo()
    if not shared.nnz:
        return [], 0
    kept = np.lexsort((shared.col, shared.row, -shared.data))[:MOST_PAIRS]
    first, second, total = shared.row[kept], shared.col[kept], shared.data[kept]
    alike = np.sum([(matrix.T @ matrix).tocsr()[first, second] for matrix in gave], axis=0)
    tied = (gave[TIED].T @ judged).tocsr()
    kappas = kappa(alike / total, _by_chance(ratio(tied[first, second] + tied[second, first], 2 * total)))
    pairs: list[EvaluatorPair] = [
        {
            "evaluator1": ids[first[c]],
            "evaluator2": ids[second[c]],
            "hits": int(alike[c]),
            "total": int(total[c]),
            "kappa": number(kappas[c]),
        }
        for c in range(len(kept))
    ]
    return pairs, int(shared.nnz)


def _self_consistency(items: Items, repeats: Judgments, evaluators: int) -> tuple[Ints, Ints]:
    """For each evaluator: the repeats that match their counted verdict, and all their repeats."""

    def keys(judgments: Judgments) -> Ints:
        item = item_keys(judgments.segment, judgments.system1, judgments.system2, items.systems)
        return np.asarray(item * evaluators + judgments.evaluator)

    nearby = items.judgments.where(
        np.isin(items.judgments.segment, repeats.segment) & (items.judgments.evaluator >= 0)
    )
    first, again = keys(nearby), keys(repeats)
    same = np.isin(again * 3 + repeats.verdict, first * 3 + nearby.verdict)
    return (
        np.bincount(repeats.evaluator[same], minlength=evaluators),
        np.bincount(repeats.evaluator[np.isin(again, first)], minlength=evaluators),
    )


def medians(group: Ints, values: Floats, groups: int) -> list[float | None]:
    known = np.flatnonzero(~np.isnan(values))
    known = known[np.argsort(group[known])]
    parts = np.split(values[known], np.searchsorted(group[known], np.arange(1, groups)))
    return [float(np.median(part)) if len(part) else None for part in parts]
