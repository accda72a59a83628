import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessments", "0015_reuse"),
    ]

    operations = [
        migrations.AddField(
            model_name="judgment",
            name="giver",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="assessments.evaluator",
            ),
        ),
        migrations.AddIndex(
            model_name="judgment",
            index=models.Index(
                condition=models.Q(("giver__isnull", False)), fields=["giver"], name="judgment_giver"
            ),
        ),
    ]
