from assessments.errors import InputError
from assessments.formats.files import load
from assessments.management.base import SiteCommand, argument, test_set_named
from metrics.runs.custom import DIRECTIONS, WouldReplace, import_scores


class Command(SiteCommand):
    help = (
        "Import segment scores from another tool: what COMET or MetricX writes, a .seg.score file or a table."
    )
    arguments = [
        argument("name", help="what to call the metric"),
        argument("file"),
        argument("--test-set", required=True),
        argument("--better", choices=DIRECTIONS, default="", help="default: higher, but lower for MetricX"),
        argument("--encoding", default="", help="of the file, if it is unusual"),
        argument("--replace", action="store_true", help="agree to lose scores that it had"),
    ]

    def run(self, name: str, file: str, test_set: str, better: str, encoding: str, replace: bool) -> str:
        found, content = test_set_named(test_set), load(file, encoding=encoding)
        try:
            return str(import_scores(found, name, content, DIRECTIONS.get(better), replace=replace))
        except WouldReplace as question:
            raise InputError(f"{question} To do so, add --replace.") from None
