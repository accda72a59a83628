from typing import Any

from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import test_set_named
from assessments.texts.naming import set_languages


class Command(SiteCommand):
    help = "Correct a test set's languages. Its scores are computed again."
    arguments = [argument("test_set"), argument("languages", help="source and target, such as en-de")]

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        set_languages(test_set, options["languages"])
        self.stdout.write(f"'{test_set}' is now {test_set.source_language} → {test_set.target_language}.")
