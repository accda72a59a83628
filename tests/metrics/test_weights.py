import io
import json
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.models import Campaign
from evalsite.archive.exporting import export_study
from evalsite.archive.importing import import_study
from metrics.models import CustomMetric
from metrics.results.leaderboard import leaderboard
from metrics.runs.custom import save_combination, save_scores
from metrics.runs.scores import current_plan, finish_scoring, load_scores
from tests.factories import make_judged_campaign, make_test_set

pytestmark = pytest.mark.django_db


@pytest.fixture
def test_set(lead):
    found = make_test_set(size=3, owner=lead)
    save_scores(found, "comet", {"beta": [0.8, 0.7, 0.9]})
    finish_scoring(found)
    return found


def test_weights_apply_to_each_part_on_its_own_scale(test_set):
    call_command("add_combination", "mix", "comet:250", "ter:-1e-1", "chrf", test_set="news")
    scores = load_scores(test_set)
    for read in (scores.corpus, scores.segments):
        comet, ter, chrf, mix = (read("beta", key) for key in ("comet", "ter", "chrf", "mix"))
        assert mix == pytest.approx((250 * comet - 0.1 * (100 - ter) + chrf) / 251.1)
    assert leaderboard(test_set).cells["mix"]["beta"].estimate.score == scores.corpus("beta", "mix")
    assert scores.metrics["mix"].signature.startswith(
        "weighted_mean(250 * comet, -0.1 * (100 - ter), 1 * chrf) ["
    )
    assert leaderboard(test_set).metrics["mix"].decimals == 4


@pytest.mark.parametrize("weights", [[], [0.3] * 3, [1e308] * 3])
def test_equal_weights_give_exactly_the_plain_mean(test_set, weights):
    save_combination(test_set, "mix", ["chrf", "ter", "bleu"], weights=weights)
    scores = load_scores(test_set)
    chrf, ter, bleu, mix = (scores.corpus("beta", key) for key in ("chrf", "ter", "bleu", "mix"))
    assert mix == (chrf + (100 - ter) + bleu) / 3
    assert scores.metrics["mix"].signature.startswith("mean(chrf, 100 - ter, bleu) [chrf: nrefs")


def test_a_name_is_saved_again_only_with_the_same_weights(test_set):
    save_combination(test_set, "mix", ["chrf", "ter"], weights=[1, 3])
    assert save_combination(test_set, "mix", ["ter", "chrf"], weights=[0.3, 0.1]) == "mix"
    for others in ([], [3, 1]):
        with pytest.raises(InputError, match="already a metric"):
            save_combination(test_set, "mix", ["chrf", "ter"], weights=others)


def test_the_form_takes_the_weights_of_the_ticked_metrics(test_set, lead_client):
    fields = {"name": "mix", "parts": ["chrf++", "ter", "comet"], "weight-comet": "1e2", "weight-ter": "0"}
    form = {f"combination-{name}": value for name, value in (fields | {"weight-bleu": "7"}).items()}
    lead_client.post(reverse("test_set_metrics", args=[test_set.pk]), {"form": "combination", **form})
    assert current_plan(test_set).metrics["mix"].weights == (1, 0, 100)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (["2", "-3e-05"], "Saved as mix"),
        (["1"], "one weight for each of the 2"),
        (["0", "-0"], "differ from 0"),
        (["1", "nan"], "ter must be a finite number"),
        (["1e999", "1"], "chrf must be a finite number"),
        (["1", "0,5"], "A weight is a number"),
    ],
)
def test_the_report_saves_only_good_weights(test_set, lead, lead_client, weights, message):
    address = reverse("report_save_metric", args=[make_judged_campaign(test_set, [], owner=lead).pk])
    response = lead_client.post(address, {"name": "mix", "parts": ["chrf", "ter"], "weights": weights})
    assert message in str(*response.wsgi_request._messages)
    saved = [metric.weights for metric in CustomMetric.objects.filter(key="mix")]
    assert saved == [[2, -3e-5]] * message.startswith("Saved")


@pytest.mark.parametrize(("weights", "version"), [([1, 1], 1), ([100, -1 / 3], 2)])
def test_an_archive_carries_weights_in_a_version_that_older_sites_refuse(test_set, lead, weights, version):
    save_combination(test_set, "mix", ["comet", "chrf"], weights=weights)
    data = b"".join(export_study(test_set, Campaign.objects.all()))
    assert json.loads(zipfile.ZipFile(io.BytesIO(data)).read("study.json"))["version"] == version
    copy = import_study(File("study.zip", data), "copy", lead)
    assert current_plan(copy).metrics["mix"].weights == tuple(weights)
