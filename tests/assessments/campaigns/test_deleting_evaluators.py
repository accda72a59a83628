import pytest
from django.core.management import call_command

from assessments.errors import InputError
from evalsite.api.models import Token
from tests.assessments.judging.people import judgments_per_item, people_of, start_campaign
from tests.factories import make_test_set

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["page", "API", "command"])
def delete(request, lead, lead_client):
    """Tries to delete an evaluator, and returns what the lead is told."""

    def by_page(evaluator):
        return lead_client.post(f"/evaluators/{evaluator.pk}/delete/", follow=True).text

    def by_api(evaluator):
        bearer = {"Authorization": f"Bearer {Token(user=lead).issue()}"}
        return lead_client.delete(f"/api/v1/evaluators/{evaluator.pk}/", headers=bearer).text

    def by_command(evaluator):
        try:
            return call_command("delete_evaluator", "study", evaluator.name)
        except InputError as error:
            return str(error)

    return {"page": by_page, "API": by_api, "command": by_command}[request.param]


def test_only_someone_without_judgments_is_deleted_and_their_pairs_return(delete, lead):
    campaign = start_campaign(make_test_set(size=2, owner=lead), lead, evaluators="4", overlap=2)
    first, second, *idle = people_of(campaign)
    for person in idle:
        for pair in person.pairs():
            person.put(pair, skip="Broken")
    assert campaign.items.filter(seats=0).exists()  # Withdrawn, since both skipped it.
    for person in idle:
        delete(person.evaluator)
        assert person.get().status_code == 401

    first.judge(limit=1)
    assert "has judgments" in delete(first.evaluator)
    assert list(campaign.evaluators.order_by("pk")) == [first.evaluator, second.evaluator]
    first.judge()
    second.judge()
    assert judgments_per_item(campaign) == {2}
