"""Test sets and their texts."""

from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from assessments.errors import InputError

if TYPE_CHECKING:
    from assessments.formats.languages import Languages

Row = TypeVar("Row", bound=models.Model)
# Names are unique for each owner, so a taken one reveals nobody else's work. Having no owner counts as one.
OWNER_AND_NAME = (Coalesce("owner", 0, output_field=models.BigIntegerField()), "name")


class ReadyManager(models.Manager[Row]):
    """Hides what is still being written, so that an import of many transactions shows whole or not at all."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(ready=True)


class TestSet(models.Model):
    __test__ = False  # Not a pytest class, despite the name.

    name = models.CharField(max_length=200)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    segment_count = models.PositiveIntegerField(default=0)
    has_texts = models.BooleanField(default=True, help_text="False when only judgments were imported.")
    edition = models.PositiveIntegerField(
        default=0, help_text="Rises with each correction after which no earlier report may be shown."
    )
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    ready = models.BooleanField(default=False)

    objects: ClassVar[ReadyManager[Self]] = ReadyManager()
    including_unready: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(*OWNER_AND_NAME, condition=Q(ready=True), name="test_set_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("test_set", args=[self.pk])

    @property
    def languages(self) -> "Languages":
        from assessments.formats.languages import Languages  # Its library is slow to load.

        return Languages(self.source_language, self.target_language)

    @property
    def systems(self) -> models.QuerySet["Translation"]:
        return self.translations.filter(is_reference=False).order_by("pk")

    @property
    def references(self) -> models.QuerySet["Translation"]:
        return self.translations.filter(is_reference=True).order_by("pk")

    def translation_named(self, name: str) -> "Translation":
        named = {text.name: text for text in self.translations.all()}
        if name not in named:
            raise InputError(f"'{self}' has no system or reference '{name}'. It has: {', '.join(named)}.")
        return named[name]

    def outdate_reports(self) -> None:
        TestSet.objects.filter(pk=self.pk).update(edition=F("edition") + 1)
        self.refresh_from_db(fields=["edition"])

    @property
    def contenders(self) -> models.QuerySet["Translation"]:
        """What people can be asked to compare: the systems, and then the references."""
        return self.translations.order_by("is_reference", "pk")

    def documents(self) -> list[str]:
        """Each segment's, or "" for one that has none."""
        named = dict(self.segments.exclude(document="").values_list("number", "document"))
        return [named.get(number, "") for number in range(1, self.segment_count + 1)]


class Segment(models.Model):
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="segments", db_index=False)
    number = models.PositiveIntegerField(help_text="Counts from 1.")
    source = models.TextField()
    document = models.TextField(default="")
    domain = models.TextField(default="")
    label = models.TextField(
        default="", help_text="The segment's id in its file, which aligns later systems."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test_set", "number"], name="segment_number")]


class Translation(models.Model):
    """A system or a reference: one translation of every segment of a test set."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="translations")
    name = models.CharField(max_length=200)
    former_names = models.JSONField(default=list, help_text="By which older files may still call it.")
    is_reference = models.BooleanField(default=False)
    has_tags = models.BooleanField(default=False, help_text="Whether PoS tags were uploaded with it.")
    tagged_by = models.CharField(
        max_length=220, default="", help_text="The tagger that made them, if they came in a study archive."
    )
    series = models.CharField(max_length=200, default="", help_text="Shared by the versions of one system.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises when its texts or tags are replaced.")
    created = models.DateTimeField(default=timezone.now)
    ready = models.BooleanField(default=False)

    objects: ClassVar[ReadyManager[Self]] = ReadyManager()
    including_unready: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["test_set", "name"], condition=Q(ready=True), name="translation_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def read_lines(self) -> list[str]:
        return list(self.lines.order_by("number").values_list("text", flat=True))


class Line(models.Model):
    """One segment in one translation. Every segment has its line, even an empty one."""

    translation = models.ForeignKey(Translation, models.CASCADE, related_name="lines", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField()
    tags = models.TextField(default="", help_text="Uploaded PoS tags, separated by spaces.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["translation", "number"], name="line_number")]
