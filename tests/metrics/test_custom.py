import json

import numpy as np
import pytest
from django.core.management import call_command

from assessments.errors import InputError
from metrics.results.leaderboard import leaderboard
from metrics.runs.custom import delete_metric, save_combination, save_scores
from metrics.runs.scores import current_plan, finish_scoring, load_scores, scores_of, scores_version
from tests.factories import make_test_set

pytestmark = pytest.mark.django_db


@pytest.fixture
def test_set():
    found = make_test_set(size=3)
    finish_scoring(found)
    return found


def test_a_combination_is_the_mean_of_its_parts_even_of_other_combinations(test_set):
    call_command("add_combination", "mix", "chrf", "ter", test_set="news")
    save_combination(test_set, "outer", ["mix", "bleu"])
    scores = load_scores(test_set)
    bleu, chrf, ter = (scores.corpus("beta", key) for key in ("bleu", "chrf", "ter"))
    expected = pytest.approx(((chrf + 100 - ter) / 2 + bleu) / 2)
    assert scores_of(current_plan(test_set), ["beta"], ["outer"]).corpus("beta", "outer") == expected
    assert leaderboard(test_set).cells["outer"]["beta"].estimate.score == expected


def test_comet_scores_are_imported_for_the_systems_that_they_cover(test_set, tmp_path):
    entries = [{"src": "", "mt": "", "COMET": score} for score in (0.5, 0.25, 0.75)]
    (tmp_path / "comet.json").write_text(json.dumps({"out/alpha.txt": entries}))
    call_command("import_scores", "comet", tmp_path / "comet.json", test_set="news")
    scores = load_scores(test_set)
    assert scores.segments("alpha", "comet").tolist() == [0.5, 0.25, 0.75]
    assert scores.state("beta", "comet").status == "impossible"


def test_importing_again_replaces_scores_and_keeps_gaps_as_gaps(test_set):
    save_scores(test_set, "errors", {"alpha": [9, 9, 9], "beta": [4, 4, 4]}, higher_is_better=False)
    version = scores_version(test_set)
    save_scores(test_set, "errors", {"alpha": [-1, None, 4]}, higher_is_better=False, replace=True)
    assert scores_version(test_set) != version
    finish_scoring(test_set)
    np.testing.assert_array_equal(load_scores(test_set).segments("alpha", "errors"), [-1, np.nan, 4])
    board = leaderboard(test_set)
    assert board.cells["errors"]["alpha"].estimate.score == 1.5
    assert board.ranked("errors") == ["alpha", "beta", "gamma"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda found: save_combination(found, "BLEU", ["chrf", "ter"]), "already a metric"),
        (lambda found: save_combination(found, "mix", ["chrf"]), "two or more"),
        (lambda found: save_combination(found, "mix", ["chrf", "mix"]), "no metric called"),
        (lambda found: save_combination(found, "=1+1", ["chrf", "ter"]), "letters, digits"),
        (lambda found: save_scores(found, "bleu", {"alpha": [1, 2, 3]}), "already a metric"),
        (lambda found: save_scores(found, "x", {"alpha": [1, 2, 3], "delta": [1, 2, 3]}), "no system called"),
        (lambda found: save_scores(found, "x", {"alpha": [1, 2]}), "all 3 segments"),
        (lambda found: save_scores(found, "x", {"alpha": [None] * 3}), "no scores"),
        (lambda found: delete_metric(found, "bleu"), "neither"),
    ],
)
def test_bad_input_changes_nothing(test_set, call, message):
    version = scores_version(test_set)
    with pytest.raises(InputError, match=message):
        call(test_set)
    assert scores_version(test_set) == version


def test_a_part_is_deleted_only_after_its_combination(test_set):
    version = scores_version(test_set)
    save_scores(test_set, "comet", {"alpha": [1, 2, 3]})
    save_combination(test_set, "mix", ["comet", "bleu"])
    with pytest.raises(InputError, match="part of mix"):
        delete_metric(test_set, "comet")
    delete_metric(test_set, "mix")
    delete_metric(test_set, "comet")
    assert scores_version(test_set) == version
