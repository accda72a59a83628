from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.formats.files import load
from assessments.management.arguments import (
    add_confirmation,
    add_files_argument,
    add_reading_options,
    read_arguments,
)
from assessments.management.lookups import test_set_named, translation_named
from assessments.texts import changes
from assessments.texts.storing import stored_corpus


class Command(BaseCommand):
    help = "Give a system or a reference new texts. Verdicts stay on the segments that stay the same."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        parser.add_argument("replace", metavar="name")
        add_files_argument(parser, "the new texts, in any format")
        add_reading_options(parser)
        add_confirmation(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        translation = translation_named(test_set, options["replace"])
        files = [load(path) for path in options["files"]]
        [new] = read_arguments(files, options, self.stderr, stored_corpus(test_set)).translations
        if options["preview"]:
            lost = changes.Loss(translation, new).judgments
            self.stdout.write(f"Would replace {translation}. Judgments that this would delete: {lost:,}.")
            return
        changes.replace(translation, new, options["judgments"])
        self.stdout.write(f"Replaced {translation} in '{test_set}'.")
