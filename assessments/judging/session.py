"""An evaluator at work: all that one request needs to know of them and their campaign."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.utils import timezone

from assessments import protocols
from assessments.models import Campaign
from assessments.models.campaigns import AWAY_AFTER
from assessments.protocols.base import Columns, Protocol, Task

from . import sql


class Refusal(Exception):
    """A request that would fail again if it were sent again."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


@dataclass(slots=True)
class Session:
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
    protocol_name: str
    state: str
    adaptive: bool
    overlap: int
    planned: int
    check_rate: int
    repeat_rate: int
    completion_code: str
    completion_url: str
    has_crowd: bool
    dealing: str
    reused: int

    @classmethod
    def find(cls, cursor: Any, token: str) -> "Session":
        cursor.execute(sql.SESSION, [token])
        if not (found := cursor.fetchall()):
            message = "This link is not valid. Ask the project lead for a new one."
            raise Refusal(401, "not_authenticated", message)
        return cls(cursor, *found[0])

    @classmethod
    def lock(cls, cursor: Any, token: str, changes_report: bool) -> "Session":
        """Also makes the campaign's other writers wait until this transaction ends."""
        cursor.execute(sql.LOCK_CAMPAIGN, [int(changes_report), token])
        return cls.find(cursor, token)

    def reload(self) -> None:
        """After anything that may have changed the evaluator or the campaign."""
        fresh = self.find(self.cursor, self.token)
        for name in self.__slots__:
            setattr(self, name, getattr(fresh, name))

    def rows(self, statement: str, *values: Any) -> list[tuple[Any, ...]]:
        self.cursor.execute(statement, values)
        return self.cursor.fetchall()

    def execute(self, statement: str, *values: Any) -> int:
        """Returns how many rows it changed."""
        self.cursor.execute(statement, values)
        return self.cursor.rowcount

    def update(self, table: str, pk: int, add: Columns | None = None, **columns: Any) -> None:
        add = add or {}
        self.execute(sql.update(table, tuple(columns), tuple(add)), *columns.values(), *add.values(), pk)

    def mark_present(self, add: Columns | None = None, **columns: Any) -> None:
        now = self.cursor.db.ops.adapt_datetimefield_value(timezone.now())
        self.update("evaluator", self.evaluator_id, add, last_seen=now, **columns)

    def campaign(self) -> Campaign:
        return Campaign.objects.get(pk=self.campaign_id)

    def held(self) -> list[Task]:
        """Practice comes first, even if the lead added it after the link was opened."""
        return sorted(self._tasks(sql.HELD), key=lambda task: not task.is_practice)

    def task(self, key: int) -> Task:
        if key >= 2**63 or not (found := self._tasks(sql.BY_KEY, key)):
            raise Refusal(404, "not_found", "You were not given this task.")
        return found[0]

    def _tasks(self, condition: str, *values: Any) -> list[Task]:
        protocol = self.protocol
        rows = self.rows(_select_tasks(protocol, condition), self.campaign_id, self.evaluator_id, *values)
        return [protocol.task(*row, cursor=self.cursor) for row in rows]

    @property
    def protocol(self) -> Protocol:
        return protocols.named(self.protocol_name)

    @property
    def gets_tasks(self) -> bool:
        is_paid_off = self.finished and self.is_participant and self.has_completion
        return self.state == Campaign.State.OPEN and not self.left_out and not is_paid_off

    @property
    def seconds_away(self) -> float:
        """Since the request before this one."""
        now = timezone.now()
        # SQLite hands back times in UTC without saying so.
        return max(0, (now - (self.last_seen or now).replace(tzinfo=UTC)).total_seconds())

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
        """How many tasks this evaluator should expect in all; None where nobody can know."""
        if self.may_stop:
            # Checks and repeats come on top. Counted from the start, so that the number stays still.
            turns = self._turns(min(self.judged, self.answered) + self.assigned) if self.assigned else 1
            share = max(turns, self.answered + self.assigned)
        elif self.adaptive or self.dealing in (Campaign.Dealing.QUEUED, Campaign.Dealing.RUNNING):
            return self.quota
        else:
            share = self._turns(min(self.planned // self.overlap, max(self.planned - self.reused, 0)))
        return share if self.quota is None else min(share, self.quota)

    def _turns(self, items: int) -> int:
        return -(-items * 100 // (100 - self.check_rate - self.repeat_rate))


@cache
def _select_tasks(protocol: Protocol, condition: str) -> str:
    return sql.TASKS.format(columns=protocol.task_columns, joins=protocol.task_joins, condition=condition)
