from typing import Any

from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import test_set_named
from assessments.texts.naming import rename


class Command(SiteCommand):
    help = "Give a test set another name."
    arguments = [argument("test_set"), argument("new_name")]

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        rename(test_set, options["new_name"])
        self.stdout.write(f"It is now called '{test_set}'.")
