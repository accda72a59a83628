from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from assessments.lookups import test_set_named
from metrics.custom import save_combination


class Command(BaseCommand):
    help = "Define a metric as the plain mean of others."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("parts", nargs="+", metavar="METRIC")
        parser.add_argument("--test-set", required=True)

    def handle(self, name: str, parts: list[str], test_set: str, **_: Any) -> None:
        self.stdout.write(f"Added {save_combination(test_set_named(test_set), name, parts)}.")
