"""Importing several language pairs at once, with their ratings: all of them, or none."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple

from django.db import transaction

from assessments.errors import InputError
from assessments.formats.names import checked_name
from assessments.formats.test_sets.reading import Progress, Reading
from assessments.formats.test_sets.releases import own_notes, remarks
from assessments.models import TestSet
from assessments.signals import release_imported
from assessments.texts.naming import free_name, rename
from assessments.texts.storing import hidden_texts, reveal

from .importing import Imported, import_rated, ratings_name


class Release(NamedTuple):
    project: Any
    test_sets: list[TestSet]
    ratings: list[Imported]

    def __str__(self) -> str:
        pairs = ", ".join(f"'{test_set}'" for test_set in self.test_sets)
        return f"Imported the project '{self.project}', with the test sets {pairs}."


def check_release(readings: list[Reading]) -> None:
    if errors := remarks(readings, "errors"):
        raise InputError("\n".join(errors), readings[0].command_hint)


def import_release(
    name: str, readings: list[Reading], owner: Any, texts_only: bool = False, progress: Progress | None = None
) -> Release:
    check_release(readings)
    name = checked_name(name, "project")
    names = [free_name(TestSet, f"{name[:120]} {reading.languages}", owner) for reading in readings]
    test_sets, ratings = [], []
    with ExitStack() as hidden:
        for done, (its_name, reading) in enumerate(zip(names, readings, strict=True), 1):
            test_sets.append(hidden.enter_context(hidden_texts(its_name, reading.result(), owner, None)))
            try:
                if reading.rated and not texts_only:
                    ratings.append(import_rated(reading, test_sets[-1], owner))
            except InputError as error:
                raise InputError(
                    f"{reading.languages}: {error} Correct that, or import only the texts.",
                    "For that, add --texts-only.",
                ) from None
            if progress:
                progress(done, len(readings))
        with transaction.atomic():
            for imported in ratings:
                rename(imported.campaign, ratings_name(imported.campaign.test_set.name, owner))
            for test_set in test_sets:
                reveal(test_set)
            [(_, project)] = release_imported.send(TestSet, name=name, test_sets=test_sets, owner=owner)
    return Release(project, test_sets, [replace(one, notes=own_notes(one.notes)) for one in ratings])
