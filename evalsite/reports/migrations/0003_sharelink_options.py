from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0002_storedreport_for_visitor"),
    ]

    operations = [
        migrations.AddField(model_name="sharelink", name="margin", field=models.FloatField(default=0.1)),
        migrations.AddField(model_name="sharelink", name="domain", field=models.TextField(default="")),
    ]
