from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("metrics", "0003_summarise_outside_scores_again")]

    operations = [
        migrations.AddField(
            model_name="custommetric",
            name="weights",
            field=models.JSONField(default=list, help_text="One for each part, or none for the plain mean."),
        ),
    ]
