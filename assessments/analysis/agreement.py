"""How far evaluators agree beyond chance: kappa and Krippendorff's alpha."""

import numpy as np

from assessments.analysis.bootstrap import Bootstrap, interval, number, ratio
from assessments.analysis.figures import Agreement
from assessments.analysis.verdicts import TIED, Floats, Items


def measure_agreement(items: Items, bootstrap: Bootstrap) -> Agreement:
    judgments, ties = items.votes.sum(axis=1), items.votes[:, TIED]
    comparisons = judgments * (judgments - 1)
    alike = (items.votes * (items.votes - 1)).sum(axis=1)
    shared = judgments > 1
    clashes = (comparisons - alike) / np.maximum(judgments - 1, 1)
    columns = [alike, comparisons, ties, judgments, clashes, ties * shared, judgments * shared]
    sums = bootstrap.sums(items.by_segment(np.column_stack(columns))).T

    observed, chance = ratio(sums[0], sums[1]), by_chance(ratio(sums[2], sums[3]))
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


def by_chance(tie_share: Floats) -> Floats:
    """How often two people agree who tie at this rate and otherwise pick a side blindly."""
    return np.asarray(tie_share**2 + (1 - tie_share) ** 2 / 2)


def kappa(observed: Floats, chance: Floats) -> Floats:
    return ratio(observed - chance, 1 - chance)


def _alpha(clashes: Floats, ties: Floats, judgments: Floats) -> Floats:
    """Nominal alpha with each item entered both ways round, so the sides are equally common."""
    values = 2 * judgments
    unlike_pairs = values**2 - (2 * ties) ** 2 - 2 * (judgments - ties) ** 2
    return np.asarray(1 - ratio((values - 1) * 2 * clashes, unlike_pairs))
