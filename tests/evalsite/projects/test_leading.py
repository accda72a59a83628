import csv
import io

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from assessments import access
from assessments.campaigns import configuring
from assessments.errors import InputError
from assessments.models import Campaign, Evaluator, TestSet
from assessments.texts.deletion import delete_campaign, delete_test_set
from evalsite.api.models import Token
from evalsite.projects import members
from evalsite.projects.models import Project
from tests.factories import make_test_set

JSON = "application/json"


@pytest.fixture
def project(lead):
    german = make_test_set("german", size=4, systems=["alpha", "beta", "gamma"], owner=lead)
    czech = make_test_set("czech", size=3, systems=["Alpha.en-cs", "b2"], target_language="cs", owner=lead)
    return members.create_project("paper", [german, czech], lead)


@pytest.fixture
def colleague(django_user_model, project):
    project.shared_with.add(user := django_user_model.objects.create_user("colleague"))
    return user


def api_of(user):
    return Client(headers={"Authorization": f"Bearer {Token(user=user, name='test').issue()}"})


def seen_by(user, project):
    """Test sets and campaigns by name, which the project's page, its links and the API must agree on."""
    names = {str(one) for rows in (access.visible_test_sets, access.visible_campaigns) for one in rows(user)}
    (client := Client()).force_login(user)
    page, links = (client.get(f"/projects/{project.pk}/{end}").text for end in ("", "links.csv"))
    described = api_of(user).get(f"/api/v1/projects/{project.pk}/").text
    for campaign in Campaign.objects.exclude(name__in=names):
        secrets = [campaign.name, *campaign.evaluators.values_list("token", flat=True)]
        assert not any(secret in page + links + described for secret in secrets)
    assert not any(one.name in page + links + described for one in TestSet.objects.exclude(name__in=names))
    return names


def test_sharing_gives_only_what_the_owner_owns_and_only_while_it_is_in_the_project(
    project, lead, colleague, django_user_model
):
    third, german = django_user_model.objects.create_user("third"), TestSet.objects.get(name="german")
    lent, unowned = make_test_set("lent-set", owner=third), make_test_set("unowned-set")
    theirs = configuring.create(german, third, name="their-study")
    for given in (lent, unowned, theirs):
        given.shared_with.add(lead)
    members.add_test_sets(project, [lent, unowned])
    configuring.create(german, lead, name="own-study")
    members.choose_campaign(members.members_of(project)[0], theirs)
    assert seen_by(colleague, project) == {"german", "czech", "own-study"}
    assert members.members_of(project, colleague)[0].people is None

    for given in (lent, theirs):
        given.shared_with.clear()
    assert seen_by(lead, project) == {"german", "czech", "unowned-set", "own-study"}
    assert members.members_of(project)[0].people.name == "own-study"
    with pytest.raises(InputError, match="not shared with lead"):
        members.add_test_sets(project, [lent])

    project.members.filter(test_set=german).delete()
    assert seen_by(colleague, project) == {"czech"}
    project.shared_with.clear()
    assert seen_by(colleague, project) == set()


def test_a_project_outlives_its_members_and_they_outlive_it(project, lead, lead_client):
    german, czech = members.members_of(project)
    campaign = configuring.create(german.test_set, lead, name="study")
    project.members.filter(pk=german.pk).update(campaign=campaign)
    delete_campaign(campaign)
    delete_test_set(czech.test_set)
    assert [(one.test_set.name, one.people) for one in members.members_of(project)] == [("german", None)]
    for end in ("", "systems/", "settings/", "campaigns/new/"):
        assert lead_client.get(f"/projects/{project.pk}/{end}").status_code == 200
    lead_client.post(f"/projects/{project.pk}/delete/")
    assert (Project.objects.count(), TestSet.objects.count()) == (0, 1)


