from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.management.arguments import add_confirmation
from assessments.management.lookups import test_set_named, translation_named
from assessments.texts import changes


class Command(BaseCommand):
    help = "Remove a system or a reference, with its scores and judgments."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        parser.add_argument("name")
        add_confirmation(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        translation = translation_named(test_set_named(options["test_set"]), options["name"])
        changes.remove(translation, options["judgments"])
        self.stdout.write(f"Removed {translation} from '{translation.test_set}'.")
