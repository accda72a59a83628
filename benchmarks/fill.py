"""Writes, in a few SQL statements, the rows that planning and judging would write one by one."""

from django.db import connection, transaction
from django.utils import timezone

from assessments.campaigns import evaluators, shares
from assessments.models import Campaign, Sample, TestSet

POSITIONS = 1_000_003  # A prime, so that multiplying modulo it shuffles.

ITEMS = f"""
    INSERT INTO assessments_item
        (campaign_id, segment, system1_id, system2_id, identical, position, seats, vacancies)
    SELECT %(campaign)s, number, one, two, false, position, 2,
           CASE WHEN position < %(front)s THEN 0 ELSE 2 END
    FROM (SELECT s.number, a.id AS one, b.id AS two,
                 (s.id * 10 + a.id * 100003 + b.id * 200003) * 618031 %% {POSITIONS} AS position
          FROM assessments_translation a, assessments_translation b, assessments_segment s
          WHERE a.id < b.id AND NOT a.is_reference AND NOT b.is_reference ORDER BY 2, 3, 1) AS pairs"""
JUDGMENTS = """
    INSERT INTO assessments_judgment (campaign_id, item_id, evaluator_id, verdict,
                                      attempt, spare, swapped, seconds, comment, reasons, created)
    SELECT campaign_id, id, %(first)s + (position + seat) %% %(people)s, (position / (7 + seat)) %% 3 - 1,
           0, false, position / 50 %% 2 = 0, 5 + position %% 20, '', '[]', %(now)s
    FROM assessments_item, (SELECT 0 AS seat UNION SELECT 1) AS seats WHERE vacancies = 0"""
SHOWINGS = """
    INSERT INTO assessments_showing (evaluator_id, key, item_id, attempt, swapped, state, choice, skip_reason)
    SELECT evaluator_id, id * 4099, item_id, 0, swapped, 'answered', 'tied', '' FROM assessments_judgment"""


def fill(name: str, people: int, judged: float) -> None:
    """The site must hold one test set and nothing else."""
    test_set = TestSet.objects.get()
    campaign = Campaign.objects.create(name=name, test_set=test_set, simulated=True, show_identical=True)
    campaign.systems.set(test_set.systems)
    Sample.objects.create(campaign=campaign, segments=list(range(1, test_set.segment_count + 1)))
    values = {
        "campaign": campaign.pk,
        "front": int(judged * POSITIONS),
        "first": evaluators.add(campaign, people)[0].pk,
        "people": people,
        "now": connection.ops.adapt_datetimefield_value(timezone.now()),
    }
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -1000000")
        for statement in (ITEMS, JUDGMENTS, SHOWINGS):
            cursor.execute(statement, values)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    Campaign.objects.filter(pk=campaign.pk).update(planned=2 * campaign.items.count())
    for evaluator in campaign.evaluators.all():
        evaluator.judged = evaluator.answered = evaluator.judgments.count()
        evaluator.save()
    shares.deal(None, campaign.pk)  # Or the first request would start it, beside the measurement.
