"""Handing out pairs. Everything here runs in the transaction that took the desk."""

import secrets

from assessments.campaigns import seats, shares
from assessments.models import Campaign
from assessments.protocols.pairwise import adaptive

from . import probes
from .desk import Desk

# Enough to judge through a slow or dropped connection, and few enough not to starve a small campaign.
PAIRS_AHEAD = 5

# A pair that was released can be had again. One COALESCE, because PostgreSQL expects separate conditions
# to pass almost nothing, and then spends a tenth of a second compiling the query for a scan of the pool.
MAY_TAKE = """
    i.vacancies > 0 AND COALESCE(
        (SELECT false FROM assessments_judgment j
         WHERE j.item_id = i.id AND j.evaluator_id = %s AND j.attempt = 0),
        (SELECT s.state = 'released' FROM assessments_showing s
         WHERE s.item_id = i.id AND s.evaluator_id = %s AND s.attempt = 0),
        true)"""
# Fewest vacancies first, which finishes started items.
NEXT_ITEMS = f"""
    SELECT i.id FROM assessments_item i WHERE i.campaign_id = %s AND {MAY_TAKE}
    ORDER BY i.vacancies, i.position LIMIT %s"""
NEXT_OWN_ITEMS = f"""
    SELECT a.item_id FROM assessments_assignment a
    WHERE a.evaluator_id = %s AND (SELECT {MAY_TAKE} FROM assessments_item i WHERE i.id = a.item_id)
    ORDER BY a.vacancies, a.position LIMIT %s"""


def top_up(desk: Desk) -> None:
    """Reserve pairs until the evaluator holds a few, and note when their work is done."""
    if desk.gets_pairs and desk.has_crowd and desk.was_away:
        shares.redeal(desk.campaign_id)
        desk.dealing = Campaign.Dealing.DUE
    if desk.state != Campaign.State.CLOSED and desk.dealing == Campaign.Dealing.DUE:
        shares.deal_if_due(desk.campaign_id)
        desk.reload()
    holding = _reserve(desk) if desk.gets_pairs else None
    is_at_quota = desk.quota is not None and desk.answered >= desk.quota
    has_no_more = holding == 0 or (desk.may_stop and not desk.assigned)
    if not desk.finished and desk.answered and (is_at_quota or has_no_more):
        desk.finished = True
        desk.execute("UPDATE assessments_evaluator SET finished = true WHERE id = %s", desk.evaluator_id)
        if desk.assigned:  # Skips or checks have used up the quota.
            shares.redeal(desk.campaign_id)


def fill_seat(desk: Desk, item_id: int) -> bool:
    """Strike a judged seat from the shares, and say whether it was the evaluator's own."""
    if not desk.has_share:
        return False
    take = "DELETE FROM assessments_assignment WHERE item_id = %s AND evaluator_id = %s"
    if is_own := desk.execute(take, item_id, desk.evaluator_id):
        desk.assigned -= 1
    else:
        owners = desk.rows(
            """SELECT a.evaluator_id, a.vacancies FROM assessments_assignment a
               LEFT JOIN assessments_showing s ON s.item_id = a.item_id AND s.evaluator_id = a.evaluator_id
                                              AND s.attempt = 0 AND s.state = 'held'
               WHERE a.item_id = %s ORDER BY s.id IS NOT NULL, a.id DESC""",
            item_id,
        )
        # Unless the seat was in nobody's share, it relieves someone who does not have the pair on screen.
        if owners and len(owners) >= owners[0][1]:
            desk.execute(take, item_id, owners[0][0])
            desk.execute(
                "UPDATE assessments_evaluator SET assigned = assigned - 1 WHERE id = %s", owners[0][0]
            )
    if desk.overlap > 1:
        desk.execute(
            "UPDATE assessments_assignment SET vacancies = vacancies - 1 WHERE item_id = %s", item_id
        )
    return bool(is_own)


def _reserve(desk: Desk) -> int:
    """Returns how many pairs they then hold, practice aside."""
    if desk.answered == 0:
        for probe_id in probes.unseen_practice(desk):
            _show(desk, probes.Subject(probe_id=probe_id))
    holding = count_held(desk)
    wanted = PAIRS_AHEAD if desk.quota is None else min(PAIRS_AHEAD, desk.quota - desk.answered)
    item_ids = _next_items(desk, wanted - holding, holding) if holding < wanted else []
    for turn, item_id in enumerate(item_ids, desk.answered + holding):
        if extra := probes.due(desk, turn):
            _show(desk, extra)
        else:
            desk.execute("UPDATE assessments_item SET vacancies = vacancies - 1 WHERE id = %s", item_id)
            _show(desk, probes.Subject(item_id=item_id))
    return holding + len(item_ids)


def count_held(desk: Desk) -> int:
    [(count,)] = desk.rows(
        """SELECT COUNT(*) FROM assessments_showing s LEFT JOIN assessments_probe p ON p.id = s.probe_id
           WHERE s.evaluator_id = %s AND s.state = 'held' AND COALESCE(p.kind, '') <> 'practice'""",
        desk.evaluator_id,
    )
    return count


def is_end_in_sight(desk: Desk, ahead: int) -> bool:
    """Whether no pair follows those that they hold. Other people's are handed out only after their own."""
    return ahead < PAIRS_AHEAD and not (desk.assigned and _vacant(desk, NEXT_ITEMS, desk.campaign_id, 1))


def _vacant(desk: Desk, query: str, among: int, count: int) -> list[int]:
    return [pk for (pk,) in desk.rows(query, among, desk.evaluator_id, desk.evaluator_id, count)]


def _next_items(desk: Desk, count: int, holding: int) -> list[int]:
    """From their own share while it lasts, and then from anyone's."""
    while desk.has_share and desk.assigned:
        if (found := _vacant(desk, NEXT_OWN_ITEMS, desk.evaluator_id, count)) or holding:
            return found
        if not seats.reclaim(desk.campaign(), desk.evaluator_id):
            break
        desk.reload()
    if len(found := _vacant(desk, NEXT_ITEMS, desk.campaign_id, count)) == count:
        return found
    if desk.adaptive:
        adaptive.extend(desk.campaign())
    else:
        seats.release_abandoned(desk.campaign_id)
    desk.reload()
    return _vacant(desk, NEXT_ITEMS, desk.campaign_id, count) if desk.gets_pairs else []


def _show(desk: Desk, what: probes.Subject) -> None:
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
