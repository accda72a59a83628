from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from assessments.errors import InputError
from assessments.formats.tables.writing import guard, write_csv
from assessments.management.base import SiteCommand, argument, test_set_named
from assessments.models import Segment, Translation
from assessments.texts.searching import find_segments


class Command(SiteCommand):
    help = "Print a test set's segments with their ids and translations, as CSV."
    arguments = [
        argument("test_set"),
        argument("--id", default="", help="a segment's id in its file, or else its number"),
        argument("--search", default="", metavar="TEXT", help="a part of an id or of a text"),
    ]

    def run(self, test_set: str, id: str, search: str) -> None:
        found = test_set_named(test_set)
        translations = list(found.translations.all()) if found.has_texts else []
        segments = find_segments(found, id, search, translations)
        if not segments.exists():
            raise InputError(f"'{found}' has no such segment.")
        header = ["segment", "segment_id", "document", "domain", "source"]
        header += [guard(text.name) for text in translations]
        for piece in write_csv(header, rows(segments, translations)):
            self.stdout.write(piece, ending="")


def rows(segments: QuerySet[Segment], translations: list[Translation]) -> Iterator[list[Any]]:
    own = segments.order_by("number").values_list("number", "label", "document", "domain", "source")
    numbers = segments.values("number")
    columns = [
        text.lines.filter(number__in=numbers).order_by("number").values_list("text", flat=True)
        for text in translations
    ]
    for (number, *fields), *texts in zip(own, *columns, strict=True):
        yield [number, *map(guard, [*fields, *texts])]
