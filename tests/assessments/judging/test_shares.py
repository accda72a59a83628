"""If everyone does their share the campaign is complete, and otherwise the lead is told."""

import random
from collections import Counter
from itertools import combinations

import pytest
from django.urls import reverse

from assessments import jobs
from assessments.analysis.dealing import Dealer, Hand
from assessments.campaigns import configuring, evaluators, plans, shares
from assessments.campaigns.staffing import Staffing, staffing
from assessments.errors import InvalidFields
from assessments.models import Assignment, Campaign, Judgment
from tests.factories import make_test_set

from .people import Person, join, judgments_per_item, people_of, start_campaign

pytestmark = pytest.mark.django_db
CANNOT_FINISH = "cannot finish this campaign"


def staffing_of(campaign):
    return staffing(Campaign.objects.get(pk=campaign.pk))


def couples(campaign):
    teams = [sorted(item.judgments.values_list("evaluator", flat=True)) for item in campaign.items.all()]
    return Counter(couple for team in teams for couple in combinations(team, 2))


@pytest.mark.parametrize(("people", "overlap"), [(3, 2), (6, 2), (10, 2), (7, 3), (50, 2)])
@pytest.mark.parametrize("spare_room", [0, 1000])
def test_loads_are_level_and_couples_meet_evenly(people, overlap, spare_room):
    items = people * (people - 1) * 5
    share = items * overlap // people
    dealer = Dealer([Hand(n, 0, share + spare_room) for n in range(people)], items * overlap, overlap)
    teams = [sorted(dealer.deal(overlap, [], [])) for _ in range(items)]
    assert set(Counter(person for team in teams for person in set(team)).values()) == {share}
    met = Counter(couple for team in teams for couple in combinations(team, 2))
    assert max(met.values()) - min(met[couple] for couple in combinations(range(people), 2)) <= 3


@pytest.mark.parametrize("options", [{}, {"quota": 20}, {"check_rate": 10, "repeat_rate": 10}])
def test_three_people_who_do_their_shares_in_turn_complete_it(options):
    campaign = start_campaign(evaluators="3", **options)
    for person in people_of(campaign):
        person.do_share()
    assert judgments_per_item(campaign) == {2}
    assert list(couples(campaign).values()) == [10, 10, 10]


def test_a_large_campaign_is_dealt_in_the_background_while_people_judge(monkeypatch):
    monkeypatch.setattr(shares, "SEATS_AT_ONCE", 10)
    campaign = start_campaign(evaluators="3")
    first, *others = people_of(campaign)
    first.judge(limit=4)
    assert (first.get().json()["share"], staffing_of(campaign)) == (None, Staffing())
    jobs.run_pending()
    assert [len(person.do_share()) for person in (first, *others)] == [16, 20, 20]
    assert judgments_per_item(campaign) == {2}


def test_the_lead_is_told_of_a_failed_dealing_and_can_try_again(admin_client, monkeypatch):
    monkeypatch.setattr(shares, "SEATS_AT_ONCE", 10)
    campaign = start_campaign(evaluators="3")
    address = campaign.get_absolute_url()
    assert "failed" not in admin_client.get(address).text
    with monkeypatch.context() as broken:
        broken.setattr(Dealer, "deal", lambda *_: 1 / 0)
        jobs.run_pending()
    assert "Dealing the shares failed: ZeroDivisionError" in admin_client.get(address).text
    admin_client.post(reverse("campaign_act", args=[campaign.pk]), {"action": "retry"})
    jobs.run_pending()
    assert "failed" not in admin_client.get(address).text
    assert [person.get().json()["share"] for person in people_of(campaign)] == [20, 20, 20]


def test_pairs_that_a_helper_left_on_screen_return_to_their_owner():
    campaign = start_campaign(evaluators="2", overlap=1)
    helper, owner = people_of(campaign)
    helper.do_share()
    helper.judge(limit=2)
    assert (len(helper.pairs()), len(owner.do_share())) == (5, 13)
    assert judgments_per_item(campaign) == {1}


def test_a_dropouts_share_goes_to_those_still_at_work_and_then_to_those_asked_back(admin_client):
    campaign = start_campaign(evaluators="3")
    early, gone, late = people_of(campaign)
    early.do_share()
    early.walk_away()
    assert "waiting for 2 evaluators" in admin_client.get(campaign.get_absolute_url()).text
    evaluators.revoke(gone.evaluator)
    assert "10 judgments are in nobody" in admin_client.get(campaign.get_absolute_url()).text
    assert len(late.do_share()) == 30
    page = admin_client.post(f"{campaign.get_absolute_url()}act/", {"action": "recall"}, follow=True).text
    assert (CANNOT_FINISH in page, len(early.do_share())) == (False, 10)
    assert "All the planned" in admin_client.get(campaign.get_absolute_url()).text


