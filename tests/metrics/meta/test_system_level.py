import numpy as np
import pytest
from scipy import stats

from metrics.meta.system_level import SystemLevel


def figures(metric, human):
    level = SystemLevel(np.array([metric], dtype=float), np.array([human], dtype=float), 0)
    return {name: draws[0] for name, draws in level.draws.items()}


@pytest.mark.parametrize("seed", range(10))
def test_correlations_equal_scipys_with_ties(seed):
    metric, human = np.random.default_rng(seed).integers(0, 6, (2, 9))
    found = figures(metric, human)
    for name, oracle in {
        "pearson": stats.pearsonr,
        "spearman": stats.spearmanr,
        "kendall": stats.kendalltau,
    }.items():
        assert found[name] == pytest.approx(oracle(metric, human).statistic)


def test_a_system_without_a_score_takes_no_part():
    assert figures([1, np.nan, 3, 2], [0.1, 0.9, 0.2, 0.3])["pairwise_accuracy"] == pytest.approx(2 / 3)


def test_two_systems_have_an_order_but_no_correlation():
    found = figures([1, 2], [0.4, 0.6])
    assert found["pairwise_accuracy"] == 1
    assert np.isnan(found["spearman"])


def test_equal_scores_have_no_correlation():
    assert np.isnan(figures([0.1] * 3, [0.2, 0.5, 0.8])["pearson"])
