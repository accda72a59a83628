"""Many calls at once: which goes next, which is tried again, and when the run gives up.

Threads only wait for the endpoint. Everything is decided on the caller's thread.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from assessments.errors import InputError
from metrics.scoring.base import Input

from ..base import Answer, Host
from . import pace as timing
from .asking import PLAIN, UNFORMATTED, Form
from .failures import Cause, Failure

TRIES = {Cause.REPLY: 3, Cause.RATE: 8, Cause.SERVER: 5, Cause.TIMEOUT: 3, Cause.CONNECTION: 4}
# Segments on which the endpoint fails, with no reply between, before it is to blame. Rejections are quick and
# free, and a resumed run begins with all that were rejected before.
DOUBTS, DOUBTS_IF_REJECTED = 5, 100
HOPELESS = 32  # inputs in a row without a usable reply, after which asking twice is a waste
LOOK_EVERY_SECONDS = 0.2  # whether a run that waits was cancelled


@dataclass(eq=False)
class Call:
    given: Input
    first: float  # when it was first sent
    form: Form = field(default_factory=Form)
    started: float = 0.0
    due: float = 0.0
    failures: Counter[Cause] = field(default_factory=Counter)


class Calls:
    def __init__(self, ask: Callable[[Input, Form], Answer | Failure], pace: timing.Pace, host: Host) -> None:
        self.ask, self.pace, self.host = ask, pace, host
        self.finished: SimpleQueue[tuple[Call, Answer | Failure | Exception]] = SimpleQueue()
        self.running: set[Call] = set()
        self.waiting: list[Call] = []
        self.upcoming: Input | None = None
        self.form = Form()  # the first that the endpoint took
        self.last_reply = 0.0
        self.limited_since: float | None = None
        self.doubts: set[str] = set()
        self.unusable = 0
        self.stopped = False
        self.error: Exception | None = None

    def answers(self, inputs: Iterable[Input]) -> Iterator[tuple[Input, Answer]]:
        inputs = iter(inputs)
        self.upcoming = next(inputs, None)
        ready: list[tuple[Input, Answer]] = []
        while True:
            try:
                wake = self.start_calls(inputs)  # First, so that they run while the caller stores answers.
            except Exception as error:  # What is under way has been paid for.
                wake = None
                self.stop(error)
            yield from ready
            if not self.running and wake is None:
                break
            ready = [
                (call.given, answer) for call, got in self.arrived(wake) if (answer := self.settle(call, got))
            ]
        if self.error:
            raise self.error

    def start_calls(self, inputs: Iterator[Input]) -> float | None:
        """Gives the time at which another can start, unless that takes a call's end."""
        while not (self.stopped or self.host.cancelled.is_set()) and len(self.running) < self.pace.width:
            now = monotonic()
            # New inputs pass those that wait, but a dead endpoint must not use them all up.
            given = self.upcoming if len(self.waiting) < 4 * self.pace.most else None
            call = min(self.waiting, key=lambda call: call.due, default=None)
            if given is not None and (call is None or call.due > now):
                call = Call(given, now)
            if call is None:
                break
            if (start := max(call.due, self.pace.next_start)) > now:
                return min(start, now + LOOK_EVERY_SECONDS)
            if not self.host.may_call():
                self.stop()
                break
            call.started = now
            call.form = call.form.at_least(self.form)
            self.pace.started(now)
            self.running.add(call)
            Thread(target=self.send, args=[call], daemon=True).start()
            if call in self.waiting:
                self.waiting.remove(call)
            else:
                self.upcoming = next(inputs, None)
        return None

    def send(self, call: Call) -> None:
        try:
            self.finished.put((call, self.ask(call.given, call.form)))
        except Exception as error:
            self.finished.put((call, error))

    def arrived(self, wake: float | None) -> Iterator[tuple[Call, Answer | Failure | Exception]]:
        try:
            yield self.finished.get(timeout=None if wake is None else max(0, wake - monotonic()))
            while True:
                yield self.finished.get_nowait()
        except Empty:
            return

    def stop(self, error: Exception | None = None) -> None:
        self.stopped, self.error = True, self.error or error

    def settle(self, call: Call, outcome: Answer | Failure | Exception) -> Answer | None:
        """None if the input has no answer yet."""
        self.running.remove(call)
        if isinstance(outcome, Exception):
            self.stop(outcome)
            return None
        if isinstance(outcome, Answer):
            self.replied(call)
            self.unusable = 0
            return outcome
        if outcome.cause is Cause.SETTINGS:
            self.stop(InputError(outcome.problem))
        elif self.simplify(call, outcome) or self.try_again(call, outcome):
            self.waiting.append(call)
        else:
            if outcome.cause not in (Cause.REPLY, Cause.TEXT):
                self.doubt(call, outcome)
            return Answer(problem=outcome.problem)
        return None

    def replied(self, call: Call) -> None:
        if not self.last_reply:
            self.form = call.form._replace(again=False)
        self.last_reply, self.limited_since = monotonic(), None
        self.doubts.clear()
        # Calls that started later may yet be turned away.
        midway = (call.started + self.last_reply) / 2
        self.pace.replied(call.started, 1 + sum(other.started < midway for other in self.running))

    def doubt(self, call: Call, failure: Failure) -> None:
        """While other calls get replies, the fault is this segment's."""
        if self.last_reply < call.first:
            self.doubts.add(call.given.source)
        unreachable = failure.cause is Cause.CONNECTION and self.last_reply < call.started
        if unreachable or len(self.doubts) >= (
            DOUBTS_IF_REJECTED if failure.cause is Cause.REQUEST else DOUBTS
        ):
            self.stop(InputError(failure.problem))

    def simplify(self, call: Call, failure: Failure) -> bool:
        """Whether the request can be put in a way that the endpoint may like better."""
        form = call.form.without(failure.options)
        if failure.cause is Cause.REQUEST:
            form = form.at_least(self.form)
            if form == call.form and not self.last_reply:  # It does not say what it dislikes.
                form = PLAIN if form.format == PLAIN.format else form.at_least(UNFORMATTED)
        changed, call.form = form != call.form, form
        return changed

    def try_again(self, call: Call, failure: Failure) -> bool:
        """If so, it sets how and when."""
        now, cause = monotonic(), failure.cause
        call.failures[cause] += 1
        count = call.failures[cause]
        tries_left = count < TRIES.get(cause, 1)
        call.due = now + timing.backoff(count)
        if cause is Cause.RATE or failure.wait:
            self.slow_down(call, failure, now)
        match cause:
            case Cause.REPLY:
                self.replied(call)
                self.unusable += not tries_left
                call.form, call.due = call.form._replace(again=True), now
                return tries_left and self.unusable < HOPELESS
            case Cause.TIMEOUT:  # A small server may be queueing them.
                self.pace.narrow(self.pace.width - 1)
                self.doubt(call, failure)
            case Cause.RATE:  # Most limits are by the minute.
                return tries_left or now - call.first < 1.1 * timing.MINUTE
            case Cause.SERVER | Cause.CONNECTION if 0 < self.last_reply < call.started:
                if cause is Cause.CONNECTION or self.waiting:  # An outage may be a restart.
                    return tries_left or now - call.first < timing.MINUTE / 2
        return tries_left

    def slow_down(self, call: Call, failure: Failure, now: float) -> None:
        self.limited_since = self.limited_since or now
        wait = failure.wait or 0
        if wait > 10 * timing.MINUTE:
            self.stop(InputError(f"{failure.problem} It asks for a wait of {wait / 60:,.0f} minutes."))
        elif now - self.limited_since > 2.5 * timing.MINUTE:
            self.stop(InputError(failure.problem))
        self.pace.turned_away(now, call.started, failure.wait)
        self.host.report("Waiting, as the endpoint asks")
        # After a second time, others go first: the limit may be one that only this segment exceeds.
        again = call.failures[failure.cause] - 1
        call.due = self.pace.next_start + (timing.backoff(again) if again else 0)
