from typing import Any

from django.db import migrations, models


def forget_summaries(apps: Any, schema_editor: Any) -> None:
    """They were resampled by segment. The worker makes them again from the stored statistics."""
    apps.get_model("metrics", "Summary").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("metrics", "0004_custommetric_weights")]

    operations = [
        migrations.RunPython(forget_summaries, migrations.RunPython.noop),
        migrations.RemoveField(model_name="summary", name="segments"),
        migrations.AddField(
            model_name="summary",
            name="coverage",
            field=models.JSONField(default=dict, help_text="Which segments have a score, and their unit."),
        ),
        migrations.AlterField(
            model_name="summary",
            name="samples",
            field=models.BinaryField(help_text="Little-endian doubles: the score, then its resamples."),
        ),
    ]