def test_a_match_is_corrected_by_page_command_and_api_and_never_merges_two_systems(
    project, lead, lead_client
):
    _, czech = members.members_of(project)
    address = f"projects/{project.pk}/test-sets/{czech.test_set_id}/"
    field = f"name_{czech.test_set.translation_named('b2').pk}"
    assert "cannot both be" in lead_client.post(f"/{address}names/", {field: "ALPHA"}, follow=True).text
    lead_client.post(f"/{address}names/", {field: "beta"})
    assert members.names(czech) == {"ref": "ref", "Alpha.en-cs": "alpha", "b2": "beta"}
    call_command("project", "paper", "--match", "czech", "b2", "alpha", "--match", "en-cs", "Alpha.en-cs", "")
    assert members.names(czech) == {"ref": "ref", "b2": "alpha"}
    answer = api_of(lead).patch(f"/api/v1/{address}", {"names": {"Alpha.en-cs": None}}, JSON).json()
    assert answer["test_sets"][1]["names"] == {"ref": "ref", "Alpha.en-cs": "Alpha.en-cs", "b2": "alpha"}


@pytest.mark.parametrize("protocol", ["pairwise", "esa"])
def test_one_form_starts_a_campaign_on_each_test_set_or_on_none(protocol, project, lead, lead_client):
    german, czech = members.members_of(project)
    address = f"/projects/{project.pk}/campaigns/new/"
    sent = {
        **{"name": "round", "protocol": protocol, "systems": ["alpha", "beta", "b2"], "sample_size": 4},
        **{"sampling": "segments", "seed": 1, "overlap": 1, "prompt": "source"},
        **{"check_rate": 0, "repeat_rate": 0, "max_participants": 0, "side_by_side": 2},
        **{f"on_{german.pk}": "on", f"evaluators_{german.pk}": "Ana\n=Ben", f"on_{czech.pk}": "on"},
    }
    refused = lead_client.post(address, sent | {f"evaluators_{czech.pk}": "Eva\nEva"})
    assert "czech: The same name stands twice." in refused.text
    assert not Campaign.objects.exists()
    sent[f"evaluators_{czech.pk}"] = "1"
    estimate = lead_client.post(f"{address}?estimate", sent).text
    lead_client.post(address, sent)
    assert [
        len(one.sample()) for one in Campaign.objects.filter(owner=lead, protocol=protocol).order_by("pk")
    ] == [4, 3]
    assert estimate.startswith(f"At most {sum(one.planned for one in Campaign.objects.all())} ")
    rows = list(csv.DictReader(io.StringIO(lead_client.get(f"/projects/{project.pk}/links.csv").text)))
    assert [(row["campaign"], row["evaluator"]) for row in rows] == [
        ("round en-de", "Ana"),
        ("round en-de", "'=Ben"),
        ("round en-cs", "Evaluator 1"),
    ]
    page = lead_client.get(project.get_absolute_url()).text
    assert all(row["url"] in page for row in rows)
    del sent[f"on_{czech.pk}"]  # Its own system stays ticked.
    lead_client.post(address, sent | {"name": "again"})
    assert [one.name for one in Campaign.objects.filter(name__startswith="again")] == ["again en-de"]


def test_the_command_and_the_api_start_them_too(project, lead):
    call_command("create_campaign", "a", "--project", "paper", "--evaluators", "1", "en-cs=Eva,Jan")
    call_command("links", "--project", "paper", stdout=(links := io.StringIO()))
    assert [row.split(",")[3] for row in links.getvalue().splitlines()[1:]] == ["Evaluator 1", "Eva", "Jan"]
    api, address = api_of(lead), f"/api/v1/projects/{project.pk}/campaigns/"
    assert api.post(address, {"name": "b", "baseline": "gamma"}, JSON).status_code == 400
    staff = [{"test_set": one.test_set_id, "evaluators": ["Li"]} for one in project.members.all()]
    answer = api.post(address, {"name": "b", "baseline": "alpha", "test_sets": staff}, JSON)
    assert [one["name"] for one in answer.json()["results"]] == ["b en-de", "b en-cs"]
    assert Campaign.objects.get(name="b en-cs").baseline.name == "Alpha.en-cs"
    assert Evaluator.objects.filter(name="Li").count() == 2


def test_the_page_takes_as_many_queries_for_more_test_sets(project, lead, colleague, client):
    client.force_login(colleague)
    counts = []
    for name in "ab":
        members.add_test_sets(project, [make_test_set(name, size=2, owner=lead)])
        call_command("create_campaign", name, "--project", "paper")
        with CaptureQueriesContext(connection) as queries:
            assert f"{name} en-cs" in client.get(project.get_absolute_url()).text
        counts.append(len(queries))
    assert counts[0] == counts[1]