def test_the_lead_is_offered_no_remedy_that_cannot_work():
    campaign = start_campaign()
    people_of(campaign)[0].judge()
    assert staffing_of(campaign) == Staffing(awaited=1)  # Whoever has judged every item can take no more.
    plans.set_state(campaign, "paused")
    assert staffing_of(campaign) == Staffing()


def test_the_counter_promises_no_early_end_on_the_way_to_a_completion_code():
    person = people_of(start_campaign(evaluators="3", completion_code="C0DE"))[0]
    assert {person.put(person.pairs()[0], "tied").json()["share"] for _ in range(30)} == {30}


def test_a_crowd_with_just_enough_places_completes_it_one_after_another():
    campaign = start_campaign(max_participants=3, quota=20, completion_code="C0DE")
    for name in "abc":
        assert staffing_of(campaign).unclaimed == 0
        assert len(join(campaign, name).judge()) == 20
    assert judgments_per_item(campaign) == {2}


def test_unused_links_beside_a_full_crowd_finish_nothing(admin_client):
    campaign = start_campaign(max_participants=2, quota=10)
    assert staffing_of(campaign).unclaimed == 40
    for name in "ab":
        join(campaign, name).judge()
    assert "40 judgments are in nobody" in admin_client.get(campaign.get_absolute_url()).text
    people_of(campaign)[0].get()
    assert staffing_of(campaign).unclaimed == 30


def test_an_adaptive_campaign_says_that_it_has_too_few_people(admin_client):
    campaign = start_campaign(make_test_set(size=2), adaptive=True, evaluators="1")
    assert "it is 1 short" in admin_client.get(campaign.get_absolute_url()).text
    [second] = evaluators.add(campaign, 1)
    assert CANNOT_FINISH not in admin_client.get(campaign.get_absolute_url()).text
    first = people_of(campaign)[0]
    first.put(first.pairs()[0], skip="Not my field")
    for person in (first, Person(second)):
        person.judge()
    assert staffing_of(campaign).unclaimed == 1


def test_a_lowered_quota_takes_held_pairs_back_and_none_is_zero():
    campaign = start_campaign()
    person, _ = people_of(campaign)
    person.judge(limit=2)
    configuring.change(campaign, quota=3)
    assert len(person.judge()) == 1
    with pytest.raises(InvalidFields, match=r"^quota: .*at least 1"):
        configuring.change(campaign, quota=0)


def test_pausing_does_not_reopen_a_closed_campaign(admin_client):
    campaign = start_campaign()
    plans.set_state(campaign, "closed")
    page = admin_client.post(f"{campaign.get_absolute_url()}act/", {"action": "paused"}, follow=True).text
    assert ("nothing to pause" in page, Campaign.objects.get().state) == (True, "closed")


@pytest.mark.parametrize("seed", range(20))
def test_in_any_order_it_ends_complete_or_with_a_true_notice(seed):
    chance = random.Random(seed)
    overlap, mishaps = chance.randint(1, 3), chance.choice([0, 0.1])
    options = {"evaluators": str(overlap + chance.randint(0, 3)), "check_rate": chance.choice([0, 0, 20])}
    quota = chance.choice([None, None, 9]) if mishaps else None
    campaign = start_campaign(make_test_set(size=4), overlap=overlap, quota=quota, **options)
    working, dropouts = people_of(campaign), []
    while working:
        person, luck = chance.choice(working), chance.random()
        if luck < 0.05 and campaign.evaluators.count() < 8:
            working += map(Person, evaluators.add(campaign, 1))
        elif luck < 0.05 + mishaps:
            working.remove(person)
            dropouts.append(person)
        elif luck < 0.05 + 2 * mishaps and (pairs := person.pairs()):
            person.put(pairs[0], skip="Cut off")
        elif luck > 0.9:
            person.walk_away()
        elif not person.do_share(limit=chance.choice([1, 3, 100])):
            working.remove(person)
            if not person.get().json()["done"]:  # They found nothing to do, and may be given some later.
                dropouts.append(person)
        owned = Counter(Assignment.objects.values_list("evaluator", flat=True))
        assert Counter(dict(campaign.evaluators.values_list("pk", "assigned"))) == owned

    for person in people_of(campaign):
        person.walk_away()
    notice = staffing_of(campaign)
    lacking = sum(item.seats - item.judgments.counted().count() for item in campaign.items.all())
    assert all(item.judgments.counted().count() <= overlap for item in campaign.items.all())
    assert lacking == 0 or mishaps
    assert bool(notice.unclaimed or notice.awaited) == (lacking > 0)
    # It is true: the people whom it awaits bring exactly what it does not call unclaimed.
    if not options["check_rate"]:
        before = Judgment.objects.counted().count()
        awaited = [one for one in people_of(campaign) if one.evaluator.assigned]
        assert {one.evaluator for one in awaited} <= {one.evaluator for one in dropouts}
        for person in awaited:
            person.do_share()
        assert Judgment.objects.counted().count() - before == lacking - notice.unclaimed
