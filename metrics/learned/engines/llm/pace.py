"""How many calls may be under way, for how long, and when the next may start. All slow down together."""

FIRST_WAIT = 0.5  # seconds
MINUTE = 60.0


def backoff(failures: int) -> float:
    return min(FIRST_WAIT * 2 ** min(failures - 1, 10), MINUTE / 6)


class Pace:
    """A 429 does not say which limit was met. One on calls at once shows in how many the endpoint takes, and
    one on their rate in that it turns most away. A stray 429 shows in neither, and costs only a pause."""

    def __init__(self, concurrency: int, per_minute: int | None, timeout: float) -> None:
        self.timeout = timeout
        self.slowest = 0.0  # seconds, of a reply
        self.most = self.width = concurrency
        self.gap = MINUTE / per_minute if per_minute else 0.0
        self.next_start = 0.0
        self.paused_at = 0.0
        self.pauses = 0  # since the last reply
        self.taken = 1  # the most calls that it was seen to work on at once
        self.excess = 0  # of calls turned away over replies, lately
        self.replies = 0  # since the width changed
        self.rounds = 1  # of replies, before one more call at once is tried
        self.widened = False

    def patience(self, timeouts: int) -> float:
        """Seconds to wait for a reply. A call that takes ten times as long as any other is stuck."""
        usual = max(10 * self.slowest, self.timeout / 8) if self.slowest else self.timeout
        return min(usual * (1 + timeouts), self.timeout)

    def started(self, now: float) -> None:
        self.next_start = now + self.gap

    def replied(self, started: float, at_once: int) -> None:
        self.pauses, self.excess, self.taken = 0, max(0, self.excess - 1), max(self.taken, at_once)
        self.replies += 1
        if started < self.paused_at and self.width > self.taken:
            self.narrow(self.taken)
        elif self.width < self.most and self.replies >= self.width * self.rounds:
            if self.widened:
                self.rounds = 1
            self.width, self.replies, self.widened = self.width + 1, 0, True

    def turned_away(self, now: float, started: float, wait: float | None) -> None:
        if started >= self.paused_at:  # Calls that were sent together count once.
            self.pauses, self.paused_at = self.pauses + 1, now
        self.next_start = max(self.next_start, now + (backoff(self.pauses) if wait is None else wait))
        if self.excess < self.most:
            self.excess += 1
        else:
            self.narrow(self.width - 1)

    def narrow(self, width: int) -> None:
        if self.widened:  # A limit that is met again is tried less often.
            self.rounds = min(self.rounds * 2, 16)
        self.width, self.replies, self.widened = max(1, width), 0, False
        self.taken = min(self.taken, self.width)
