from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.errors import InputError
from assessments.lookups import test_set_named
from assessments.naming import rename_translation


class Command(BaseCommand):
    help = "Give a system or a reference another name. It keeps its scores and judgments."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("test_set")
        parser.add_argument("system")
        parser.add_argument("new_name")

    def handle(self, *args: Any, **options: Any) -> None:
        test_set, name = test_set_named(options["test_set"]), options["system"]
        named = {text.name: text for text in test_set.translations.all()}
        if name not in named:
            raise InputError(f"'{test_set}' has no system or reference '{name}'. It has: {', '.join(named)}.")
        rename_translation(named[name], options["new_name"])
        self.stdout.write(f"It is now called '{named[name]}'.")
