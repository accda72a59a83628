"""Campaigns, what they ask and whom they ask."""

import re
import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q, Sum
from django.urls import reverse
from django.utils import timezone

from .texts import OWNER_AND_NAME, Line, TestSet, Translation

PROTOCOLS = {"pairwise": "Pairwise", "da": "DA", "esa": "ESA", "mqm": "MQM"}
MOST_SIDE_BY_SIDE = 5
ERASED_NAME, NUMBERED_NAME = "Anonymous", "Evaluator"
# Someone unseen for this long has left, and what they hold returns to the pool.
AWAY_AFTER = timedelta(minutes=20)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def is_anonymous(name: str) -> bool:
    return bool(re.fullmatch(rf"{ERASED_NAME} \d+", name))


def is_numbered(name: str) -> bool:
    return bool(re.fullmatch(rf"{NUMBERED_NAME} \d+", name))


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class UndeletedManager(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        return super().get_queryset().filter(deleted=False)


class Campaign(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Sampling(models.TextChoices):
        SEGMENTS = "segments", "Single segments"
        DOCUMENTS = "documents", "Whole documents"
        DOMAINS = "domains", "Evenly over domains"

    class Prompt(models.TextChoices):
        SOURCE = "source", "The source only"
        BOTH = "both", "The source and the reference"
        REFERENCE = "reference", "The reference only (for monolingual evaluators)"

    class Dealing(models.TextChoices):
        """How far its open seats are dealt into shares."""

        DUE = "due"
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        OFF = "off"  # Its items or its people are not known yet.

    HAS_SHARES = (Dealing.RUNNING, Dealing.DONE)

    name = models.CharField(max_length=200)
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="campaigns")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    state = models.CharField(max_length=6, choices=State, default=State.OPEN)
    simulated = models.BooleanField(default=False, help_text="Its judgments are not all by people.")
    created = models.DateTimeField(default=timezone.now)

    # What is judged.
    protocol = models.CharField(max_length=20, choices=PROTOCOLS, default="pairwise")
    systems = models.ManyToManyField(Translation, related_name="+")
    imported_systems = models.ManyToManyField(
        Translation, related_name="+", help_text="In the results, though evaluators are not asked about them."
    )
    baseline = models.ForeignKey(Translation, models.CASCADE, null=True, blank=True, related_name="+")
    sampling = models.CharField(max_length=9, choices=Sampling, default=Sampling.SEGMENTS)
    seed = models.PositiveIntegerField(default=new_seed, validators=[MaxValueValidator(2**31 - 1)])
    overlap = models.PositiveSmallIntegerField(
        default=2, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    show_identical = models.BooleanField(default=False)
    adaptive = models.BooleanField(default=False)
    auto_stop = models.BooleanField(default=False)
    reuses = models.ManyToManyField("self", symmetrical=False, blank=True, related_name="+")
    earlier_sample = models.BooleanField(default=False, help_text="It was created to reuse others.")

    # For ratings.
    side_by_side = models.PositiveSmallIntegerField(
        default=2, validators=[MinValueValidator(1), MaxValueValidator(MOST_SIDE_BY_SIDE)]
    )
    categories = models.JSONField(default=list, blank=True, help_text="Of errors. Empty for MQM's own.")
    weights = models.JSONField(default=dict, blank=True, help_text="Of errors, where they are not MQM's.")

    # What evaluators see.
    instructions = models.TextField(blank=True, max_length=20_000)
    language = models.CharField(max_length=8, blank=True, choices=settings.LANGUAGES)
    prompt = models.CharField(max_length=9, choices=Prompt, default=Prompt.SOURCE)
    show_context = models.BooleanField(default=False)
    reasons = models.JSONField(default=list, blank=True)

    # Quality control, as percentages of the pairs that an evaluator sees.
    check_rate = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(25)])
    repeat_rate = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(25)])
    quota = models.PositiveIntegerField(null=True, blank=True, validators=[MaxValueValidator(1_000_000)])

    # The open link for a crowd.
    open_token = models.CharField(max_length=32, null=True, unique=True)  # noqa: DJ001
    max_participants = models.PositiveIntegerField(default=0, validators=[MaxValueValidator(10_000)])
    completion_code = models.CharField(max_length=100, blank=True)
    completion_url = models.URLField(max_length=500, blank=True)

    planned = models.PositiveIntegerField(default=0, help_text="The sum of its items' seats.")
    surplus = models.PositiveIntegerField(
        default=0, help_text="Counted judgments that fill no seat. 0 for a campaign without a sample."
    )
    reused = models.PositiveIntegerField(default=0, help_text="Counted judgments from earlier campaigns.")
    dealing = models.CharField(max_length=7, choices=Dealing, default=Dealing.DUE)
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises whenever its report may change.")
    deleted = models.BooleanField(default=False, help_text="Hidden, while its rows are purged.")

    objects: ClassVar[UndeletedManager] = UndeletedManager()
    including_deleted: ClassVar[models.Manager["Campaign"]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(*OWNER_AND_NAME, name="campaign_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def is_sequential(self) -> bool:
        """Whether earlier verdicts decide what is asked next, or when asking ends."""
        return self.adaptive or self.auto_stop

    @property
    def real_percent(self) -> int:
        """Of the pairs that an evaluator sees, those that are no check or repeat."""
        return 100 - self.check_rate - self.repeat_rate

    def free_places(self) -> int:
        """How many more people the open link admits."""
        if not self.open_token:
            return 0
        joined = self.evaluators.exclude(participant="").filter(left_out=False).count()
        return max(self.max_participants - joined, 0)

    def sample(self) -> list[int]:
        """The numbers of the sampled segments, in the order drawn. Empty for an imported campaign."""
        return Sample.objects.filter(campaign=self.pk).values_list("segments", flat=True).first() or []

    def compared_systems(self) -> models.QuerySet[Translation]:
        """Every system in the results."""
        planned, imported = self.systems.values("pk"), self.imported_systems.values("pk")
        return Translation.objects.filter(Q(pk__in=planned) | Q(pk__in=imported)).order_by("pk")

    def shown_references(self) -> models.QuerySet[Translation]:
        """Those that may stand above its pairs. One that competes never does, which would give it away."""
        references = self.test_set.references
        return references.exclude(pk__in=self.systems.values("pk")) if self.pk else references

    def reference_lines(self) -> models.QuerySet[Line]:
        """Those of `shown_references` that have something to show."""
        return Line.objects.filter(translation__in=self.shown_references()).exclude(text="")

    def admit(self, system_ids: Iterable[int]) -> None:
        """Let the systems of imported judgments into the results. A plan stays as its lead chose it."""
        outsiders = set(system_ids) - set(self.systems.values_list("pk", flat=True))
        (self.imported_systems if self.sample() else self.systems).add(*outsiders)

    def touch(self) -> None:
        """Raise the revision. In a transaction, this also queues all who write to the campaign."""
        Campaign.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


def with_progress(campaigns: models.QuerySet[Campaign]) -> models.QuerySet[Campaign]:
    """Adds `judged`, from running totals: the counted judgments, less those beyond a campaign's plan."""
    counted = Sum("evaluators__judged", filter=Q(evaluators__left_out=False), default=0)
    return campaigns.annotate(judged=counted - F("surplus"))


class Sample(models.Model):
    """Apart from the campaign, so that reading one does not parse 100,000 numbers."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    segments = models.JSONField()


class Item(models.Model):
    """What one judgment is about.

    A pair has a segment and two systems. A task of ratings has its first segment, a `part` and a `layout`.
    An imported rating has a segment and `system1`.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    segment = models.PositiveIntegerField(help_text="The segment's number.")
    system1 = models.ForeignKey(Translation, models.CASCADE, null=True, related_name="+", db_index=False)
    system2 = models.ForeignKey(Translation, models.CASCADE, null=True, related_name="+", db_index=False)
    part = models.PositiveSmallIntegerField(
        null=True, help_text="Numbers the items of a segment that should go to the same evaluators."
    )
    layout = models.JSONField(null=True)
    identical = models.BooleanField(default=False)
    position = models.BigIntegerField(default=0, help_text="Lower ones are handed out first.")
    seats = models.PositiveSmallIntegerField(
        default=0, help_text="Judgments wanted: the overlap, or 0 if it is hidden or was only imported."
    )
    vacancies = models.PositiveSmallIntegerField(default=0, help_text="Seats neither judged nor held.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "system1", "system2", "segment"], name="item_once"),
            models.UniqueConstraint(
                fields=["campaign", "segment", "part"], condition=Q(part__isnull=False), name="item_part"
            ),
            models.UniqueConstraint(
                fields=["campaign", "system1", "segment"],
                condition=Q(system1__isnull=False, system2__isnull=True),
                name="item_single",
            ),
            models.CheckConstraint(condition=Q(system1__lt=F("system2")), name="item_pair_order"),
            # With the field's own check against negatives, this is what holds the overlap.
            models.CheckConstraint(condition=Q(vacancies__lte=F("seats")), name="item_vacancies"),
        ]
        indexes = [
            models.Index(
                fields=["campaign", "vacancies", "position"], condition=Q(vacancies__gt=0), name="item_pool"
            ),
            models.Index(fields=["campaign", "seats"], condition=Q(identical=True), name="item_identical"),
        ]


class Evaluator(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="evaluators", db_index=False)
    name = models.CharField(max_length=200)
    imported = models.BooleanField(default=False, help_text="A file of judgments brought them.")
    renamed = models.BooleanField(default=False, help_text="Older files may have them under another name.")
    token = models.CharField(  # noqa: DJ001
        max_length=32, null=True, unique=True, default=new_token, help_text="None when there is no link."
    )
    participant = models.CharField(
        max_length=64, default="", help_text="A digest of the id with which they joined by the open link."
    )
    quota = models.PositiveIntegerField(null=True, blank=True, help_text="Replaces the campaign's.")
    left_out = models.BooleanField(default=False)
    home = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        related_name="waiting",
        help_text="Whose reused judgments these are, while they are left out where they were given.",
    )
    last_seen = models.DateTimeField(null=True)
    finished = models.BooleanField(default=False, help_text="They were told that their work is done.")

    # Running totals, so that no page has to count a million rows.
    judged = models.PositiveIntegerField(default=0, help_text="First judgments that are not spare.")
    reused = models.PositiveIntegerField(default=0, help_text="Those of them from earlier campaigns.")
    assigned = models.IntegerField(default=0, help_text="The seats of their share that are still open.")
    answered = models.PositiveIntegerField(default=0, help_text="Pairs answered or skipped, after practice.")
    lefts = models.PositiveIntegerField(default=0)
    rights = models.PositiveIntegerField(default=0)
    rated = models.PositiveIntegerField(default=0, help_text="Translations that they rated on the page.")
    score_sum = models.FloatField(default=0)
    score_squares = models.FloatField(default=0)
    hasty = models.PositiveIntegerField(default=0, help_text="Answers given too fast to have read the task.")
    active_seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="evaluator_name"),
            models.UniqueConstraint(
                fields=["campaign", "participant"], condition=~Q(participant=""), name="evaluator_participant"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        if self.pk and Evaluator.objects.filter(pk=self.pk).exclude(name=self.name).update(renamed=True):
            self.renamed = True
        super().save(*args, **options)

    @property
    def had_another_name(self) -> bool:
        """A name that version 0.1.0 erased has no other mark than its replacement."""
        return self.renamed or is_anonymous(self.name)

    @property
    def is_stand_in(self) -> bool:
        """Whether they are here only by their reused judgments, so that the person can still be invited."""
        return bool(self.reused) and not (self.token or self.last_seen or self.left_out)


class Assignment(models.Model):
    """An open seat in someone's share."""

    evaluator = models.ForeignKey(Evaluator, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+", db_index=False)
    # The item's order in the pool, though here a held seat is still vacant.
    vacancies = models.SmallIntegerField()
    position = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "evaluator"], name="assignment_once")]
        indexes = [models.Index(fields=["evaluator", "vacancies", "position"], name="assignment_order")]


class Standing(models.Model):
    """A sequential campaign's last tally, so that no request has to count a large one."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="standing")
    revision = models.PositiveBigIntegerField(help_text="The campaign's, when it was counted.")
    counts = models.JSONField(help_text="Rows of system1, system2, net verdict, judgments lacking, items.")
    due = models.DateTimeField(default=timezone.now, help_text="It is not counted again before this.")
    stopped = models.BooleanField(default=False, help_text="This result has closed the campaign once.")
