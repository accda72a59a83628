"""An evaluator at work: all that one request needs to know of them and their campaign."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assessments.models import Campaign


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
    colleagues: int

    def rows(self, statement: str, *values: Any) -> list[tuple[Any, ...]]:
        self.cursor.execute(statement, values)
        return self.cursor.fetchall()

    def execute(self, statement: str, *values: Any) -> None:
        self.cursor.execute(statement, values)

    @property
    def gets_pairs(self) -> bool:
        return self.state == Campaign.State.OPEN and not self.left_out

    @property
    def has_completion(self) -> bool:
        return bool(self.completion_code or self.completion_url)

    @property
    def share(self) -> int | None:
        """How many pairs this evaluator should expect in all; None where nobody can know."""
        if self.adaptive:
            return self.quota
        # Someone with a quota, or a completion code to earn, cannot stop at an equal part.
        may_stop = self.quota is None and not self.has_completion
        sharers = max(self.overlap, self.colleagues) if may_stop else self.overlap
        real_percent = 100 - self.check_rate - self.repeat_rate
        share = -(-self.planned * 100 // (sharers * real_percent))
        return share if self.quota is None else min(share, self.quota)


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
        """SELECT e.token, e.id, e.answered, e.left_out, e.last_seen, COALESCE(e.quota, c.quota),
                  c.id, c.test_set_id, c.state, c.prompt, c.adaptive, c.overlap, c.planned,
                  c.check_rate, c.repeat_rate, c.completion_code, c.completion_url,
                  (SELECT COUNT(*) FROM assessments_evaluator
                   WHERE campaign_id = c.id AND token IS NOT NULL AND NOT left_out)
           FROM assessments_evaluator e JOIN assessments_campaign c ON c.id = e.campaign_id
           WHERE e.token = %s""",
        [token],
    )
    found = cursor.fetchall()
    if not found:
        raise Refusal(401, "not_authenticated", "This link is not valid. Ask the project lead for a new one.")
    return Desk(cursor, *found[0])
