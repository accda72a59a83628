from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("metrics", "0007_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="custommetric",
            name="engine",
            field=models.CharField(
                default="", help_text="Its identity, unless from an archive.", max_length=32
            ),
        ),
    ]
