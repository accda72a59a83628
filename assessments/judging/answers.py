"""Recording what an evaluator says of a pair. Runs in the transaction that took the desk."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import timezone

from assessments.campaigns import seats
from assessments.models import Campaign, Judgment, Showing
from assessments.models.judgments import CHOICES, verdict_of
from assessments.protocols.pairwise.pairs import Pair, choice_of

from . import pool
from .desk import Desk, Refusal

MAX_TEXT = 2000
# Longer than this on one pair is taken for a pause, and is not paid as active time.
MAX_ACTIVE_SECONDS = 180
State = Showing.State
# What a correction of only one part leaves as it is stored.
KEPT = {"": (), "choice": ("comment", "reasons"), "notes": ("choice", "skip")}


@dataclass
class Answer:
    choice: str = ""
    skip: str = ""
    comment: str = ""
    reasons: list[str] = field(default_factory=list)
    seconds: float | None = None
    correction: bool = True
    only: str = ""

    @property
    def content(self) -> dict[str, Any]:
        return {"choice": self.choice, "skip": self.skip, "comment": self.comment, "reasons": self.reasons}

    @classmethod
    def parse(cls, body: bytes) -> "Answer":
        try:
            data = json.loads(body)
            answer = cls(**{key: data[key] for key in cls.__annotations__ if data.get(key) is not None})
        except (ValueError, AttributeError, RecursionError):
            raise _invalid("The body must be a JSON object.") from None
        if not isinstance(answer.reasons, list) or not isinstance(answer.correction, bool):
            raise _invalid("reasons must be a list, and correction true or false.")
        if not all(map(_is_text, [answer.choice, answer.skip, answer.comment, *answer.reasons])):
            raise _invalid(f"choice, skip, comment and reasons must be texts of up to {MAX_TEXT} characters.")
        if not (answer.choice in CHOICES and not answer.skip) and not (answer.skip and not answer.choice):
            raise _invalid('Send either a choice ("left", "tied" or "right") or a reason to skip.')
        if not isinstance(answer.only, str) or answer.only not in KEPT:
            raise _invalid('only must be "choice" or "notes".')
        if answer.seconds is not None and not (
            type(answer.seconds) in (int, float) and 0 <= answer.seconds < 1e9
        ):
            raise _invalid("seconds must be a number that is not negative.")
        return answer


def record(desk: Desk, pair: Pair, answer: Answer) -> dict[str, Any]:
    """Store a first answer or a correction, and say what the pair has now. Repeating it changes nothing."""
    answer.comment, answer.reasons = answer.comment.strip(), _offered(desk, answer.reasons)
    if earlier := stored(desk, pair):
        answer = replace(answer, **{key: earlier[key] for key in KEPT[answer.only]})
    if earlier and earlier != answer.content and not answer.correction:
        # It is from a page left open on another device, or was overtaken by its correction.
        return {"stored": earlier, "overtaken": True}
    if earlier != answer.content:
        _store(desk, pair, answer)
    return {"stored": answer.content}


def stored(desk: Desk, pair: Pair) -> dict[str, Any] | None:
    """The content of the answer that a pair has. An imported verdict is one too."""
    if pair.state not in (State.ANSWERED, State.SKIPPED):
        return None
    judgments = Judgment.objects.filter(item=pair.item_id, evaluator=desk.evaluator_id, attempt=pair.attempt)
    if pair.item_id and (judgment := judgments.first()):
        return Answer(
            choice_of(judgment.verdict, pair.swapped), "", judgment.comment, judgment.reasons
        ).content
    showing = Showing.objects.get(pk=pair.showing_id)
    return Answer(showing.choice, showing.skip_reason, showing.comment, showing.reasons).content


def count_late(desk: Desk) -> int:
    return Judgment.objects.filter(campaign=desk.campaign_id, evaluator=desk.evaluator_id, spare=True).count()


def mark_present(desk: Desk) -> None:
    desk.execute(
        "UPDATE assessments_evaluator SET last_seen = %s WHERE id = %s", _now(desk), desk.evaluator_id
    )


def _store(desk: Desk, pair: Pair, answer: Answer) -> None:
    if pair.state == State.ANSWERED:
        if answer.skip:
            raise Refusal(409, "already_judged", "This pair has a verdict, so it cannot be skipped.")
        if desk.state == Campaign.State.CLOSED:
            raise Refusal(409, "closed", "The campaign is closed, so answers cannot be changed.")
    elif answer.seconds is None:
        answer.seconds = desk.seconds_away
    makes_judgment = pair.item_id and answer.choice
    desk.execute(
        """UPDATE assessments_showing SET state = %s, choice = %s, skip_reason = %s, comment = %s,
               reasons = %s
           WHERE id = %s""",
        "skipped" if answer.skip else "answered",
        answer.choice,
        answer.skip,
        *(("", "[]") if makes_judgment else (answer.comment, json.dumps(answer.reasons))),
        pair.showing_id,
    )
    counts = bool(answer.choice) and pair.is_item and pair.state == State.HELD
    if makes_judgment:
        _store_judgment(desk, pair, answer, spare=pair.is_item and not counts)
    was_own = counts and pair.item_id and pool.fill_seat(desk, pair.item_id)
    _tally(desk, pair, answer, counts)
    if counts and not was_own:
        _note_surplus(desk, pair)
    if pair.item_id and pair.is_item and not counts and pair.state != State.ANSWERED:
        # A skip frees a seat, and a late verdict gets one if one is free.
        seats.reopen(desk.campaign(), [pair.item_id])
        desk.reload()


def _store_judgment(desk: Desk, pair: Pair, answer: Answer, spare: bool) -> None:
    desk.execute(
        """INSERT INTO assessments_judgment (campaign_id, item_id, evaluator_id, verdict, attempt, spare,
                                             swapped, seconds, comment, reasons, created)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
           ON CONFLICT (item_id, evaluator_id, attempt)
           DO UPDATE SET verdict = excluded.verdict, comment = excluded.comment,
                         reasons = excluded.reasons""",
        desk.campaign_id,
        pair.item_id,
        desk.evaluator_id,
        verdict_of(answer.choice, pair.swapped),
        pair.attempt,
        spare,
        pair.swapped,
        answer.seconds,
        answer.comment,
        json.dumps(answer.reasons),
        _now(desk),
    )


def _tally(desk: Desk, pair: Pair, answer: Answer, counts: bool) -> None:
    is_new = pair.state in (State.HELD, State.RELEASED)
    real = int(not pair.is_practice)
    seconds = (answer.seconds or 0) if is_new else 0
    desk.answered += real * is_new
    desk.judged += counts
    desk.execute(
        """UPDATE assessments_evaluator SET last_seen = %s, answered = %s, judged = %s, assigned = %s,
               lefts = lefts + %s, rights = rights + %s, hasty = hasty + %s,
               active_seconds = active_seconds + %s
           WHERE id = %s""",
        _now(desk),
        desk.answered,
        desk.judged,
        desk.assigned,
        real * ((answer.choice == "left") - (pair.choice == "left")),
        real * ((answer.choice == "right") - (pair.choice == "right")),
        real * (is_new and seconds < _least_seconds(pair)),
        min(seconds, MAX_ACTIVE_SECONDS),
        desk.evaluator_id,
    )


def _note_surplus(desk: Desk, pair: Pair) -> None:
    """While the pair was held, an import or someone who counts again may have filled its seats."""
    desk.execute(
        """UPDATE assessments_campaign SET surplus = surplus + 1
           WHERE id = %s AND (SELECT seats FROM assessments_item WHERE id = %s) < (
               SELECT COUNT(*) FROM assessments_judgment j
               WHERE j.item_id = %s AND j.attempt = 0 AND NOT j.spare
                 AND NOT (SELECT left_out FROM assessments_evaluator WHERE id = j.evaluator_id))""",
        desk.campaign_id,
        pair.item_id,
        pair.item_id,
    )


def _least_seconds(pair: Pair) -> float:
    """Faster than this, nobody has even skimmed both translations."""
    return min(1 + (len(pair.text1) + len(pair.text2)) / 400, 4)


def _offered(desk: Desk, reasons: list[str]) -> list[str]:
    """A reason that the lead has since removed must not cost the verdict, so it is dropped, not refused."""
    if not reasons:
        return []
    offered = Campaign.objects.values_list("reasons", flat=True).get(pk=desk.campaign_id)
    return [reason for reason in offered if reason in reasons]


def _now(desk: Desk) -> Any:
    return desk.cursor.db.ops.adapt_datetimefield_value(timezone.now())


def _is_text(value: object) -> bool:
    """Databases take neither NUL nor half of a surrogate pair."""
    return isinstance(value, str) and len(value) <= MAX_TEXT and not re.search("[\0\ud800-\udfff]", value)


def _invalid(message: str) -> Refusal:
    return Refusal(400, "invalid", message)
