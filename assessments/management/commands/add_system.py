from typing import Any

from assessments.formats.columns import Role
from assessments.formats.files import load
from assessments.management.arguments import READING, file_option, files_argument, read_arguments
from assessments.management.base import SiteCommand, argument, test_set_named
from assessments.texts.storing import add_systems, describe_additions, stored_corpus


class Command(SiteCommand):
    help = "Add systems, references or tags to a test set. What it already has is left out."
    arguments = [
        argument("test_set"),
        files_argument("FILE or NAME=FILE, in any format"),
        argument("--series", default="", help="a name shared by successive versions of one system"),
        file_option("reference", "a further reference; all scores are computed again"),
        *READING,
    ]

    def run(self, test_set: str, files: list[str], series: str, reference: list[str], **options: Any) -> str:
        found = test_set_named(test_set)
        given = [*map(load, files), *(load(path, Role.REFERENCE) for path in reference)]
        corpus = read_arguments(given, options, self.stderr, stored_corpus(found))
        if not options["preview"]:
            add_systems(found, corpus, series)
        return f"{'Would add' if options['preview'] else 'Added'} {describe_additions(corpus)} to '{found}'."
