from assessments.management.base import SiteCommand, argument, test_set_named
from metrics.runs.custom import save_combination
from metrics.scoring.registry import parse_parts


class Command(SiteCommand):
    help = "Define a metric as the mean of others, plain or weighted."
    arguments = [
        argument("name"),
        argument("parts", nargs="+", metavar="METRIC[:WEIGHT]", help="such as chrf or comet:100"),
        argument("--test-set", required=True),
    ]

    def run(self, name: str, parts: list[str], test_set: str) -> str:
        weights = parse_parts(parts)
        key = save_combination(test_set_named(test_set), name, [*weights], weights=[*weights.values()])
        return f"Added {key}."
