from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.management.lookups import test_set_named, translation_named
from assessments.texts.naming import rename_translation


class Command(BaseCommand):
    help = "Give a system or a reference another name. It keeps its scores and judgments."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        parser.add_argument("system")
        parser.add_argument("new_name")

    def handle(self, *args: Any, **options: Any) -> None:
        translation = translation_named(test_set_named(options["test_set"]), options["system"])
        rename_translation(translation, options["new_name"])
        self.stdout.write(f"It is now called '{translation}'.")
