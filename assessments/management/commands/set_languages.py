from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.management.lookups import test_set_named
from assessments.texts.naming import set_languages


class Command(BaseCommand):
    help = "Correct a test set's languages. Its scores are computed again."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        parser.add_argument("languages", help="source and target, such as en-de")

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        set_languages(test_set, options["languages"])
        self.stdout.write(f"'{test_set}' is now {test_set.source_language} → {test_set.target_language}.")
