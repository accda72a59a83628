"""Importing a study archive: written unseen in short transactions, then shown whole or not at all."""

from collections.abc import Callable
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction

from assessments.bulk import insert_rows
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.glossaries.terms import Glossary, Term
from assessments.formats.languages import Languages
from assessments.formats.names import tidy
from assessments.models import Campaign, Job, Segment, TestSet, Translation, Upload
from assessments.signals import translations_added
from assessments.texts.changes import store_lines
from assessments.texts.deletion import hidden_test_set
from assessments.texts.glossaries import store_glossary
from assessments.texts.naming import free_name, is_taken
from assessments.uploads import processing

from . import layout
from .campaigns import rows_of
from .metrics import store_metrics
from .reading import Archive, opened

LONGEST_SUFFIX = 100


def import_study(
    file: File, name: str = "", owner: Any = None, progress: Callable[[float], None] = lambda share: None
) -> TestSet:
    """`name` renames the test set, and is added to those campaign names that are taken."""
    with opened(file, progress) as archive:
        study = archive.study()
    try:
        title = free_name(TestSet, name or study.test_set.name, owner)
        titles = [_free_title(each, name, owner) for each in _distinct([c.name for c in study.campaigns])]
    except InputError as error:
        raise InputError(f"{error} Give the imported study another name.") from None
    # It keeps today's date while it is hidden, or the sweep would take it for abandoned.
    fields = study.test_set.model_dump(exclude={"name", "created"})
    with hidden_test_set(name=title, owner=owner, **fields) as test_set, opened(file, progress) as archive:
        try:
            systems = _store_texts(archive, study, test_set)
            origins: dict[int, int] = {}
            campaigns = [
                rows_of(described.options.protocol)
                .Import(archive, number, test_set, systems, origins)
                .run(described)
                for number, described in enumerate(study.campaigns, 1)
            ]
            store_metrics(archive, study, test_set)
            if study.glossary:
                _store_glossary(archive, study.glossary, test_set)
        except IntegrityError:
            raise InputError("the same record comes twice, at or before this place.") from None
        archive.member = ""
        _reveal(test_set, study, dict(zip(campaigns, titles, strict=True)))
    return test_set


def import_upload(job: Job | None, upload_id: int, confirmed: bool = True) -> None:
    def progress(share: float) -> None:
        if job:
            job.report(share, "Importing the study")

    def work(upload: Upload) -> None:
        test_set = import_study(processing.stored_files(upload)[0], upload.name, upload.owner, progress)
        message, url = announcement(test_set), test_set.get_absolute_url()
        upload.outcome = {"message": message, "url": url, "test_set": test_set.pk}

    processing.advance(upload_id, work)


def announcement(test_set: TestSet) -> str:
    names = ", ".join(f"'{campaign}'" for campaign in test_set.campaigns.order_by("pk"))
    if not names:
        return f"Imported '{test_set}'."
    return f"Imported '{test_set}' with {names}. Links do not travel: issue new ones to go on judging."


def _distinct(names: list[str]) -> list[str]:
    """Campaigns of several owners may have had one name. They now get one owner, so repeats are numbered."""
    titles: list[str] = []
    taken = set(names)
    for name in names:
        numbered = (title for n in count(2) if (title := _suffixed(name, str(n))) not in taken)
        titles.append(next(numbered) if name in titles else name)
        taken.add(titles[-1])
    return titles


def _suffixed(name: str, words: str) -> str:
    suffix = f" ({words[:LONGEST_SUFFIX]})" if words else ""
    return name[: limits.NAME_CHARACTERS - len(suffix)] + suffix


def _free_title(wanted: str, name: str, owner: Any) -> str:
    for title in (wanted, _suffixed(wanted, tidy(name))):
        if not is_taken(Campaign, title, owner):
            return title
    raise InputError(f"There is already a campaign named '{title}'.")


def _store_texts(archive: Archive, study: layout.Study, test_set: TestSet) -> dict[str, int]:
    """Returns the id of each system and reference."""
    archive.member = layout.MANIFEST
    texts = [
        Translation.objects.create(test_set=test_set, ready=True, **text.model_dump())
        for text in study.translations
    ]
    if test_set.has_texts:
        size = test_set.segment_count
        limits.check(size, limits.SEGMENTS, "the test set", "segments")
        segments = enumerate(archive.records(layout.SEGMENTS, layout.Segment, size), 1)
        insert_rows(
            Segment,
            ["test_set", "number", *layout.Segment.model_fields],
            ((test_set.pk, number, *vars(segment).values()) for number, segment in segments),
        )
        for index, text in enumerate(texts, 1):
            lines = enumerate(archive.records(layout.LINES.format(index), layout.Line, size), 1)
            rows = ((text.pk, number, line.text, line.tags) for number, line in lines)
            store_lines(rows)
    elif archive.has(layout.IDS):
        ids = (
            (test_set.pk, "", *vars(each).values()) for each in archive.records(layout.IDS, layout.SegmentId)
        )
        insert_rows(Segment, ["test_set", "source", *layout.SegmentId.model_fields], ids)
    return {text.name: text.pk for text in texts}


def _store_glossary(archive: Archive, described: layout.Glossary, test_set: TestSet) -> None:
    terms, pairs = [], 0
    for term in archive.records(layout.GLOSSARY, layout.Term):
        terms.append(Term(term.source, tuple(term.allowed), tuple(term.forbidden)))
        pairs += max(len(term.allowed) + len(term.forbidden), 1)
        limits.check(pairs, limits.TERMS, "the glossary", "pairs of terms")
    if not terms:
        raise InputError("it has no terms.")
    languages = Languages(described.source_language, described.target_language)
    store_glossary(test_set, Glossary(terms, languages, file_name=described.file_name), described.created)


def _reveal(test_set: TestSet, study: layout.Study, titles: dict[Campaign, str]) -> None:
    try:
        with transaction.atomic():
            for campaign, title in titles.items():
                Campaign.objects.filter(pk=campaign.pk).update(name=title)
            test_set.ready, test_set.created = True, study.test_set.created
            test_set.save(update_fields=["ready", "created"])
            translations_added.send(TestSet, test_set=test_set)
    except IntegrityError:
        raise InputError("one of its names is used twice, or was taken meanwhile.") from None
