"""The open link, and the completion code."""

import pytest
from django.test import Client

from assessments.campaigns import evaluators, plans
from tests.factories import make_test_set

from .people import join, knock, start_campaign

pytestmark = pytest.mark.django_db


def test_a_link_scanner_takes_nobodys_place():
    campaign, mine = start_campaign(evaluators="0", max_participants=1), Client()
    address = f"/join/{campaign.open_token}/?PROLIFIC_PID=5f3a9c"
    assert Client().head(address).status_code == 200
    assert 'value="5f3a9c"' in Client().get(address).text
    assert not campaign.evaluators.exists()
    joined = knock(campaign, "5f3a9c", mine)
    assert mine.get(address).url == joined.url == f"/judge/{campaign.evaluators.get().token}/"


def test_only_the_browser_that_joined_can_return_to_an_id():
    campaign, mine = start_campaign(max_participants=2), Client()
    first = knock(campaign, "5f3a9c", mine)
    assert knock(campaign, "5F3A9C", mine).url == first.url
    for guess in ("5f3a9c", "Evaluator 1"):
        assert "already in use" in knock(campaign, guess).text
    assert knock(campaign, "second", mine).url != first.url
    assert "is full" in knock(campaign, "third").text
    assert campaign.evaluators.count() == 4


def test_names_in_any_script_are_taken_and_placeholders_are_not():
    campaign = start_campaign(evaluators="0", max_participants=9)
    for name in ("राहुल शर्मा", "José O’Neil", "Smith, John", "محمد\u200cرضا"):
        assert join(campaign, name).pairs()
    for text in ("{{%PROLIFIC_PID%}}", "${workerId}", "...", "a\0", "x" * 101):
        assert "not a valid id" in knock(campaign, text).text
    assert campaign.evaluators.count() == 4


def test_nobody_is_let_in_when_no_work_is_left():
    campaign = start_campaign(make_test_set(size=1), evaluators="0", max_participants=5, overlap=1)
    worker = join(campaign, "first")
    assert "is full" in knock(campaign, "second").text
    worker.walk_away()
    assert len(join(campaign, "second").judge()) == 3


def test_a_worker_whose_pairs_went_to_others_still_gets_the_code():
    campaign = start_campaign(make_test_set(size=1), max_participants=5, overlap=1, completion_code="C0DE")
    slow = join(campaign, "slow")
    slow.walk_away()
    join(campaign, "quick").judge()
    assert slow.get().json()["completion"]["code"] == "C0DE"


def test_the_code_is_kept_through_a_pause_and_denied_to_someone_left_out():
    campaign = start_campaign(max_participants=5, overlap=1, completion_url="https://example.org/done")
    halfway, cheat, worker = (join(campaign, name) for name in ("halfway", "cheat", "worker"))
    halfway.judge(limit=1)
    cheat.judge(limit=3)
    worker.judge()
    evaluators.set_left_out(cheat.evaluator, True)
    assert worker.pairs() == []
    for state in ("open", "paused"):
        plans.set_state(campaign, state)
        assert ["completion" in one.get().json() for one in (halfway, cheat, worker)] == [False, False, True]


def test_the_lead_is_told_when_dropouts_fill_the_crowds_places(admin_client):
    campaign = start_campaign(evaluators="0", max_participants=1, overlap=1)
    assert "cannot finish" not in admin_client.get(campaign.get_absolute_url()).text
    dropout = join(campaign, "dropout")
    dropout.judge(limit=1)
    assert "cannot finish" not in admin_client.get(campaign.get_absolute_url()).text
    dropout.walk_away()
    assert "places for the crowd" in admin_client.get(campaign.get_absolute_url()).text
    dropout.get()
    assert "cannot finish" not in admin_client.get(campaign.get_absolute_url()).text
