from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessments", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(name="translation", options={"ordering": ["pk"]}),
        migrations.AddField(
            model_name="campaign",
            name="imported_systems",
            field=models.ManyToManyField(
                help_text="In the results, though evaluators are not asked about them.",
                related_name="+",
                to="assessments.translation",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="surplus",
            field=models.PositiveIntegerField(
                default=0, help_text="Counted judgments that fill no seat. 0 for a campaign without a sample."
            ),
        ),
        migrations.AddField(
            model_name="evaluator",
            name="renamed",
            field=models.BooleanField(
                default=False, help_text="Older files may have them under another name."
            ),
        ),
    ]
