import hashlib
import json
from typing import Any

from django.db import migrations, models


def name_jobs(apps: Any, schema_editor: Any) -> None:
    """A job was stored by its function's path, which its key included."""
    for job in apps.get_model("assessments", "Job").objects.defer("result"):
        is_study = job.name == "evalsite.studies.uploads.process"
        job.name = "import_study" if is_study else job.name.rpartition(".")[2]
        call = json.dumps([job.name, job.test_set_id, job.arguments], sort_keys=True)
        job.key = hashlib.sha256(call.encode()).hexdigest()
        job.save(update_fields=["name", "key"])


class Migration(migrations.Migration):
    dependencies = [("assessments", "0007_shares")]

    operations = [
        migrations.RenameField("job", "function", "name"),
        migrations.AlterField(
            "job", "name", models.CharField(help_text="A key of settings.JOBS.", max_length=200)
        ),
        migrations.RunPython(name_jobs),
    ]
