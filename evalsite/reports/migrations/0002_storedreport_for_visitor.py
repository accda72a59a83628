from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedreport",
            name="for_visitor",
            field=models.BooleanField(
                default=False, help_text="Asked for through a share link, with options."
            ),
        ),
    ]
