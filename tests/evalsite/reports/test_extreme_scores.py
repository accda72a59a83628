import re
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.urls import reverse

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.models import Campaign
from evalsite.archive.exporting import export_study
from evalsite.archive.importing import import_study
from metrics.models import CustomMetric, Summary
from metrics.runs.custom import restore_scores, save_combination, save_scores
from metrics.runs.scores import finish_scoring
from metrics.scoring.base import ImportedMetric
from tests.evalsite.api.conftest import Caller

from .studies import report_of

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("error::RuntimeWarning")]


@pytest.mark.parametrize(
    ("usual", "odd"), [(0.5, 1e308), (0.5, -1e16), (0.5, np.inf), (0, 5e-324), (1e-14, -1e-12)]
)
def test_what_no_metric_gives_is_refused_by_system_and_segment(study, usual, odd):
    scores = {"alpha": [usual] * 40, "beta": [None, usual, odd, *[usual] * 37]}
    with pytest.raises(InputError, match="beta, segment 3: "):
        save_scores(study.test_set, "odd", scores)
    assert not CustomMetric.objects.exists()


def check_pages(campaign, lead, client):
    test_set, report = campaign.test_set, reverse("report", args=[campaign.pk])
    finish_scoring(test_set)
    tabs = [reverse(tab, args=[test_set.pk]) for tab in ("test_set", "test_set_segments", "versions_chart")]
    paths = ("", "metrics/", "search/", "headroom/", "sentences/", "charts/scatter-odd/")
    for url in (*tabs, *(report + path for path in paths)):
        response = client.get(f"{url}?metric=odd")
        assert response.status_code == 200, url
        assert not re.search(r"\b(nan|inf)\b", response.text), url
    return Caller(lead)("GET", f"test-sets/{test_set.pk}/scores/?metric=odd")["systems"]


def test_the_largest_and_smallest_that_are_accepted_show_everywhere(study, lead, lead_client):
    largest = ImportedMetric.LARGEST
    scores = {"alpha": [largest] * 40, "beta": [-largest, 5e-324] * 20, "gamma": [5e-324] * 40}
    save_scores(study.test_set, "odd", scores)
    assert check_pages(study, lead, lead_client)["beta"]["odd"]["score"] == -largest / 2


def test_a_stored_huge_score_counts_as_none(study, lead, lead_client):
    scores = {"alpha": [1e308, *[2] * 39], "beta": [1] * 40, "gamma": [-1e308] * 40}
    restore_scores(study.test_set, "odd", scores, True)
    save_combination(study.test_set, "mix", ["odd", "bleu"])
    finish_scoring(study.test_set)
    Summary.objects.filter(score__metric="odd").update(samples=np.full(1001, np.inf).tobytes())
    import_module("metrics.migrations.0003_summarise_outside_scores_again").forget_summaries(apps, None)
    alpha = check_pages(study, lead, lead_client)["alpha"]["odd"]
    assert (alpha["score"], alpha["segments"]) == (2, 39)
    archive = File("study.zip", b"".join(export_study(study.test_set, Campaign.objects.all())))
    copy = import_study(archive, "copy", lead)
    finish_scoring(copy)
    assert report_of(Campaign.objects.get(test_set=copy))["scores"] == report_of(study)["scores"]
