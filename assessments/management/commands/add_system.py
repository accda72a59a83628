from typing import Any

from assessments.formats.columns import Role
from assessments.formats.files import load
from assessments.management.arguments import READING, file_option, files_argument, read_arguments
from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import test_set_named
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

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        files = [load(path) for path in options["files"]]
        files += [load(path, Role.REFERENCE) for path in options["reference"]]
        corpus = read_arguments(files, options, self.stderr, stored_corpus(test_set))
        if not options["preview"]:
            add_systems(test_set, corpus, options["series"])
        names = describe_additions(corpus)
        self.stdout.write(f"{'Would add' if options['preview'] else 'Added'} {names} to '{test_set}'.")
