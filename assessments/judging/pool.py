"""Handing out pairs. Everything here runs in the transaction that took the desk."""

import secrets

from assessments import adaptive, seats
from assessments.models import Campaign

from . import extras
from .desk import Desk

# Enough to judge through a slow or dropped connection, and few enough not to starve a small campaign.
PAIRS_AHEAD = 5

# Fewest vacancies first, which finishes started items. A pair that was released can be had again.
# One COALESCE, because PostgreSQL expects separate conditions to pass almost nothing, and then
# spends a tenth of a second compiling the query for a scan of the whole pool.
NEXT_ITEMS = """
    SELECT i.id FROM assessments_item i
    WHERE i.campaign_id = %s AND i.vacancies > 0 AND COALESCE(
        (SELECT false FROM assessments_judgment j
         WHERE j.item_id = i.id AND j.evaluator_id = %s AND j.attempt = 0),
        (SELECT s.state = 'released' FROM assessments_showing s
         WHERE s.item_id = i.id AND s.evaluator_id = %s AND s.attempt = 0),
        true)
    ORDER BY i.vacancies, i.position LIMIT %s"""


def top_up(desk: Desk) -> None:
    """Reserve pairs until the evaluator holds a few."""
    if not desk.gets_pairs:
        return
    if desk.answered == 0:
        for probe_id in extras.unseen_practice(desk):
            _show(desk, extras.Subject(probe_id=probe_id))
    holding = _count_held(desk)
    wanted = PAIRS_AHEAD if desk.quota is None else min(PAIRS_AHEAD, desk.quota - desk.answered)
    if holding < wanted:
        for turn, item_id in enumerate(_next_items(desk, wanted - holding), desk.answered + holding):
            if extra := extras.due(desk, turn):
                _show(desk, extra)
            else:
                desk.execute("UPDATE assessments_item SET vacancies = vacancies - 1 WHERE id = %s", item_id)
                _show(desk, extras.Subject(item_id=item_id))


def _count_held(desk: Desk) -> int:
    [(count,)] = desk.rows(
        """SELECT COUNT(*) FROM assessments_showing s LEFT JOIN assessments_probe p ON p.id = s.probe_id
           WHERE s.evaluator_id = %s AND s.state = 'held' AND COALESCE(p.kind, '') <> 'practice'""",
        desk.evaluator_id,
    )
    return count


def _next_items(desk: Desk, count: int) -> list[int]:
    def vacant() -> list[int]:
        found = desk.rows(NEXT_ITEMS, desk.campaign_id, desk.evaluator_id, desk.evaluator_id, count)
        return [item_id for (item_id,) in found]

    if len(found := vacant()) == count:
        return found
    if desk.adaptive:
        campaign = Campaign.objects.get(pk=desk.campaign_id)
        adaptive.extend(campaign)
        desk.state = Campaign.objects.values_list("state", flat=True).get(pk=campaign.pk)
    else:
        seats.release_abandoned(desk.campaign_id)
    return vacant() if desk.gets_pairs else []


def _show(desk: Desk, what: extras.Subject) -> None:
    # A released pair keeps its key and sides, since a browser may still have it on screen.
    desk.execute(
        """INSERT INTO assessments_showing
               (evaluator_id, key, item_id, attempt, probe_id, swapped, state, choice, skip_reason)
           VALUES (%s, %s, %s, %s, %s, %s, 'held', '', '')
           ON CONFLICT (item_id, evaluator_id, attempt) DO UPDATE SET state = 'held'""",
        desk.evaluator_id,
        secrets.randbits(53),  # the most that JavaScript holds exactly
        what.item_id,
        what.attempt,
        what.probe_id,
        bool(secrets.randbits(1)) if what.swapped is None else what.swapped,
    )
