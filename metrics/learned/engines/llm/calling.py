"""Many calls at once: which goes next, which is tried again, and when the run gives up.

Threads only wait for the endpoint. Everything is decided on the caller's thread.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Event, Thread
from time import monotonic

from assessments.errors import InputError
from metrics.scoring.base import Input

from ..base import Answer, Host
from . import pace as timing
from .asking import PLAIN, UNFORMATTED, Form
from .failures import Cause, Failure

TRIES = {Cause.REPLY: 3, Cause.RATE: 8, Cause.SERVER: 5, Cause.TIMEOUT: 3, Cause.CONNECTION: 4}
# Segments on which the endpoint fails, with no reply between, before it is to blame. Rejections cost nothing.
DOUBTS, DOUBTS_IF_REJECTED = 5, 100
HOPELESS = 32  # inputs in a row without a usable reply, after which asking twice is a waste
LOOK_EVERY_SECONDS = 0.2  # for a cancel, and for calls that are overdue


@dataclass(eq=False)
class Call:
    given: Input
    first: float  # when it was first sent
    form: Form = field(default_factory=Form)
    started: float = 0.0
    outcome: Future[Answer | Failure] = field(default_factory=Future)  # of the latest try
    failed: float = 0.0  # when it first did
    due: float = 0.0
    failures: Counter[Cause] = field(default_factory=Counter)


class Calls:
    def __init__(self, ask: Callable[[Input, Form], Answer | Failure], pace: timing.Pace, host: Host) -> None:
        self.ask, self.pace, self.host = ask, pace, host
        self.arrival = Event()
        self.running: list[Call] = []
        self.waiting: list[Call] = []
        self.upcoming: Input | None = None
        self.form = Form()  # the first that the endpoint took
        self.probing = False  # from a rejected form to the first reply, with one call at a time
        self.last_reply = 0.0
        self.limited_since: float | None = None
        self.doubts: set[str] = set()
        self.unusable = 0
        self.stopped = False
        self.error: BaseException | None = None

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
            self.arrival.wait(LOOK_EVERY_SECONDS if wake is None else min(wake, LOOK_EVERY_SECONDS))
            self.arrival.clear()
            ready = [(call.given, answer) for call in [*self.running] if (answer := self.settle(call))]
        if self.error:
            raise self.error

    def start_calls(self, inputs: Iterator[Input]) -> float | None:
        """Gives the seconds until another can start, unless that takes a call's end."""
        width = 1 if self.probing else self.pace.width
        while not (self.stopped or self.host.cancelled.is_set()) and len(self.running) < width:
            now = monotonic()
            # New inputs pass those that wait, but a dead endpoint must not use them all up.
            given = self.upcoming if len(self.waiting) < 4 * self.pace.most else None
            call = min(self.waiting, key=lambda call: call.due, default=None)
            if given is not None and (call is None or call.due > now):
                call = Call(given, now)
            if call is None:
                break
            if (start := max(call.due, self.pace.next_start)) > now:
                return start - now
            if not self.host.may_call():
                self.stop()
                break
            call.started, call.outcome = now, Future()
            call.form = call.form.at_least(self.form)
            self.pace.started(now)
            self.running.append(call)
            Thread(target=self.send, args=[call.given, call.form, call.outcome], daemon=True).start()
            if call in self.waiting:
                self.waiting.remove(call)
            else:
                self.upcoming = next(inputs, None)
        return None

    def send(self, given: Input, form: Form, outcome: Future[Answer | Failure]) -> None:
        try:
            outcome.set_result(self.ask(given, form))
        except Exception as error:
            outcome.set_exception(error)
        self.arrival.set()

    def outcome_of(self, call: Call) -> Answer | Failure | BaseException | None:
        """The client's own time-out starts afresh with each byte, and gateways send spaces as they wait."""
        if call.outcome.done():
            return call.outcome.exception() or call.outcome.result()
        patience = self.pace.patience(call.failures[Cause.TIMEOUT])
        if monotonic() - call.started < patience:
            return None
        return Failure(Cause.TIMEOUT, f"The endpoint did not answer within {round(patience, 1):g} seconds.")

    def stop(self, error: BaseException | None = None) -> None:
        self.stopped, self.error = True, self.error or error

    def settle(self, call: Call) -> Answer | None:
        """None if the input has no answer yet."""
        if (outcome := self.outcome_of(call)) is None:
            return None
        self.running.remove(call)
        if isinstance(outcome, BaseException):
            self.stop(outcome)
            return None
        if isinstance(outcome, Answer):
            self.replied(call)
            self.unusable = 0
            return outcome
        if outcome.cause is Cause.SETTINGS:
            self.stop(InputError(outcome.problem))
        elif self.simplify(call, outcome):
            self.probing = not self.last_reply
            self.waiting.insert(0, call)  # The same call goes on, until a form is found.
        elif self.try_again(call, outcome):
            self.waiting.append(call)
        else:
            if outcome.cause not in (Cause.REPLY, Cause.TEXT):
                self.doubt(call, outcome)
            return Answer(problem=outcome.problem)
        return None

    def replied(self, call: Call) -> None:
        if not self.last_reply:
            self.form = call.form._replace(again=False)
        self.last_reply, self.limited_since, self.probing = monotonic(), None, False
        self.doubts.clear()
        # Calls that started later may yet be turned away.
        midway = (call.started + self.last_reply) / 2
        self.pace.replied(call.started, 1 + sum(other.started < midway for other in self.running))
        self.pace.slowest = max(self.pace.slowest, self.last_reply - call.started)

    def doubt(self, call: Call, failure: Failure) -> None:
        """While other calls get replies, or if it failed in an earlier run, the fault is this segment's."""
        if self.last_reply < call.first and not self.host.failed_before(call.given):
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
        call.failed = call.failed or now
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
            case Cause.TIMEOUT:
                if now - call.started >= self.pace.timeout:  # A small server may be queueing them.
                    self.pace.narrow(self.pace.width - 1)
                self.doubt(call, failure)
                return tries_left and (count == 1 or now - call.first < 2 * self.pace.timeout)
            case Cause.RATE:  # Most limits are by the minute.
                return tries_left or now - call.first < 1.1 * timing.MINUTE
            case Cause.SERVER | Cause.CONNECTION if self.last_reply:  # An outage may be a restart.
                if cause is Cause.CONNECTION or (self.waiting and self.last_reply < call.failed):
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
