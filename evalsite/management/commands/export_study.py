import tempfile
from pathlib import Path

from assessments import jobs
from assessments.campaigns import plans
from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument, test_set_named
from evalsite.archive.exporting import export_study
from metrics.runs.scores import current_plan


class Command(SiteCommand):
    help = "Write a test set with its campaigns as one archive, which import_study reads on another site."
    arguments = [argument("test_set"), argument("file", type=Path, help="the zip file to write")]

    def run(self, test_set: str, file: Path) -> str:
        found = test_set_named(test_set)
        if current_plan(found).tagger:
            jobs.run_pending(found)
        for job in filter(None, map(plans.planning, found.campaigns.all())):
            jobs.run_pending(key=job.key)
        try:
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder) / "study.zip"
                with draft.open("wb") as out:
                    out.writelines(export_study(found, found.campaigns.all()))
                draft.replace(file)
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}.") from None
        return f"Exported '{found}' to {file}."
