"""Handing out tasks. Everything here runs in the transaction that locked the session."""

import secrets

from assessments.campaigns import seats, shares
from assessments.models import Campaign

from . import probes, sql
from .probes import Turn
from .session import Session

# Enough to judge through a slow or dropped connection, and few enough not to starve a small campaign.
TASKS_AHEAD = 5


def top_up(session: Session) -> None:
    """Reserve tasks until the evaluator holds a few, and note when their work is done."""
    if session.has_crowd and session.gets_tasks and session.was_away:
        shares.redeal(session.campaign_id)
        session.dealing = Campaign.Dealing.DUE
    if session.dealing == Campaign.Dealing.DUE and session.state != Campaign.State.CLOSED:
        shares.deal_if_due(session.campaign_id)
        session.reload()
    holding = _reserve(session) if session.gets_tasks else None
    is_at_quota = session.quota is not None and session.answered >= session.quota
    has_no_more = holding == 0 or (not session.assigned and session.may_stop)
    if not session.finished and session.answered and (is_at_quota or has_no_more):
        session.finished = True
        session.update("evaluator", session.evaluator_id, finished=True)
        if session.assigned:  # Skips or checks have used up the quota.
            shares.redeal(session.campaign_id)


def fill_seat(session: Session, item_id: int) -> None:
    """Strike a seat that was held and is now judged from the shares."""
    if session.has_share and session.execute(sql.UNASSIGN, item_id, session.evaluator_id):
        session.assigned -= 1
    elif session.has_share and (owners := session.rows(sql.OWNERS, item_id)):
        owner, vacancies = owners[0]
        if len(owners) >= vacancies:  # Otherwise the seat was in nobody's share.
            session.execute(sql.UNASSIGN, item_id, owner)
            session.update("evaluator", owner, {"assigned": -1})
    else:  # Meanwhile an import, or someone who counts again, may have filled its seats.
        session.execute(sql.NOTE_SURPLUS, session.campaign_id, item_id, item_id)
    if session.has_share and session.overlap > 1:
        session.execute(sql.MARK_STARTED, item_id)


def count_held(session: Session) -> int:
    return session.rows(sql.COUNT_HELD, session.evaluator_id)[0][0]


def is_end_in_sight(session: Session, ahead: int) -> bool:
    """Whether no task follows those that they hold. Other people's are handed out only after their own."""
    return ahead < TASKS_AHEAD and not (session.assigned and _vacant(session, 1))


def _reserve(session: Session) -> int:
    """Returns how many tasks they then hold, practice aside."""
    if session.answered == 0:
        for practice in probes.unseen_practice(session):
            _show(session, practice)
    holding = count_held(session)
    wanted = TASKS_AHEAD if session.quota is None else min(TASKS_AHEAD, session.quota - session.answered)
    item_ids = _next_items(session, wanted - holding, holding) if holding < wanted else []
    for number, item_id in enumerate(item_ids, session.answered + holding):
        if not (turn := probes.due(session, number)):
            session.execute(sql.HOLD_SEAT, item_id)
        _show(session, turn or Turn(item_id))
    return holding + len(item_ids)


def _next_items(session: Session, count: int, holding: int) -> list[int]:
    """From their own share while it lasts, and then from anyone's."""
    while session.assigned and session.has_share:
        if (found := _vacant(session, count, own=True)) or holding:
            return found
        if not seats.reclaim(session.campaign(), session.evaluator_id):
            break
        session.reload()
    found = _vacant(session, count)
    if len(found) == count or ((found or holding) and not session.adaptive):
        return found
    if session.adaptive:
        session.protocol.extend(session.campaign())
    else:  # Before they are told that nothing is left. Otherwise the worker sees to it.
        seats.release_abandoned(session.campaign_id)
    session.reload()
    return _vacant(session, count) if session.gets_tasks else []


def _vacant(session: Session, count: int, own: bool = False) -> list[int]:
    person = session.evaluator_id
    query, among = (sql.NEXT_OWN_ITEMS, person) if own else (sql.NEXT_ITEMS, session.campaign_id)
    return [pk for (pk,) in session.rows(query, among, person, person, count)]


def _show(session: Session, turn: Turn) -> None:
    columns = {
        "evaluator_id": session.evaluator_id,
        "key": secrets.randbits(53),  # the most that JavaScript holds exactly
        "item_id": turn.item_id,
        "probe_id": turn.probe_id,
        "attempt": 1 if turn.repeats else 0,
        **session.protocol.arrange(turn.repeats),
    }
    session.execute(sql.show(tuple(columns)), *columns.values())
