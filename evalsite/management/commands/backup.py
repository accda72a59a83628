from pathlib import Path

from django.utils import timezone

from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument
from evalsite.operations.backup import write_backup


class Command(SiteCommand):
    help = "Save the whole site in one file, and print its path. Judging can go on meanwhile."
    arguments = [
        argument(
            "file",
            type=Path,
            nargs="?",
            default=Path(),
            help="a .zip file, or a folder for a dated file (default: .)",
        )
    ]

    def run(self, file: Path) -> str:
        if file.is_dir():
            file /= f"evalsite-{timezone.now():%Y%m%d-%H%M%S}.zip"
        elif file.suffix.lower() != ".zip":
            raise InputError(f"There is no folder {file}. Create it, or name a file that ends in .zip.")
        try:
            rows = write_backup(file)
        except OSError as error:
            raise InputError(f"Cannot write {file}: {error.strerror}.") from error
        self.stderr.write(f"Saved {rows:,} rows.", style_func=str)
        return str(file)
