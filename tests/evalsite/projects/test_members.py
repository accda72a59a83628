import pytest
from django.core.management import call_command

from assessments.formats.languages import Languages
from evalsite.projects import members
from evalsite.projects.matching import without_languages
from tests.assessments.protocols.rating.raters import counted, raters_of, start_rating
from tests.factories import make_rated_campaign, make_test_set

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "name",
    [
        "GPT-4.en-zh",
        "GPT-4_enzh",
        "en-zh.GPT-4",
        "GPT-4.zh",
        "GPT-4 (Chinese)",
        "GPT-4 (en-zh)",
        "GPT-4.en-zh_CN",
        "GPT-4-EN2ZH",
    ],
)
def test_a_name_loses_its_test_sets_languages(name):
    assert without_languages(name, Languages("en", "zh")) == "GPT-4"
    assert without_languages(name, Languages("en", "de")) == name


def test_systems_match_across_test_sets_and_never_within_one():
    german = make_test_set("de", systems=["GPT-4.en-de", "base", "base.en-de", "big_v2"])
    czech = make_test_set("cs", systems=["gpt-4.en-cs", "Base", "Big-v2"], target_language="cs")
    first, second = members.create_project("paper", [german, czech]).members.all()
    assert list(members.names(first).values()) == ["ref", "GPT-4", "base", "base.en-de", "big_v2"]
    assert list(members.names(second).values()) == ["ref", "GPT-4", "base", "big_v2"]


def test_the_people_are_the_campaign_with_most_judgments_whenever_it_came():
    test_set = make_test_set()
    call_command("create_project", "paper", "--test-sets", "news")
    project = members.project_named("paper")
    assert members.members_of(project)[0].people is None
    large = make_rated_campaign(test_set, [(1, "alpha", "ana", 50), (2, "alpha", "ana", 60)], "large")
    small = make_rated_campaign(test_set, [(1, "alpha", "ana", 50)], "small")
    assert members.members_of(project)[0].people == large
    project.members.update(campaign=small)
    assert members.members_of(project)[0].people == small


def test_a_task_weighs_as_much_as_its_ratings():
    on_the_page = start_rating()
    rater = raters_of(on_the_page)[0]
    rater.rate(rater.tasks()[0])
    assert counted(on_the_page).count() > 2
    make_rated_campaign(on_the_page.test_set, [(1, "alpha", "ana", 50), (2, "alpha", "ana", 60)], "imported")
    project = members.create_project("paper", [on_the_page.test_set])
    assert members.members_of(project)[0].people == on_the_page
