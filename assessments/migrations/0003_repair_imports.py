"""Puts right what imports of judgments left wrong in version 0.1.0."""

from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, IntegerField, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce, Greatest


def count(rows: Any, by: str) -> Coalesce:
    return Coalesce(Subquery(rows.values(by).annotate(count=Count("*")).values("count")), 0)


def admit_systems(campaign: Any) -> bool:
    pairs = campaign.items.values_list("system1", "system2").distinct()
    outsiders = {system for pair in pairs for system in pair}
    outsiders -= set(campaign.systems.values_list("pk", flat=True))
    campaign.imported_systems.add(*outsiders)
    return bool(outsiders)


def mark_identical(apps: Any, test_set: Any) -> None:
    """Imports did not pass over white space around a text."""
    lines = apps.get_model("assessments", "Line").objects.filter(translation__test_set=test_set)
    padded = {n for n, text in lines.values_list("number", "text").iterator() if text != text.strip()}
    if not padded:
        return
    rows = lines.values_list("number", "translation", "text").iterator()
    texts = {(n, system): text.strip() for n, system, text in rows if n in padded}
    for campaign in test_set.campaigns.all():
        rows = campaign.items.filter(identical=False).values_list("pk", "segment", "system1", "system2")
        missed = [pk for pk, n, a, b in rows.iterator() if n in padded and texts[n, a] == texts[n, b]]
        for start in range(0, len(missed), 500):
            campaign.items.filter(pk__in=missed[start : start + 500]).update(identical=True)


def recount(apps: Any, campaign: Any) -> None:
    """An import that was killed may have stored its rows and not their totals."""
    judgments = apps.get_model("assessments", "Judgment").objects.filter(attempt=0)
    showings = apps.get_model("assessments", "Showing").objects.filter(attempt=0)
    firsts = judgments.filter(spare=False)
    campaign.evaluators.update(judged=count(firsts.filter(evaluator=OuterRef("pk")), "evaluator"))
    if not apps.get_model("assessments", "Sample").objects.filter(campaign=campaign).exists():
        return
    imported = judgments.filter(item=OuterRef("item"), evaluator=OuterRef("evaluator"))
    unanswered = showings.filter(evaluator__campaign=campaign, state__in=["held", "released"])
    unanswered.filter(Exists(imported)).update(state="answered")
    counted = count(firsts.filter(item=OuterRef("pk"), evaluator__left_out=False), "item")
    held = count(showings.filter(item=OuterRef("pk"), state="held"), "item")
    vacancies = Greatest(F("seats") - counted - held, 0)
    campaign.items.filter(vacancies__gt=0).filter(vacancies__gt=vacancies).update(vacancies=vacancies)
    surplus = Sum(Greatest(counted - F("seats"), 0), default=0, output_field=IntegerField())
    campaign.surplus = campaign.items.aggregate(surplus=surplus)["surplus"]


def repair(apps: Any, schema_editor: Any) -> None:
    for test_set in apps.get_model("assessments", "TestSet").objects.filter(ready=True):
        if test_set.campaigns.exists():
            mark_identical(apps, test_set)
        for campaign in test_set.campaigns.all():
            if admit_systems(campaign):
                # A stale report is shown while the next is computed, and these name the wrong systems.
                apps.get_model("reports", "StoredReport").objects.filter(campaign=campaign).delete()
            recount(apps, campaign)
            campaign.revision += 1
            campaign.save(update_fields=["surplus", "revision"])


class Migration(migrations.Migration):
    dependencies = [("assessments", "0002_imported_systems_and_surplus"), ("reports", "0001_initial")]
    operations = [migrations.RunPython(repair, migrations.RunPython.noop)]
