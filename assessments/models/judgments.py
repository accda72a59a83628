"""What evaluators were shown and what they said."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from assessments.analysis.counting import COUNTED

from .campaigns import Campaign, Evaluator, Item
from .texts import Translation

# Spelt once, since SQLite uses a partial index only for the very same condition.
HAS_NOTES = ~Q(comment="") | ~Q(reasons=[])
HAS_NOTES_OR_SKIP = HAS_NOTES | Q(state="skipped")


class Verdict(models.IntegerChoices):
    """Signed, so that swapping the pair negates the verdict."""

    SYSTEM1 = 1, "system1"
    TIED = 0, "tied"
    SYSTEM2 = -1, "system2"


class Reused(models.IntegerChoices):
    NO = 0, "no"
    YES = 1, "yes"
    AGAIN = 2, "again"  # It already counts for another item with the same texts.


CHOICES = {"left": 1, "tied": 0, "right": -1}


def verdict_of(choice: str, swapped: bool) -> int:
    return -CHOICES[choice] if swapped else CHOICES[choice]


class Import(models.Model):
    """A file that added judgments to a campaign, on record so that it can be undone."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    file_name = models.CharField(max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    added = models.PositiveIntegerField(help_text="How many judgments it added.")
    simulated = models.BooleanField(default=False, help_text="It is why the campaign counts as simulated.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file_name


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def counted(self) -> "JudgmentQuerySet":
        return self.filter(**COUNTED)


class Judgment(models.Model):
    """A verdict on a real item, or its `ratings`. Answers to practice and checks never get here."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="judgments")
    item = models.ForeignKey(Item, models.CASCADE, related_name="judgments", db_index=False)
    evaluator = models.ForeignKey(Evaluator, models.CASCADE, related_name="judgments")
    verdict = models.SmallIntegerField(choices=Verdict, null=True)
    attempt = models.PositiveSmallIntegerField(default=0, help_text="Above 0 for a repeat.")
    spare = models.BooleanField(default=False, help_text="Came late, after its seat went to someone else.")
    swapped = models.BooleanField(null=True, help_text="Whether system2 was on the left; None if unknown.")
    seconds = models.FloatField(null=True)
    comment = models.TextField(default="")
    reasons = models.JSONField(default=list)
    created = models.DateTimeField(default=timezone.now)
    # Without an index or a constraint, which every verdict and every imported row would pay for.
    imported_by = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    reused = models.PositiveSmallIntegerField(choices=Reused, default=0)
    # The judgment as it was given. Its id outlives it, and still tells that two copies are of one.
    origin = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    # The origin's evaluator, whom a copy still follows when the origin has gone with its text.
    giver = models.ForeignKey(
        Evaluator, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "evaluator", "attempt"], name="judgment_once"),
            models.CheckConstraint(condition=Q(verdict__in=[1, 0, -1]), name="judgment_verdict"),
        ]
        indexes = [
            models.Index(fields=["campaign", "item"], condition=Q(spare=True), name="judgment_spare"),
            models.Index(fields=["campaign"], condition=HAS_NOTES, name="judgment_notes"),
            models.Index(fields=["origin"], condition=Q(origin__isnull=False), name="judgment_origin"),
            models.Index(fields=["giver"], condition=Q(giver__isnull=False), name="judgment_giver"),
        ]


class Rating(models.Model):
    """Of one system on one segment. Its judgment says whose it is, and whether it counts."""

    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="ratings", db_index=False)
    segment = models.PositiveIntegerField()
    system = models.ForeignKey(Translation, models.CASCADE, related_name="+", db_index=False)
    score = models.FloatField(help_text="As given, or in MQM the sum of the errors' weights.")
    spans = models.JSONField(default=list)
    copy = models.BooleanField(default=False, help_text="Of the rating of an identical translation.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judgment", "segment", "system"], name="rating_once")]


class Probe(models.Model):
    """A task with a known answer: for practice, or a hidden attention check."""

    class Kind(models.TextChoices):
        PRACTICE = "practice", "Practice"
        CHECK = "check", "Attention check"
        DAMAGED = "damaged", "Automatic check"
        REMOVED = "removed", "Removed"

    BY_LEAD = (Kind.PRACTICE, Kind.CHECK)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="probes", db_index=False)
    kind = models.CharField(max_length=8, choices=Kind)
    segment = models.PositiveIntegerField()
    text1 = models.TextField(blank=True)
    text2 = models.TextField(blank=True)
    expected = models.SmallIntegerField(choices=Verdict, default=Verdict.SYSTEM1)
    details = models.JSONField(
        null=True, blank=True, help_text="For ratings: see protocols/rating/checks.py."
    )
    explanation = models.TextField(blank=True, max_length=2000)

    class Meta:
        indexes = [models.Index(fields=["campaign", "kind"], name="probe_kind")]


class ShowingQuerySet(models.QuerySet["Showing"]):
    def in_campaign(self, campaign: Campaign) -> "ShowingQuerySet":
        return self.filter(evaluator__in=campaign.evaluators.values("pk"))

    def holding_seats(self) -> "ShowingQuerySet":
        return self.filter(state=Showing.State.HELD, item__isnull=False, attempt=0)


class Showing(models.Model):
    """A task handed to an evaluator: an item, a repeat of one, or a probe."""

    class State(models.TextChoices):
        HELD = "held"
        RELEASED = "released"
        ANSWERED = "answered"
        SKIPPED = "skipped"

    evaluator = models.ForeignKey(Evaluator, models.CASCADE, related_name="showings", db_index=False)
    key = models.BigIntegerField(help_text="Random, and the only id that the browser sees.")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="showings", db_index=False)
    attempt = models.PositiveSmallIntegerField(default=0)
    probe = models.ForeignKey(Probe, models.CASCADE, null=True, related_name="showings", db_index=False)
    swapped = models.BooleanField(db_default=False, help_text="Whether the second text is on the left.")
    ordering = models.CharField(
        max_length=5, db_default="", help_text="Of a rating task's columns, as digits."
    )
    state = models.CharField(max_length=8, choices=State, default=State.HELD)
    choice = models.CharField(max_length=5, default="", db_default="")
    given = models.BooleanField(db_default=False, help_text="Its evaluator answered it here, not in a file.")
    skip_reason = models.TextField(default="", db_default="")
    # Of an answer that makes no judgment: a skip, or one to a probe.
    comment = models.TextField(default="", db_default="")
    reasons = models.JSONField(default=list, db_default=[])
    ratings = models.JSONField(null=True)
    failed = models.BooleanField(db_default=False, help_text="The answer to a probe was wrong.")

    objects = ShowingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evaluator", "key"], name="showing_key"),
            models.UniqueConstraint(fields=["item", "evaluator", "attempt"], name="showing_once"),
            models.CheckConstraint(
                condition=Q(item__isnull=True, probe__isnull=False)
                | Q(item__isnull=False, probe__isnull=True),
                name="showing_subject",
            ),
        ]
        indexes = [
            models.Index(fields=["evaluator", "state", "id"], name="showing_state"),
            models.Index(fields=["evaluator"], condition=HAS_NOTES_OR_SKIP, name="showing_notes"),
            models.Index(
                fields=["probe", "evaluator"], condition=Q(probe__isnull=False), name="showing_probe"
            ),
        ]

    @property
    def verdict(self) -> int:
        return verdict_of(self.choice, self.swapped)
