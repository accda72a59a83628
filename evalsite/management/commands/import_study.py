from assessments.formats.files import load
from assessments.management.base import OWNER, SiteCommand, argument, owner_named
from evalsite.archive.importing import announcement, import_study


class Command(SiteCommand):
    help = "Import a test set with its campaigns from an archive that export_study wrote."
    arguments = [
        argument("file"),
        argument("--name", default="", help="another name for the test set, if it is taken"),
        OWNER,
    ]

    def run(self, file: str, name: str, owner: str | None) -> str:
        return announcement(import_study(load(file), name, owner_named(owner)))
