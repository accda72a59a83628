"""Storing a corpus as a test set, and adding systems, references and tags to one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count, repeat
from typing import Any

from django.db import DatabaseError, IntegrityError, transaction

from assessments.bulk import insert_rows
from assessments.errors import InputError
from assessments.formats.columns import Corpus, Text
from assessments.formats.guessing.mistakes import sample_step
from assessments.formats.languages import parse_languages
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.names import checked_name
from assessments.formats.test_sets.reading import Progress
from assessments.models import Segment, TestSet, Translation
from assessments.signals import translations_added

from .changes import set_tags, store_lines
from .deletion import TEST_SET_DELETED, check_not_abandoned, hidden_test_set, purge_translations
from .glossaries import store_glossary
from .naming import claiming, free_name

TAKEN_MEANWHILE = "Another import took one of these names meanwhile. Choose another."


def import_test_set(
    name: str, corpus: Corpus, owner: Any = None, progress: Progress | None = None
) -> TestSet:
    """Written in many short transactions, and seen whole or not at all."""
    with hidden_texts(name, corpus, owner, progress) as test_set:
        reveal(test_set)
    return test_set


@contextmanager
def hidden_texts(name: str, corpus: Corpus, owner: Any, progress: Progress | None) -> Iterator[TestSet]:
    """A whole test set, which is purged unless the block reveals it."""
    with hidden_test_set(
        name=free_name(TestSet, name, owner),
        source_language=corpus.source_language,
        target_language=corpus.target_language,
        segment_count=len(corpus.source),
        owner=owner,
    ) as test_set:
        labels = (column or repeat("") for column in (corpus.documents, corpus.domains, corpus.ids))
        rows = zip(repeat(test_set.pk), count(1), corpus.source, *labels)
        insert_rows(Segment, ["test_set", "number", "source", "document", "domain", "label"], rows)
        with _storing(test_set, corpus, "", progress):
            pass
        if corpus.glossary:
            store_glossary(test_set, corpus.glossary)
        yield test_set


def reveal(test_set: TestSet) -> None:
    check_not_abandoned(test_set.created)
    with claiming(TAKEN_MEANWHILE):
        test_set.ready = True
        test_set.save(update_fields=["ready"])
        translations_added.send(TestSet, test_set=test_set)


def add_systems(
    test_set: TestSet, corpus: Corpus, series: str = "", progress: Progress | None = None
) -> list[Translation]:
    """`corpus` was read against `stored_corpus(test_set)`. `series` groups the versions of one system."""
    series = checked_name(series, "series") if series.strip() else ""
    with _storing(test_set, corpus, series, progress) as added:
        if not TestSet.objects.filter(pk=test_set.pk).exists():
            raise InputError(TEST_SET_DELETED)
        for text in corpus.tagged:
            set_tags(test_set.translation_named(text.name), text)
        translations_added.send(TestSet, test_set=test_set)
    return added


def describe_additions(corpus: Corpus) -> str:
    references = (f"the reference {text.name}" for text in corpus.references)
    tags = (f"tags for {text.name}" for text in corpus.tagged)
    return ", ".join([*(text.name for text in corpus.systems), *references, *tags])


@contextmanager
def _storing(
    test_set: TestSet, corpus: Corpus, series: str, progress: Progress | None
) -> Iterator[list[Translation]]:
    """Write the translations unseen. The block runs in the transaction that reveals them."""
    added: list[Translation] = []
    try:
        for done, text in enumerate(corpus.translations, 1):
            translation = Translation.including_unready.create(
                test_set=test_set,
                name=text.name,
                is_reference=done <= len(corpus.references),
                has_tags=text.tags is not None,
                series=series if done > len(corpus.references) else "",
            )
            added.append(translation)
            store_lines(text.rows(translation.pk))
            if progress:
                progress(done, len(corpus.translations))
        with transaction.atomic():
            for translation in added:
                check_not_abandoned(translation.created)
                translation.ready = True
                translation.save(update_fields=["ready"])
            yield added
    except IntegrityError:
        raise InputError(TAKEN_MEANWHILE) from None
    finally:
        with suppress(DatabaseError):  # the sweep tries again
            purge_translations(
                Translation.including_unready.filter(pk__in=[t.pk for t in added], ready=False)
            )


def stored_corpus(test_set: TestSet) -> Corpus:
    """What new systems are aligned with and checked against. Its translations are only samples."""
    if not test_set.has_texts:
        raise InputError(f"'{test_set.name}' has judgments but no texts, so none can be added or replaced.")
    rows = test_set.segments.order_by("number").values_list("source", "document", "label")
    source, documents, ids = map(list, zip(*rows, strict=True))

    @cache
    def whole(name: str) -> Text:
        translation = test_set.translation_named(name)
        lines, tags = zip(*translation.lines.order_by("number").values_list("text", "tags"), strict=True)
        return Text(name, list(lines), list(tags) if translation.has_tags else None)

    corpus = Corpus(source, documents=documents, ids=ids, whole=lambda text: whole(text.name))
    corpus.source_language, corpus.target_language = test_set.source_language, test_set.target_language
    step = sample_step(len(source))
    for translation in test_set.translations.all():
        lines = translation.lines.order_by("number")
        sampled = lines.filter(number__in=range(1, len(source) + 1, step)) if step > 1 else lines
        text = Text(translation.name, list(sampled.values_list("text", flat=True)))
        (corpus.references if translation.is_reference else corpus.systems).append(text)
    return corpus


def stored_test_set(
    test_set: TestSet | None, languages: str = "", competing: Iterable[Translation] = ()
) -> StoredTestSet:
    """What a file of judgments or scores is matched against. `competing` references count as systems."""
    if test_set is None:
        return StoredTestSet(languages=parse_languages(languages), has_texts=False)

    def stored(field: str) -> list[str]:
        rows = test_set.segments.exclude(**{field: ""}).values_list("number", field)
        found = dict(rows.iterator(10_000))
        return [found.get(number, "") for number in range(1, test_set.segment_count + 1)] if found else []

    own = test_set.languages
    systems, references = [*test_set.systems, *competing], test_set.references
    formerly = {name: text.name for text in references for name in text.former_names}
    return StoredTestSet(
        systems=[system.name for system in systems],
        references=formerly | {text.name: text.name for text in references},
        former_names={system.name: system.former_names for system in systems if system.former_names},
        segments=test_set.segment_count,
        languages=parse_languages(languages) if languages else own,
        has_texts=test_set.has_texts,
        stored=cache(stored),
        lines=lambda system: test_set.translation_named(system).read_lines(),
    )
