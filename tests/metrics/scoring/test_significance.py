import numpy as np
import pytest

from metrics.scoring import Scorer
from metrics.scoring.measuring import Statistics
from metrics.scoring.significance import bootstrap, bootstrap_scores, compare, interval, p_value
from metrics.scoring.ter import Ter
from tests.metrics.studies import damaged, sentences


def estimates(reference, systems, key="bleu"):
    scores = Scorer([reference], "de", [key]).score_systems(systems)
    return compare(bootstrap_scores(scores)[key], "base", scores.metrics[key].higher_is_better)


@pytest.mark.parametrize("key", ["bleu", "ter"])
def test_clear_differences_are_found_and_a_copy_gets_p_1(key):
    reference = sentences(80)
    shares = {"base": 0.3, "copy": 0.3, "good": 0.1, "bad": 0.6}
    found = estimates(reference, {name: damaged(reference, share) for name, share in shares.items()}, key)
    assert [found[name].verdict for name in shares] == ["", "", "better", "worse"]
    assert found["copy"].p == 1
    assert all(one.interval[0] < one.score < one.interval[1] for one in found.values())


def test_a_clear_win_survives_the_correction_for_many_systems():
    reference = sentences(60)
    systems = {str(seed): damaged(reference, 0.1, seed) for seed in range(70)}
    found = estimates(reference, {"base": damaged(reference, 0.6), **systems})
    assert {found[name].verdict for name in systems} == {"better"}


def test_a_handful_of_segments_proves_nothing():
    reference = sentences(3)
    found = estimates(reference, {"base": damaged(reference, 0.9), "perfect": reference})["perfect"]
    assert (found.score, found.interval, found.p, found.verdict) == (pytest.approx(100), None, None, "")


def test_equal_systems_rarely_differ_and_intervals_cover_the_truth():
    random, studies = np.random.default_rng(1), 300
    lengths = random.integers(5, 40, 200)
    rows = [
        np.column_stack([random.binomial(lengths, 0.4), lengths, lengths > 0]) for _ in range(2 * studies)
    ]
    samples = bootstrap([Statistics(Ter(), one) for one in rows])
    false_wins = np.mean([p_value(*pair) <= 0.05 for pair in samples.reshape(studies, 2, -1)])
    coverage = np.mean([low <= 40 <= high for low, high in map(interval, samples)])
    assert 0.02 < false_wins < 0.08
    assert 0.92 < coverage < 0.98
