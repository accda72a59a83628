"""Stored statistics, the metrics that leads add, and taggers."""

from typing import TYPE_CHECKING, ClassVar, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from assessments.models import Campaign, Job, TestSet, Translation
from assessments.models.texts import ReadyManager
from metrics.tagging import tagger_signature

if TYPE_CHECKING:
    from metrics.learned.engines.base import Engine


class Score(models.Model):
    """One system under one metric. Rows are replaced, never changed, so their ids date them."""

    system = models.ForeignKey(Translation, models.CASCADE, related_name="scores", db_index=False)
    metric = models.CharField(max_length=100)
    basis = models.CharField(max_length=64, help_text="Stands for the references and tags it came from.")
    signature = models.TextField(default="")
    error = models.TextField(default="", help_text="Why there are no statistics.")
    gaps = models.TextField(default="", help_text="Why some segments have none.")
    statistics = models.BinaryField(default=b"", help_text="A NumPy array with a row for each segment.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "metric"], name="score_metric")]


class Summary(models.Model):
    """A corpus score with its resamples, from which the leaderboard tests against any baseline."""

    score = models.ForeignKey(Score, models.CASCADE, related_name="summaries")
    domain = models.TextField(default="", help_text="Empty for the whole test set.")
    coverage = models.JSONField(default=dict, help_text="Which segments have a score, and their unit.")
    samples = models.BinaryField(help_text="Little-endian doubles: the score, then its resamples.")
    details = models.JSONField(default=dict)


class CustomMetric(models.Model):
    """A combination, which has parts, or segment scores that were imported or that a learned metric gave."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="custom_metrics", db_index=False)
    key = models.CharField(max_length=100)
    higher_is_better = models.BooleanField(default=True)
    parts = models.JSONField(default=list)
    weights = models.JSONField(default=list, help_text="One for each part, or none for the plain mean.")
    # A learned metric's scores outlive it and its settings, so they keep what it was.
    signature = models.TextField(default="", help_text="Empty for imported scores.")
    engine = models.CharField(max_length=32, default="", help_text="Its identity, unless from an archive.")
    description = models.TextField(default="")
    uses_references = models.BooleanField(default=False, help_text="The scores then go when those change.")
    # Without one, it belongs to whoever manages the test set.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test_set", "key"], name="custom_metric_key")]


class MarkedLine(models.Model):
    """The errors that a model saw in one line of a system."""

    metric = models.ForeignKey(CustomMetric, models.CASCADE, related_name="marked_lines")
    translation = models.ForeignKey(Translation, models.CASCADE, related_name="marked_lines", db_index=False)
    number = models.PositiveIntegerField()
    spans = models.JSONField(help_text="As in a rating.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["translation", "metric", "number"], name="marked_line_number")
        ]


class LearnedMetric(models.Model):
    """A model, a command or an LLM judge that leads can run on their test sets."""

    key = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=20, help_text="A key of metrics.learned.engines.KINDS.")
    settings = models.JSONField(help_text="The fields of its engine. Never a secret.")
    ready = models.BooleanField(default=False, help_text="Whether it has been installed and tried.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key

    @property
    def engine(self) -> "Engine":
        from metrics.learned.engines import engine_of  # Late, since it loads NumPy.

        return engine_of(self.kind, self.settings)


class Run(models.Model):
    """A learned metric on some segments of some systems, as a lead asked for it."""

    metric = models.ForeignKey(LearnedMetric, models.CASCADE, related_name="runs")
    engine = models.CharField(max_length=32, help_text="The identity that the lead agreed to.")
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="runs")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="runs")
    systems = models.JSONField(help_text="Their ids.")
    segments = models.JSONField(null=True, help_text="Their numbers, or none for all.")
    cap = models.PositiveBigIntegerField(null=True, help_text="The most calls that it may make.")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    cancelled = models.BooleanField(default=False)
    planned = models.PositiveIntegerField(help_text="The distinct inputs that had no answer at its start.")
    calls = models.PositiveIntegerField(default=0)
    scored = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    problem = models.TextField(default="", help_text="Why the latest of those failed.")
    created = models.DateTimeField(default=timezone.now)

    @property
    def is_pending(self) -> bool:
        return bool(self.job and self.job.is_pending)

    @property
    def has_rest(self) -> bool:
        """Whether it has ended and left something for another run."""
        return not self.is_pending and (self.state != "done" or self.failed > 0)

    @property
    def state(self) -> str:
        """waiting, running or cancelling; then failed, cancelled, capped or done."""
        if self.job and self.job.is_pending:
            return "cancelling" if self.cancelled else self.job.state
        if self.cancelled:
            return "cancelled"
        if self.job and self.job.state == Job.State.FAILED:
            return "failed"
        if self.planned <= self.scored + self.failed:
            return "done"
        return "capped" if self.cap is not None and self.calls >= self.cap else "cancelled"


class StoredAnswer(models.Model):
    """What an engine said of an input, so that nothing is paid for twice. It holds no text."""

    engine = models.CharField(max_length=32, help_text="The engine's identity.")
    input = models.CharField(max_length=32, help_text="A digest.")
    score = models.FloatField(null=True, help_text="None if it failed, and is to be asked after the others.")
    spans = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engine", "input"], name="stored_answer_input")]


class Tagger(models.Model):
    """A PoS tagging model. The newest one for a language is the one in use."""

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=[("spacy", "spaCy"), ("udpipe", "UDPipe")])
    language = models.CharField(max_length=35)
    licence = models.CharField(max_length=200, default="")
    size = models.PositiveBigIntegerField(help_text="In bytes.")
    digest = models.CharField(max_length=64, help_text="SHA-256 of its file.")
    created = models.DateTimeField(default=timezone.now)
    ready = models.BooleanField(default=False)

    objects: ClassVar[ReadyManager[Self]] = ReadyManager()
    including_unready: ClassVar[models.Manager["Tagger"]] = models.Manager()

    @property
    def signature(self) -> str:
        return tagger_signature(self.name, self.digest)


class TaggerPart(models.Model):
    """A piece of a tagger's file. Workers share no disk, so the database brings it to them."""

    tagger = models.ForeignKey(Tagger, models.CASCADE, related_name="parts")
    data = models.BinaryField()


class TaggedLine(models.Model):
    """The tags that a tagger gave to one line of a translation."""

    tagger = models.ForeignKey(Tagger, models.CASCADE, related_name="lines")
    translation = models.ForeignKey(Translation, models.CASCADE, related_name="tagged_lines", db_index=False)
    number = models.PositiveIntegerField()
    tags = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["translation", "tagger", "number"], name="tagged_line_number")
        ]
