from typing import Any

from django.db import migrations


def forget_summaries(apps: Any, schema_editor: Any) -> None:
    """One that a huge score went into holds infinities. The worker makes them again."""
    apps.get_model("metrics", "Summary").objects.filter(score__basis="outside").delete()


class Migration(migrations.Migration):
    dependencies = [("metrics", "0002_custommetric_owner")]

    operations = [migrations.RunPython(forget_summaries, migrations.RunPython.noop)]
