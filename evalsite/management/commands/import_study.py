from typing import Any

from assessments.formats.files import load
from assessments.management.base import OWNER, SiteCommand, argument
from assessments.management.lookups import owner_named
from evalsite.archive.importing import announcement, import_study


class Command(SiteCommand):
    help = "Import a test set with its campaigns from an archive that export_study wrote."
    arguments = [
        argument("file"),
        argument("--name", default="", help="another name for the test set, if it is taken"),
        OWNER,
    ]

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = import_study(load(options["file"]), options["name"], owner_named(options["owner"]))
        self.stdout.write(announcement(test_set))
