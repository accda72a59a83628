import random
from collections import Counter

import pytest
from django.template.loader import render_to_string
from django.test import Client

from assessments.campaigns import evaluators, plans
from assessments.models import Campaign, Item, Standing
from assessments.protocols.pairwise import adaptive
from tests.factories import make_test_set

pytestmark = pytest.mark.django_db


def start(qualities, size=400, people=2, texts=None, **options):
    """Each translation states its quality, which is how a simulated evaluator judges it."""
    texts = texts or {name: [f"{q} {name} {n}" for n in range(size)] for name, q in qualities.items()}
    test_set = make_test_set(systems=texts)
    campaign = Campaign.objects.create(
        name="race", test_set=test_set, seed=1, **{"adaptive": True, **options}
    )
    plans.widen(campaign, test_set.systems.filter(name__in=qualities), None)
    evaluators.add(campaign, people)
    return campaign


def judge(campaign, most=10_000, people=None, noise=1.0):
    """The evaluators take turns until nobody has a pair. Returns how many verdicts they gave."""
    rng = random.Random(0)
    clients = [
        Client(headers={"Authorization": f"Bearer {p.token}"}) for p in people or campaign.evaluators.all()
    ]
    given = idle = 0
    while given < most and idle < len(clients):
        clients.append(client := clients.pop(0))
        pairs = client.get("/api/v1/judging/").json()["pairs"]
        idle = 0 if pairs else idle + 1
        for pair in pairs:
            gap = float(pair["left"].split()[0]) - float(pair["right"].split()[0]) + rng.gauss(0, noise)
            choice = "left" if gap > 0.2 else "right" if gap < -0.2 else "tied"
            given += (
                client.put(
                    f"/api/v1/judging/{pair['id']}/", {"choice": choice}, "application/json"
                ).status_code
                == 200
            )
    campaign.refresh_from_db()
    return given


def sweep():
    Standing.objects.update(due="2000-01-01T00:00Z")
    adaptive.recount_standings()


def test_an_adaptive_campaign_stops_by_itself_on_the_best_system():
    campaign = start({"a": 0, "b": 1.5, "c": 0.5, "d": -1}, auto_stop=True)
    given = judge(campaign)
    outlook = adaptive.outlook(campaign)
    assert campaign.state == "closed"
    assert (outlook.leader, outlook.settled, outlook.judgments_needed) == ("b", True, 0)
    assert given < 400
    assert (
        campaign.judgments.exclude(item__system1__name="b").exclude(item__system2__name="b").count()
        < given / 4
    )
    assert "<strong>b</strong> is best" in render_to_string("adaptive/outlook.html", {"outlook": outlook})


def test_a_lead_who_reopens_a_settled_campaign_is_not_overruled():
    campaign = start({"a": 0, "b": 9}, auto_stop=True)
    judge(campaign)
    plans.set_state(campaign, "open")
    assert judge(campaign, most=40) >= 40
    sweep()
    assert Campaign.objects.get().state == "open"


def test_half_judged_items_do_not_stop_a_campaign():
    campaign = start({"a": 0, "b": 9}, auto_stop=True)
    given = judge(campaign, most=40, people=campaign.evaluators.all()[:1])
    outlook = adaptive.outlook(campaign)
    assert (campaign.state, outlook.settled, outlook.judgments_needed) == ("open", False, given)


def test_a_small_sample_is_used_up_with_exact_overlap_and_no_item_twice():
    campaign = start({"a": 0, "b": 0, "c": 0}, size=7, people=3)
    assert judge(campaign) == campaign.planned == 3 * 7 * 2
    assert set(Counter(campaign.judgments.values_list("item", flat=True)).values()) == {2}
    assert not adaptive.outlook(campaign).sample_suffices


def test_segments_are_drawn_at_random_from_the_sample():
    test_set = make_test_set(size=300, systems=["a", "b"])
    campaign = Campaign.objects.create(name="race", test_set=test_set, adaptive=True, seed=1)
    plans.widen(campaign, test_set.systems, 100)
    for _ in range(3):
        adaptive.extend(campaign)
    drawn = set(campaign.items.values_list("segment", flat=True))
    assert len(drawn) == 30
    assert drawn < set(campaign.sample())
    assert drawn != set(campaign.sample()[:30])


def test_identical_translations_are_counted_but_never_leave_an_evaluator_idle():
    same = [f"0 same {n}" for n in range(500)]
    campaign = start({"a": 0, "b": 0}, texts={"a": [*same, "0 a"], "b": [*same, "1 b"]})
    assert judge(campaign) == 2
    assert Item.objects.filter(identical=True, seats=0).count() == 500


def test_a_system_added_midway_can_win():
    texts = {name: [f"{q} {name} {n}" for n in range(400)] for name, q in {"a": 0, "b": 3, "late": 9}.items()}
    campaign = start({"a": 0, "b": 3}, texts=texts)
    judge(campaign, most=80)
    assert adaptive.outlook(campaign).settled
    plans.widen(campaign, campaign.test_set.systems, None)
    assert not adaptive.outlook(campaign).settled
    judge(campaign, most=160)
    assert (adaptive.outlook(campaign).leader, adaptive.outlook(campaign).settled) == ("late", True)


def test_the_sweep_closes_a_uniform_campaign_once_it_is_settled():
    campaign = start({"a": 0, "b": 9}, adaptive=False, auto_stop=True)
    judge(campaign, most=10)
    sweep()
    assert Campaign.objects.get().state == "open"
    judge(campaign, most=40)
    sweep()
    assert Campaign.objects.get().state == "closed"


def test_people_who_were_left_out_do_not_count():
    campaign = start({"a": 0, "b": 9}, people=1, overlap=1)
    judge(campaign, most=30)
    assert adaptive.outlook(campaign).settled
    evaluators.set_left_out(campaign.evaluators.get(), True)
    assert adaptive.outlook(campaign).leader is None


def test_a_large_campaign_is_counted_by_the_sweep_and_not_by_requests(monkeypatch):
    monkeypatch.setattr(adaptive, "COUNT_ON_DEMAND", 2)
    campaign = start({"a": 0, "b": 9}, auto_stop=True)
    judge(campaign, most=80)
    assert (campaign.state, adaptive.outlook(campaign).settled) == ("open", False)
    sweep()
    assert (Campaign.objects.get().state, adaptive.outlook(campaign).settled) == ("closed", True)


def test_a_plain_campaign_has_no_outlook():
    assert adaptive.outlook(start({"a": 0, "b": 1}, size=3, adaptive=False)) is None
