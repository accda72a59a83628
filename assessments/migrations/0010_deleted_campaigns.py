from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessments", "0009_protocol"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="deleted",
            field=models.BooleanField(default=False, help_text="Hidden, while its rows are purged."),
        ),
    ]
