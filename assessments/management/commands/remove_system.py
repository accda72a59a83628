from typing import Any

from assessments.management.base import CONFIRMATION, SiteCommand, argument
from assessments.management.lookups import test_set_named, translation_named
from assessments.texts import changes


class Command(SiteCommand):
    help = "Remove a system or a reference, with its scores and judgments."
    arguments = [argument("test_set"), argument("name"), CONFIRMATION]

    def handle(self, *args: Any, **options: Any) -> None:
        translation = translation_named(test_set_named(options["test_set"]), options["name"])
        changes.remove(translation, options["judgments"])
        self.stdout.write(f"Removed {translation} from '{translation.test_set}'.")
