import numpy as np
import pytest
from sacrebleu import BLEU

from metrics.scores import finish_scoring, load_scores, scores_version
from tests.factories import make_test_set

pytestmark = pytest.mark.django_db

REFERENCE = ["Der Hund schläft heute im Garten.", "", "Morgen regnet es in den Bergen."]
SYSTEMS = {
    "A": ["Der Hund schläft heute im Haus.", "Guten Tag.", "Es regnet morgen in den Bergen."],
    "B": ["Ein Hund schläft im Garten.", "Hallo.", ""],
}


@pytest.fixture
def test_set():
    return make_test_set(systems=SYSTEMS, references={"ref": REFERENCE})


def test_scores_are_pending_until_the_job_has_run(test_set):
    before, version = load_scores(test_set), scores_version(test_set)
    assert before.state("A", "bleu").status == "pending"
    assert np.isnan(before.corpus("A", "bleu"))

    finish_scoring(test_set)

    expected = BLEU().corpus_score(SYSTEMS["A"][::2], [REFERENCE[::2]]).score
    assert load_scores(test_set).corpus("A", "bleu") == pytest.approx(expected, abs=1e-9)
    assert version != scores_version(test_set) == scores_version(test_set)


def test_a_segment_without_a_reference_has_no_score(test_set):
    finish_scoring(test_set)
    scores = load_scores(test_set)
    assert np.isnan(scores.segments("B", "ter")).tolist() == [False, True, False]
    assert np.isnan(scores.corpus("B", "ter", [1]))


def test_weights_draw_segments_as_subsets_do(test_set):
    finish_scoring(test_set)
    scores = load_scores(test_set)
    expected = [scores.corpus("A", "chrf", [0, 0, 2]), scores.corpus("A", "chrf", [2])]
    assert scores.resampled("A", "chrf", np.array([[2, 0, 1], [0, 2, 1]])) == pytest.approx(expected)


def test_without_tags_the_pos_metrics_say_how_to_get_them(test_set):
    state = load_scores(test_set).state("A", "comb_bleu")
    assert state.status == "impossible"
    assert "evalsite install_tagger de" in state.reason
