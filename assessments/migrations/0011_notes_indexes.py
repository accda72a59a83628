from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessments", "0010_deleted_campaigns"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="judgment",
            index=models.Index(
                condition=models.Q(
                    models.Q(("comment", ""), _negated=True),
                    models.Q(("reasons", []), _negated=True),
                    _connector="OR",
                ),
                fields=["campaign"],
                name="judgment_notes",
            ),
        ),
        migrations.AddIndex(
            model_name="showing",
            index=models.Index(
                condition=models.Q(
                    models.Q(("comment", ""), _negated=True),
                    models.Q(("reasons", []), _negated=True),
                    ("state", "skipped"),
                    _connector="OR",
                ),
                fields=["evaluator"],
                name="showing_notes",
            ),
        ),
    ]
