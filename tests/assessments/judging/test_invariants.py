"""The pool under random runs of everything that evaluators and leads can do."""

from collections import Counter

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from assessments.campaigns import evaluators, plans, seats
from assessments.models import Assignment, Campaign, Judgment, Showing
from assessments.models.campaigns import with_progress
from tests.factories import make_test_set

from .people import Person, people_of, start_campaign

SEGMENTS, PEOPLE = 4, 4
someone = st.integers(0, PEOPLE - 1)


class Pool(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.start = transaction.savepoint()
        self.campaign = None

    @initialize(overlap=st.integers(1, 3), check_rate=st.sampled_from([0, 25]))
    def open(self, overlap, check_rate):
        # Each text names its system and segment, so that a verdict can be followed from screen to table.
        texts = {name: [f"{name} {n} in five words" for n in range(1, SEGMENTS + 1)] for name in "abc"}
        test_set = make_test_set(systems=texts)
        two = [system.pk for system in test_set.systems[:2]]
        options = {"overlap": overlap, "check_rate": check_rate, "evaluators": str(PEOPLE)}
        self.campaign = start_campaign(test_set, systems=two, sample_size=2, **options)
        self.real = {text for lines in texts.values() for text in lines}
        self.people = people_of(self.campaign)
        self.screens = {person: [] for person in self.people}
        self.said = {}
        self.counted_again = False

    def send(self, person, pair, choice):
        response = person.put(pair, skip="Broken") if choice == "skip" else person.put(pair, choice)
        assert response.status_code in (200, 409)
        texts = {pair["left"], pair["right"]}
        if response.status_code == 200 and choice != "skip" and texts <= self.real:
            self.said[person.evaluator.pk, frozenset(texts)] = pair.get(choice)

    @rule(who=someone, choices=st.lists(st.sampled_from(["left", "tied", "right", "skip"]), max_size=3))
    def work(self, who, choices):
        person = self.people[who]
        pairs = person.pairs()
        self.screens[person] += [pair for pair in pairs if pair not in self.screens[person]]
        for pair, choice in zip(pairs, choices, strict=False):
            self.send(person, pair, choice)

    @rule(who=someone, back=st.integers(0, 5), choice=st.sampled_from(["left", "tied", "right", "skip"]))
    def answer_late_or_again(self, who, back, choice):
        if seen := self.screens[self.people[who]]:
            self.send(self.people[who], seen[back % len(seen)], choice)

    @rule(who=someone)
    def walk_away(self, who):
        self.people[who].walk_away()

    @rule(who=someone)
    def leave_out_or_count_again(self, who):
        evaluator = self.people[who].evaluator
        self.counted_again |= evaluator.left_out
        evaluators.set_left_out(evaluator, not evaluator.left_out)

    @rule(who=someone, quota=st.none() | st.integers(1, 4))
    def set_quota(self, who, quota):
        evaluators.set_quota(self.people[who].evaluator, quota)

    @rule(state=st.sampled_from(["open", "open", "paused", "closed"]))
    def set_state(self, state):
        if (self.campaign.state, state) != ("closed", "paused"):
            plans.set_state(self.campaign, state)

    @rule(size=st.integers(2, SEGMENTS), add_system=st.booleans())
    def widen(self, size, add_system):
        self.campaign.refresh_from_db()
        plans.widen(self.campaign, self.campaign.test_set.systems if add_system else [], size)

    @invariant()
    def every_verdict_is_stored_once_and_for_the_right_system(self):
        stored = {}
        fields = ["evaluator", "item__segment", "item__system1__name", "item__system2__name", "verdict"]
        rows = Judgment.objects.values_list(*fields)
        for person, segment, *systems, verdict in rows:
            first, second = (f"{name} {segment} in five words" for name in systems)
            stored[person, frozenset([first, second])] = {1: first, 0: None, -1: second}[verdict]
        assert (stored, len(rows)) == (self.said, len(self.said))

    @invariant()
    def seats_and_totals_add_up(self):
        self.campaign.refresh_from_db()
        items = list(self.campaign.items.all())
        taken = Counter(Judgment.objects.counted().values_list("item", flat=True))
        taken.update(Showing.objects.filter(state="held", attempt=0).values_list("item", flat=True))
        for item in items:
            assert item.vacancies == max(item.seats - taken[item.pk], 0)
            assert taken[item.pk] <= item.seats or self.counted_again
        assert self.campaign.planned == sum(item.seats for item in items)
        filled = sum(min(item.seats, item.judgments.counted().count()) for item in items)
        assert with_progress(Campaign.objects.all()).get().judged == filled
        seated = Counter(Judgment.objects.filter(spare=False).values_list("evaluator", flat=True))
        assert Counter(dict(self.campaign.evaluators.values_list("pk", "judged"))) == seated

    @invariant()
    def shares_hold_only_open_seats_that_their_owners_may_take(self):
        owned = Assignment.objects.select_related("item")
        if Campaign.objects.get().dealing == "done":
            for one in owned:
                assert one.vacancies == one.item.seats - one.item.judgments.counted().count()
                assert owned.filter(item=one.item).count() <= one.vacancies
                shown = one.item.showings.filter(evaluator=one.evaluator_id, attempt=0)
                assert not shown.filter(state__in=["answered", "skipped"])
        assigned = Counter(dict(self.campaign.evaluators.values_list("pk", "assigned")))
        assert assigned == Counter(one.evaluator_id for one in owned)

    def can_be_finished(self):
        plans.set_state(self.campaign, "open")
        seats.release(self.campaign, self.campaign.evaluators.all())
        for newcomer in evaluators.add(self.campaign, self.campaign.overlap):
            Person(newcomer).judge()
        for item in self.campaign.items.all():
            skips = item.showings.filter(state="skipped", evaluator__left_out=False).count()
            if skips < max(2, self.campaign.overlap):
                surplus = item.judgments.counted().count() - self.campaign.overlap
                assert surplus == 0 or (surplus > 0 and self.counted_again)

    def teardown(self):
        try:
            if self.campaign:
                self.can_be_finished()
        finally:
            transaction.savepoint_rollback(self.start)


@pytest.mark.django_db
def test_no_verdict_is_lost_and_the_overlap_holds_whatever_happens():
    run_state_machine_as_test(Pool, settings=settings(max_examples=20, stateful_step_count=30))
