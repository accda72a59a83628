"""Giving a test set a glossary, and taking it away."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePosixPath

from django.db import transaction
from django.utils import timezone

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.glossaries.reading import read_glossary
from assessments.formats.glossaries.sides import SAMPLED_LINES, Texts
from assessments.formats.glossaries.terms import Glossary
from assessments.models import Line, StoredGlossary, TestSet
from assessments.signals import translations_added
from assessments.words import count

from .deletion import TEST_SET_DELETED


def glossary_of(test_set: TestSet, with_terms: bool = False) -> StoredGlossary | None:
    rows = StoredGlossary.objects.filter(test_set=test_set)
    if stored := (rows if with_terms else rows.defer("terms")).first():
        stored.test_set = test_set
    return stored


def required_glossary(test_set: TestSet, with_terms: bool = False) -> StoredGlossary:
    if stored := glossary_of(test_set, with_terms):
        return stored
    raise InputError(f"'{test_set}' has no glossary.")


def set_glossary(test_set: TestSet, file: File) -> Glossary:
    """In the place of any that it has. The checks then run again."""
    if not test_set.has_texts:
        raise InputError(f"'{test_set}' has no texts to check.")
    segments = test_set.segments.filter(number__lte=SAMPLED_LINES).order_by("number")
    lines = Line.objects.filter(translation__in=test_set.translations.all()[:3], number__lte=SAMPLED_LINES)
    texts = Texts(segments.values_list("source", flat=True), lines.values_list("text", flat=True))
    glossary = read_glossary(file, test_set.languages, texts)
    with _changing(test_set):
        store_glossary(test_set, glossary)
    return glossary


def remove_glossary(test_set: TestSet) -> None:
    with _changing(test_set):
        required_glossary(test_set).delete()


def store_glossary(test_set: TestSet, glossary: Glossary, created: datetime | None = None) -> None:
    StoredGlossary.objects.filter(test_set=test_set).delete()
    StoredGlossary.objects.create(
        test_set=test_set,
        file_name=PurePosixPath(glossary.file_name).name[: limits.NAME_CHARACTERS],
        source_language=glossary.languages.source,
        target_language=glossary.languages.target,
        size=len(glossary.terms),
        digest=glossary.digest,
        terms=glossary.terms,
        created=created or timezone.now(),
    )


@contextmanager
def _changing(test_set: TestSet) -> Iterator[None]:
    with transaction.atomic():
        if not list(TestSet.objects.select_for_update(no_key=True).filter(pk=test_set.pk)):
            raise InputError(TEST_SET_DELETED)
        yield
        test_set.outdate_reports()
        translations_added.send(TestSet, test_set=test_set)


def announcement(glossary: Glossary) -> str:
    first = glossary.terms[0]
    example = f", such as {first.source} → {first.allowed[0]}" if first.allowed else ""
    return f"The glossary has {count(len(glossary.terms), 'term')}{example}."
