"""Campaigns made as a lead makes them, and simulated evaluators who use the judging API."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from assessments.campaigns import configuring, evaluators, seats
from tests.factories import make_test_set


def start_campaign(test_set=None, owner=None, **values):
    test_set = test_set or make_test_set()
    shorthands = {
        "systems": lambda ids: test_set.translations.filter(pk__in=ids),
        "baseline": lambda pk: pk and test_set.translations.get(pk=pk),
        "evaluators": lambda people: evaluators.parse(people) if isinstance(people, str) else people,
        "reasons": lambda reasons: reasons.splitlines() if isinstance(reasons, str) else reasons,
    }
    values |= {name: read(values[name]) for name, read in shorthands.items() if name in values}
    return configuring.create(test_set, owner, **{"name": "study", "seed": 1, **values})


def people_of(campaign):
    return [Person(evaluator) for evaluator in campaign.evaluators.order_by("pk")]


def knock(campaign, participant_id, browser=None):
    """Press Start on the open link's page."""
    return (browser or Client()).post(f"/join/{campaign.open_token}/", {"participant": participant_id})


def join(campaign, participant_id):
    assert knock(campaign, participant_id).status_code == 302
    return Person(campaign.evaluators.get(name=participant_id))


def prefer_alpha(pair):
    """The factory's systems write "Fassung 0", "Fassung 1" and so on; the lower number wins."""
    return "left" if pair["left"] < pair["right"] else "right"


def judgments_per_item(campaign):
    return {item.judgments.counted().count() for item in campaign.items.all()}


class Person:
    def __init__(self, evaluator):
        self.evaluator = evaluator
        self.client = Client(headers={"Authorization": f"Bearer {evaluator.token}"})

    def get(self, path=""):
        return self.client.get(f"/api/v1/judging/{path}")

    def pairs(self):
        return self.get().json()["pairs"]

    def put(self, pair, choice=None, **answer):
        answer = {"choice": choice, **answer}
        return self.client.put(f"/api/v1/judging/{pair['id']}/", answer, content_type="application/json")

    def judge(self, choose=prefer_alpha, limit=10_000, **answer):
        """Answer pairs until none is left, and return them."""
        seen, pairs = [], self.pairs()
        while pairs and len(seen) < limit:
            seen.append(pairs[0])
            pairs = self.put(pairs[0], choose(pairs[0]), **answer).json()["pairs"]
        return seen

    def do_share(self, limit=10_000):
        """Answer pairs until the page would say "You have done your share", and return them."""
        seen, reply = [], self.get().json()
        while reply["pairs"] and reply["done"] < reply["share"] and len(seen) < limit:
            seen.append(reply["pairs"][0])
            reply = self.put(seen[-1], prefer_alpha(seen[-1])).json()
        return seen

    def walk_away(self):
        row = self.evaluator.campaign.evaluators.filter(pk=self.evaluator.pk)
        row.update(last_seen=timezone.now() - timedelta(hours=9))
        seats.release_abandoned()
