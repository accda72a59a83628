import numpy as np
import pytest

from metrics.scoring import Scorer
from metrics.scoring.base import ImportedMetric
from metrics.scoring.measuring import Statistics
from metrics.scoring.significance import Resampler, compare_scores
from tests.metrics.studies import damaged, sentences
from tests.simulations.leaderboard import coverage, estimate, false_alarms, simulate


def estimates(reference, systems, key="bleu"):
    return compare_scores(Scorer([reference], "de", [key]).score_systems(systems), "base")[key]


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


def test_an_interval_ends_where_the_scale_does():
    reference = sentences(12)
    assert estimates(reference, {"base": [reference[0], *damaged(reference[1:], 1)]})["base"].interval[0] == 0


def test_a_handful_of_segments_proves_nothing():
    reference = sentences(3)
    found = estimates(reference, {"base": damaged(reference, 0.9), "perfect": reference})["perfect"]
    assert (found.score, found.interval, found.p, found.verdict) == (pytest.approx(100), None, None, "")


@pytest.mark.parametrize("length", [1, 8], ids=["no documents", "documents"])
def test_equal_systems_rarely_differ_and_intervals_cover_the_truth(length):
    numbers, random = np.arange(240) // length, np.random.default_rng(0)
    documents = list(map(str, numbers))
    systems = [system for _ in range(5) for system in simulate(numbers, random)]
    by_segment, by_document = false_alarms(systems, documents, 400)
    assert 0.02 < by_document < 0.075
    assert (by_segment > 0.2) == (length > 1)
    assert all(0.92 < share < 0.98 for share in coverage(documents, 400)[1])


@pytest.mark.parametrize("gaps", [np.zeros(60), np.full(60, 0.1), np.sin(np.arange(60)) + 0.2, np.eye(60)[0]])
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1e-3, 1000)])
def test_no_result_depends_on_the_scale(gaps, scale, shift):
    resampler, base = Resampler([str(at // 3) for at in range(60)]), np.random.default_rng(0).random(60)

    def found(scale, shift):
        rows = [np.c_[scores * scale + shift, np.ones((60, 2))] for scores in (base, base + gaps)]
        return estimate([Statistics(ImportedMetric("x"), own) for own in rows], resampler)

    plain, moved = found(1, 0), found(scale, shift)
    assert (moved.p, moved.verdict) == (pytest.approx(plain.p), plain.verdict)
    assert (plain.p == 1) == (not gaps.any())
    assert np.divide(moved.difference_interval, scale) == pytest.approx(plain.difference_interval, abs=1e-6)
