"""How many calls may be under way, and when the next may start. All calls slow down together."""

FIRST_WAIT = 0.5  # seconds
MINUTE = 60.0


def backoff(failures: int) -> float:
    return min(FIRST_WAIT * 2 ** min(failures - 1, 10), MINUTE / 6)


class Pace:
    def __init__(self, concurrency: int, per_minute: int | None) -> None:
        self.most = self.width = concurrency
        self.gap = MINUTE / per_minute if per_minute else 0.0
        self.next_start = 0.0
        self.pauses = 0  # since the last reply
        self.paused_at = 0.0
        self.replies = 0  # since the width changed
        self.rounds = 1  # of replies, before one more call at once is tried
        self.widened = False

    def started(self, now: float) -> None:
        self.next_start = now + self.gap

    def replied(self) -> None:
        self.pauses = 0
        self.replies += 1
        if self.width < self.most and self.replies >= self.width * self.rounds:
            if self.widened:
                self.rounds = 1
            self.width, self.replies, self.widened = self.width + 1, 0, True

    def narrow(self) -> None:
        """Once for each call turned away, which leaves those taken. A limit met again is tried less often."""
        if self.widened:
            self.rounds = min(self.rounds * 2, 16)
        self.width, self.replies, self.widened = max(1, self.width - 1), 0, False

    def pause(self, now: float, started: float, asked: float | None) -> None:
        if started >= self.paused_at:  # Calls that were turned away together count once.
            self.pauses, self.paused_at = self.pauses + 1, now
        self.next_start = max(self.next_start, now + (backoff(self.pauses) if asked is None else asked))
