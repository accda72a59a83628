from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.formats.files import load
from assessments.management.lookups import add_owner_option, owner_named
from evalsite.archive.importing import announcement, import_study


class Command(BaseCommand):
    help = "Import a test set with its campaigns from an archive that export_study wrote."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--name", default="", help="another name for the test set, if it is taken")
        add_owner_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = import_study(load(options["file"]), options["name"], owner_named(options["owner"]))
        self.stdout.write(announcement(test_set))
