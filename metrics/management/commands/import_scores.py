from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from assessments.formats.files import load
from assessments.lookups import test_set_named
from metrics.custom import import_scores


class Command(BaseCommand):
    help = "Import segment scores from another tool: COMET's JSON, a .seg.score file or a table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what to call the metric")
        parser.add_argument("file")
        parser.add_argument("--test-set", required=True)
        parser.add_argument("--better", choices=["higher", "lower"], default="higher")
        parser.add_argument("--encoding", default="")

    def handle(self, name: str, file: str, test_set: str, better: str, encoding: str, **_: Any) -> None:
        systems = import_scores(
            test_set_named(test_set), name, load(file, encoding=encoding), better == "higher"
        )
        self.stdout.write(f"Imported {name} for {', '.join(systems)}; {better} is better.")
