import shlex
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument
from assessments.models import Judgment, TestSet
from evalsite.operations.backup import restore_backup, site_is_empty, write_backup


class Command(SiteCommand):
    help = "Bring back a backup, into SQLite or PostgreSQL, whichever it came from. Stop the site first."
    arguments = [
        argument("file", type=Path),
        argument("--replace", action="store_true", help="replace what the site holds, keeping a copy"),
    ]

    def run(self, file: Path, replace: bool) -> None:
        if not (replace or site_is_empty()):
            raise InputError(
                f"Restoring would delete this site's judgments ({Judgment.objects.count():,}), test sets "
                f"({TestSet.objects.count():,}) and accounts ({User.objects.count():,}). "
                "Add --replace to go ahead, or restore into an empty data folder or database."
            )
        try:
            rows = restore_backup(file, before=self.keep_a_way_back)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from error
        self.stderr.write(f"Restored {rows:,} rows.", style_func=str)

    def keep_a_way_back(self) -> None:
        if site_is_empty():
            return
        copy = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
        try:
            write_backup(copy)
        except OSError as error:
            raise InputError(f"Cannot write {copy}: {error.strerror}. Nothing was restored.") from error
        undo = f"evalsite restore --replace {shlex.quote(str(copy))}"
        self.stderr.write(f"Saved the site as it was. To go back: {undo}", style_func=str)
