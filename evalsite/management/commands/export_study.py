import tempfile
from pathlib import Path
from typing import Any

from assessments import jobs
from assessments.campaigns import plans
from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import test_set_named
from evalsite.archive.exporting import export_study
from metrics.runs.scores import current_plan


class Command(SiteCommand):
    help = "Write a test set with its campaigns as one archive, which import_study reads on another site."
    arguments = [argument("test_set"), argument("file", type=Path, help="the zip file to write")]

    def handle(self, *args: Any, **options: Any) -> None:
        test_set, path = test_set_named(options["test_set"]), options["file"]
        if current_plan(test_set).tagger:
            jobs.run_pending(test_set)
        for job in filter(None, map(plans.planning, test_set.campaigns.all())):
            jobs.run_pending(key=job.key)
        try:
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                draft = Path(folder) / "study.zip"
                with draft.open("wb") as file:
                    file.writelines(export_study(test_set, test_set.campaigns.all()))
                draft.replace(path)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from None
        self.stdout.write(f"Exported '{test_set}' to {path}.")
