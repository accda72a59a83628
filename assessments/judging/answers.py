"""Saving what an evaluator says of a task. Runs in the transaction that locked the session."""

import json
from typing import Any

from assessments.campaigns import judgments, seats
from assessments.models import Campaign, Judgment, Showing
from assessments.protocols.base import Columns, Task
from assessments.reuse import following

from . import pool
from .schema import Answer
from .session import Refusal, Session

# Longer than this on one decision is taken for a pause, and is not paid as active time.
MAX_ACTIVE_SECONDS = 180
NOTES = {"comment", "reasons"}
State = Showing.State


def record(session: Session, task: Task, answer: Answer) -> dict[str, Any]:
    """Store a first answer or a correction, and say what the task has now. Repeating it changes nothing."""
    answer, earlier = task.checked(answer), stored(session, task)
    changes = {"comment": answer.comment.strip(), "reasons": _offered(session, answer.reasons)}
    if earlier and answer.only:  # Another device may have changed the other part.
        changes |= {key: earlier[key] for key in earlier if (key in NOTES) != (answer.only == "notes")}
    answer = answer.model_copy(update=changes)
    content = answer.model_dump(exclude={"seconds", "correction", "only"})
    if earlier and earlier != content and not answer.correction:
        # It is from a page left open on another device, or was overtaken by its correction.
        return {"stored": earlier, "overtaken": True}
    if earlier != content:
        _store(session, task, answer)
    return {"stored": content}


def stored(session: Session, task: Task) -> dict[str, Any] | None:
    """The content of the answer that a task has. An imported judgment is one too."""
    if task.state not in (State.ANSWERED, State.SKIPPED):
        return None
    judgment = Judgment.objects.filter(pk=task.judgment_id or 0).first()
    row = judgment or Showing.objects.get(pk=task.showing_id)
    skip = row.skip_reason if isinstance(row, Showing) else ""
    return {**task.said(judgment), "skip": skip, "comment": row.comment, "reasons": row.reasons}


def _store(session: Session, task: Task, answer: Answer) -> None:
    if task.state == State.ANSWERED:
        if answer.skip:
            raise Refusal(409, "already_judged", "This task has an answer, so it cannot be skipped.")
        if session.state == Campaign.State.CLOSED:
            raise Refusal(409, "closed", "The campaign is closed, so answers cannot be changed.")
    seconds = session.seconds_away if answer.seconds is None else answer.seconds
    seat = task.item_id if task.attempt == 0 else None  # No repeat, check or practice wants one.
    counts = bool(seat) and task.state == State.HELD and not answer.skip
    of_showing, of_judgment = task.columns(answer)
    habits = {} if task.is_practice else task.habits(answer)  # While the earlier answer is still stored.
    if task.item_id is None or answer.skip:  # There is no judgment to hold the notes.
        of_showing |= {"comment": answer.comment, "reasons": json.dumps(answer.reasons)}
    else:
        of_showing |= {"comment": "", "reasons": "[]"}
        _store_judgment(session, task, answer, of_judgment, seconds, spare=bool(seat) and not counts)
    state = "skipped" if answer.skip else "answered"
    of_showing |= {"state": state, "skip_reason": answer.skip, "given": not answer.skip}
    session.update("showing", task.showing_id, **of_showing)
    if seat and counts:
        pool.fill_seat(session, seat)
    _tally(session, task, habits, seconds, counts)
    if seat and not counts and task.state != State.ANSWERED:
        # A skip frees a seat, and a late judgment gets one if one is free.
        seats.reopen(session.campaign(), [seat])
        session.reload()


def _store_judgment(
    session: Session, task: Task, answer: Answer, own: dict[str, Any], seconds: float, spare: bool
) -> None:
    if task.judgment_id:
        Judgment.objects.filter(pk=task.judgment_id).update(
            comment=answer.comment, reasons=answer.reasons, **own
        )
    else:
        whose = task.item_id, session.evaluator_id, task.attempt
        row = answer.reasons, None, *whose, spare, seconds, answer.comment, None, *own.values()
        judgments.store(session.campaign_id, own, [row])
    task.store_details(answer)
    if task.judgment_id:
        following.corrected(session.campaign(), task.judgment_id)


def _tally(session: Session, task: Task, add: Columns, seconds: float, counts: bool) -> None:
    if task.state in (State.HELD, State.RELEASED):
        add["active_seconds"] = min(seconds, MAX_ACTIVE_SECONDS * task.size)
        if not task.is_practice:
            session.answered += 1
            # Faster than this, nobody has even skimmed the translations.
            add["hasty"] = int(seconds < min(1 + task.characters / 400, 4 * task.size))
    session.judged += counts
    session.mark_present(add, answered=session.answered, judged=session.judged, assigned=session.assigned)


def _offered(session: Session, reasons: list[str]) -> list[str]:
    """A reason that the lead has since removed must not cost the answer, so it is dropped, not refused."""
    return [reason for reason in session.campaign().reasons if reason in reasons] if reasons else []
