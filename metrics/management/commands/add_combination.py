from typing import Any

from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import test_set_named
from metrics.runs.custom import save_combination
from metrics.scoring.registry import parse_parts


class Command(SiteCommand):
    help = "Define a metric as the mean of others, plain or weighted."
    arguments = [
        argument("name"),
        argument("parts", nargs="+", metavar="METRIC[:WEIGHT]", help="such as chrf or comet:100"),
        argument("--test-set", required=True),
    ]

    def handle(self, name: str, parts: list[str], test_set: str, **_: Any) -> None:
        weights = parse_parts(parts)
        key = save_combination(test_set_named(test_set), name, [*weights], weights=[*weights.values()])
        self.stdout.write(f"Added {key}.")
