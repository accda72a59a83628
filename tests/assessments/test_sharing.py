import pytest
from django.urls import reverse
from lxml import html

from tests.evalsite.api.conftest import Caller
from tests.factories import make_judged_campaign, make_test_set

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("for_now", [{"is_active": False}, {"is_staff": True}])
@pytest.mark.parametrize(("view", "path"), [("share_test_set", "test-sets"), ("share_campaign", "campaigns")])
def test_saving_keeps_whoever_is_no_lead_for_now(lead, lead_client, django_user_model, for_now, view, path):
    test_set = make_test_set(size=1, owner=lead)
    shared = test_set if path == "test-sets" else make_judged_campaign(test_set, [], owner=lead)
    away, _ = (django_user_model.objects.create_user(name, **for_now) for name in ("away", "never"))
    shared.shared_with.add(away)

    url = reverse(view, args=[shared.pk])
    form = html.fromstring(lead_client.get(url).text).xpath("//main//form")[0]
    assert "never" not in form.text_content()
    lead_client.post(url, dict(form.form_values()))
    assert shared.shared_with.get() == away

    api, url = Caller(lead), f"{path}/{shared.pk}/sharing/"
    assert api("PUT", url, api("GET", url)) == {"shared_with": ["away"]}
    api.refused(400, "PUT", url, {"shared_with": ["never"]})
    assert api("PUT", url, {"shared_with": []}) == {"shared_with": []}
