"""An evaluator at work: all that one request needs to know of them and their campaign."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone

from assessments.models import Campaign
from assessments.models.campaigns import AWAY_AFTER


class Refusal(Exception):
    """A request that would fail again if it were sent again."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


@dataclass(slots=True)
class Desk:
    """Speaks plain SQL through one cursor, since ORM queries would take most of a verdict's time."""

    cursor: Any
    token: str
    evaluator_id: int
    answered: int
    judged: int
    assigned: int
    finished: bool
    is_participant: bool
    left_out: bool
    last_seen: datetime | None
    quota: int | None
    campaign_id: int
    test_set_id: int
    state: str
    prompt: str
    adaptive: bool
    overlap: int
    planned: int
    check_rate: int
    repeat_rate: int
    completion_code: str
    completion_url: str
    has_crowd: bool
    dealing: str

    def rows(self, statement: str, *values: Any) -> list[tuple[Any, ...]]:
        self.cursor.execute(statement, values)
        return self.cursor.fetchall()

    def execute(self, statement: str, *values: Any) -> int:
        """Returns how many rows it changed."""
        self.cursor.execute(statement, values)
        return self.cursor.rowcount

    def reload(self) -> None:
        """After anything that may have changed the evaluator or the campaign."""
        fresh = find(self.cursor, self.token)
        for name in self.__slots__:
            setattr(self, name, getattr(fresh, name))

    def campaign(self) -> Campaign:
        return Campaign.objects.get(pk=self.campaign_id)

    @property
    def gets_pairs(self) -> bool:
        is_paid_off = self.finished and self.is_participant and self.has_completion
        return self.state == Campaign.State.OPEN and not self.left_out and not is_paid_off

    @property
    def seconds_away(self) -> float:
        """Since the request before this one."""
        # SQLite hands back times in UTC without saying so.
        return (
            max(0, (timezone.now() - self.last_seen.replace(tzinfo=UTC)).total_seconds())
            if self.last_seen
            else 0
        )

    @property
    def was_away(self) -> bool:
        return self.last_seen is None or self.seconds_away > AWAY_AFTER.total_seconds()

    @property
    def has_share(self) -> bool:
        return self.dealing in Campaign.HAS_SHARES

    @property
    def may_stop(self) -> bool:
        """Whether their work is done with their share. A completion code is earned by going on to the end."""
        return self.dealing == Campaign.Dealing.DONE and not (self.has_completion or self.is_participant)

    @property
    def has_completion(self) -> bool:
        return bool(self.completion_code or self.completion_url)

    @property
    def share(self) -> int | None:
        """How many pairs this evaluator should expect in all; None where nobody can know."""
        if self.may_stop:
            # Checks and repeats come on top. Counted from the start, so that the number stays still.
            turns = self._turns(min(self.judged, self.answered) + self.assigned) if self.assigned else 1
            share = max(turns, self.answered + self.assigned)
        elif self.adaptive or self.dealing in (Campaign.Dealing.QUEUED, Campaign.Dealing.RUNNING):
            return self.quota
        else:
            share = self._turns(self.planned // self.overlap)
        return share if self.quota is None else min(share, self.quota)

    def _turns(self, items: int) -> int:
        return -(-items * 100 // (100 - self.check_rate - self.repeat_rate))


def take(cursor: Any, token: str, changes_report: bool) -> Desk:
    """Find the token's desk, and make the campaign's other writers wait until this transaction ends."""
    cursor.execute(
        """UPDATE assessments_campaign SET revision = revision + %s
           WHERE id = (SELECT campaign_id FROM assessments_evaluator WHERE token = %s)""",
        [int(changes_report), token],
    )
    return find(cursor, token)


def find(cursor: Any, token: str) -> Desk:
    cursor.execute(
        """SELECT e.token, e.id, e.answered, e.judged, e.assigned, e.finished, e.participant <> '',
                  e.left_out, e.last_seen, COALESCE(e.quota, c.quota),
                  c.id, c.test_set_id, c.state, c.prompt, c.adaptive, c.overlap, c.planned, c.check_rate,
                  c.repeat_rate, c.completion_code, c.completion_url, c.max_participants > 0, c.dealing
           FROM assessments_evaluator e JOIN assessments_campaign c ON c.id = e.campaign_id
           WHERE e.token = %s""",
        [token],
    )
    found = cursor.fetchall()
    if not found:
        raise Refusal(401, "not_authenticated", "This link is not valid. Ask the project lead for a new one.")
    return Desk(cursor, *found[0])
