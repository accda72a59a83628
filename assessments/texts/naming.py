"""Which names are free, and correcting names and languages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction

from assessments.access import existing_campaigns, owned_or_given
from assessments.errors import InputError
from assessments.formats.languages import parse_languages, same_language
from assessments.formats.names import checked_name
from assessments.models import Campaign, Line, TestSet, Translation
from assessments.signals import translations_added


def free_name(model: type[Any], name: str, owner: Any, but: int | None = None) -> str:
    """The name, tidied, if it is free for this owner. `but` is the id of the one that is to bear it."""
    name = checked_name(name, str(model._meta.verbose_name))
    if is_taken(model, name, owner, but):
        raise InputError(f"There is already a {model._meta.verbose_name} named '{name}'.")
    return name


def is_taken(model: type[Any], name: str, owner: Any, but: int | None = None) -> bool:
    """Only by one that the owner can see, so a taken name reveals nothing. A command, with none, sees all."""
    rows = existing_campaigns() if owner and model is Campaign else model.objects.all()
    rows = owned_or_given(rows, owner) if owner else rows
    return rows.filter(name=name).exclude(pk=but or 0).exists()


def rename(owned: Any, name: str, user: Any = None) -> None:
    """Saves one that is new. Of what the user cannot see, only the owner's own names stand in the way."""
    owned.name = free_name(type(owned), name, user or owned.owner, but=owned.pk)
    with claiming(f"There is already a {owned._meta.verbose_name} named '{owned}'."):
        owned.save(update_fields=["name"] if owned.pk else None)


@transaction.atomic
def correct(test_set: TestSet, name: str | None = None, languages: str | None = None) -> None:
    if name is not None and name != test_set.name:
        rename(test_set, name)
    if languages is not None and languages != str(test_set.languages):
        set_languages(test_set, languages)


def rename_translation(translation: Translation, name: str) -> None:
    """A system or a reference. It keeps its scores, its judgments and its place in a series."""
    name, former = checked_name(name, "system"), translation.name
    if name == former:
        return
    siblings = translation.test_set.translations.exclude(pk=translation.pk)
    with claiming(f"The name '{name}' was taken meanwhile."):
        # Files name systems in any case.
        if name.casefold() in {other.name.casefold() for other in siblings}:
            raise InputError(f"The test set already has a system or a reference named '{name}'.")
        if not translation.series and siblings.filter(series=former).exists():
            translation.series = former  # It was in that series by its name alone.
        translation.name, translation.former_names = name, [*translation.former_names, former]
        translation.save(update_fields=["name", "former_names", "series"])
        translation.test_set.outdate_reports()


@transaction.atomic
def set_languages(test_set: TestSet, languages: str) -> None:
    """The target language chooses tokenizers and the tagger, so the scores are computed again."""
    source, target = parse_languages(languages)
    if not (source and target):
        raise InputError("Give the source and the target language, such as en-de.")
    if not same_language(target, test_set.target_language):
        # Tags that came in an archive may be from the wrong language's tagger.
        tagged = test_set.translations.exclude(tagged_by="")
        Line.objects.filter(translation__in=tagged).update(tags="")
        tagged.update(has_tags=False, tagged_by="")
    if (source, target) != (test_set.source_language, test_set.target_language):
        test_set.source_language, test_set.target_language = source, target
        test_set.save(update_fields=["source_language", "target_language"])
        test_set.outdate_reports()
        translations_added.send(TestSet, test_set=test_set)


@contextmanager
def claiming(refusal: str) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise InputError(refusal) from None
