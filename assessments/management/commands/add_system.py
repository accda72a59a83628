from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.formats.columns import Role
from assessments.formats.files import load
from assessments.management.arguments import (
    add_file_option,
    add_files_argument,
    add_reading_options,
    read_arguments,
)
from assessments.management.lookups import test_set_named
from assessments.texts.storing import add_systems, describe_additions, stored_corpus


class Command(BaseCommand):
    help = "Add systems, references or tags to a test set. What it already has is left out."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        add_files_argument(parser, "FILE or NAME=FILE, in any format")
        parser.add_argument("--series", default="", help="a name shared by successive versions of one system")
        add_file_option(parser, "reference", "a further reference; all scores are computed again")
        add_reading_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        files = [load(path) for path in options["files"]]
        files += [load(path, Role.REFERENCE) for path in options["reference"]]
        corpus = read_arguments(files, options, self.stderr, stored_corpus(test_set))
        if not options["preview"]:
            add_systems(test_set, corpus, options["series"])
        names = describe_additions(corpus)
        self.stdout.write(f"{'Would add' if options['preview'] else 'Added'} {names} to '{test_set}'.")
