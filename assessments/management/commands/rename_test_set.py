from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.management.lookups import test_set_named
from assessments.texts.naming import rename


class Command(BaseCommand):
    help = "Give a test set another name."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        parser.add_argument("new_name")

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        rename(test_set, options["new_name"])
        self.stdout.write(f"It is now called '{test_set}'.")
