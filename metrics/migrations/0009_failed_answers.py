from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("metrics", "0008_custommetric_engine"),
    ]

    operations = [
        migrations.AlterField(
            model_name="storedanswer",
            name="score",
            field=models.FloatField(
                help_text="None if it failed, and is to be asked after the others.", null=True
            ),
        ),
    ]
