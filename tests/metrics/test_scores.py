import numpy as np
import pytest
from sacrebleu import BLEU

from assessments import jobs
from assessments.formats.columns import Corpus, Text
from assessments.texts.storing import add_systems
from metrics.models import Score
from metrics.runs.scores import finish_scoring, load_scores, scores_version
from metrics.scoring.checks import Checks
from metrics.scoring.table import State
from tests.factories import make_test_set
from tests.metrics.studies import upload_tags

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
    found = scores.statistics["A", "chrf"]
    assert found.score(np.array([[2.0, 0, 1], [0, 2, 1]]) @ found.rows) == pytest.approx(expected)


def test_without_tags_the_pos_metrics_say_how_to_get_them(test_set):
    state = load_scores(test_set).state("A", "comb_bleu")
    assert state.status == "impossible"
    assert "An admin can install a tagger" in state.reason


def add(test_set, corpus):
    add_systems(test_set, Corpus([""] * 3, **corpus))
    jobs.run_pending()


def test_a_later_system_is_scored_and_the_others_are_left_alone(test_set):
    finish_scoring(test_set)
    before = set(Score.objects.values_list("pk", flat=True))
    add(test_set, {"systems": [Text("C", REFERENCE)]})
    assert load_scores(test_set).corpus("C", "ter") == 0
    assert before < set(Score.objects.values_list("pk", flat=True))


def test_a_later_reference_renews_every_score(test_set):
    finish_scoring(test_set)
    add(test_set, {"references": [Text("second", SYSTEMS["A"])]})
    scores = load_scores(test_set)
    assert scores.corpus("A", "ter") == 0
    assert scores.metrics["ter"].signature.startswith("nrefs:var|")


def test_tags_of_different_origins_are_never_compared(test_set):
    first, second = test_set.systems
    upload_tags(*test_set.references, first, tagged_by="some-model@1234")
    upload_tags(second)
    finish_scoring(test_set)
    scores = load_scores(test_set)
    assert scores.state("A", "comb_all").done
    assert scores.metrics["ter_pos"].signature.endswith("|tags:some-model@1234")
    assert "different taggers" in scores.state("B", "comb_all").reason


@pytest.mark.parametrize(
    ("references", "status", "reason"),
    [({}, "impossible", "no reference"), ({"ref": ["", " ", ""]}, "failed", "every reference is empty")],
)
def test_without_references_there_is_a_reason_and_no_score(references, status, reason):
    test_set = make_test_set(systems=SYSTEMS, references=references)
    finish_scoring(test_set)
    scores = load_scores(test_set)
    assert scores.state("A", "bleu").status == status
    assert reason in scores.state("A", "bleu").reason
    assert np.isnan(scores.corpus("A", "bleu"))


def test_the_reason_of_a_failed_job_is_the_reason_of_its_scores(test_set):
    load_scores(test_set)
    test_set.jobs.update(state="failed", message="Out of memory.")
    assert load_scores(test_set).state("A", "bleu") == State("failed", "Out of memory.")


def test_a_new_version_of_a_metric_renews_its_scores_alone(test_set, monkeypatch):
    finish_scoring(test_set)
    before = dict(Score.objects.values_list("pk", "metric"))
    monkeypatch.setattr(Checks, "version", Checks.version + 1)
    finish_scoring(test_set)
    assert set(Score.objects.exclude(pk__in=before).values_list("metric", flat=True)) == {"checks"}
    assert f"rules:{Checks.version}" in load_scores(test_set).metrics["checks"].signature
