from typing import Any

from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import test_set_named, translation_named
from assessments.texts.naming import rename_translation


class Command(SiteCommand):
    help = "Give a system or a reference another name. It keeps its scores and judgments."
    arguments = [argument("test_set"), argument("system"), argument("new_name")]

    def handle(self, *args: Any, **options: Any) -> None:
        translation = translation_named(test_set_named(options["test_set"]), options["system"])
        rename_translation(translation, options["new_name"])
        self.stdout.write(f"It is now called '{translation}'.")
