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
from assessments.management.lookups import add_owner_option, owner_named
from assessments.models import TestSet
from assessments.texts.naming import free_name
from assessments.texts.storing import import_test_set


class Command(BaseCommand):
    help = "Import a test set from text files, or from a table, an XML file or an archive that holds it all."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        add_files_argument(parser, "files whose roles are guessed")
        parser.add_argument("--languages", default="", help="source and target, such as en-de")
        parser.add_argument("--source", metavar="FILE")
        parser.add_argument("--documents", metavar="FILE", help="a domain, a tab and a document on each line")
        add_file_option(parser, "reference", "a reference, named after the file, or NAME=FILE")
        add_owner_option(parser)
        add_reading_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        owner = owner_named(options["owner"])
        name = free_name(TestSet, options["name"], owner)
        given = [
            (options["source"], Role.SOURCE),
            (options["documents"], Role.DOCUMENT),
            *((path, Role.REFERENCE) for path in options["reference"]),
            *((path, "") for path in options["files"]),
        ]
        corpus = read_arguments([load(path, role) for path, role in given if path], options, self.stderr)
        if not options["preview"]:
            import_test_set(name, corpus, owner)
        self.stdout.write(
            f"{'Would import' if options['preview'] else 'Imported'} '{name}' "
            f"({corpus.source_language}-{corpus.target_language}). Segments: {len(corpus.source)}, "
            f"references: {len(corpus.references)}, systems: {len(corpus.systems)}."
        )
