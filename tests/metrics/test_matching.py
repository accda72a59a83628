"""Outside scores against a stored test set, by command."""

import json

import pytest
from django.core.management import call_command

from assessments.errors import InputError
from assessments.models import TestSet
from metrics.runs.scores import load_scores

pytestmark = pytest.mark.django_db


@pytest.fixture
def imported(tmp_path):
    def run(name, *lines):
        (tmp_path / name).write_text("\n".join(lines))
        call_command("import_scores", "mine", tmp_path / name, test_set="news")
        scores = load_scores(TestSet.objects.get())
        return scores.segments("a", "mine").tolist(), scores.metrics["mine"].higher_is_better

    (tmp_path / "set.csv").write_text("id,source,ref,a\n2,Day.,Tag.,Der Tag.\n1,Night.,Nacht.,Die Nacht.\n")
    call_command("import_test_set", "news", tmp_path / "set.csv", languages="en-de")
    return run


def test_scores_follow_the_test_set_s_ids(imported):
    assert imported("m.csv", "system,id,score", "a,1,10", "a,2,20") == ([20, 10], True)


def test_metricx_needs_no_name_and_no_direction(imported):
    rows = [{"hypothesis": "Die Nacht.", "prediction": 4}, {"hypothesis": "Der Tag.", "prediction": 0.5}]
    assert imported("out.jsonl", *map(json.dumps, rows)) == ([0.5, 4], False)


def test_scores_of_other_translations_store_nothing(imported):
    with pytest.raises(InputError, match="other texts"):
        imported("a.jsonl", json.dumps({"hypothesis": "Ein Tag.", "prediction": 4}))
    assert not TestSet.objects.get().custom_metrics.exists()
