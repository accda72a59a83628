"""What pages and commands say of a quote and of a run."""

from assessments.words import count
from metrics.models import Run

from .engines.base import Cost
from .runs import Quote


def describe_quote(quote: Quote) -> str:
    scope = quote.scope
    sentences = [
        f"{quote.metric} on {count(len(scope.systems), 'system')} and {count(quote.segments, 'segment')}:",
        f"{count(quote.calls, 'call')} for {count(quote.translations, 'translation')}.",
        *([describe_cost(quote.cost), scope.engine.destination] if quote.calls else []),
        f"Its scores from other settings on '{scope.test_set}' will be replaced." * quote.replaces,
    ]
    return " ".join(filter(None, sentences))


def describe_cost(cost: Cost) -> str:
    parts = [f"{float(f'{cost.tokens:.2g}'):,.0f} tokens"] if cost.tokens else []
    parts += [_duration(cost.seconds)] if cost.seconds else []
    return f"That is about {' and '.join(parts)}." if parts else "How long that takes is not known."


def describe_outcome(run: Run) -> str:
    doing = run.job.message if run.job else ""
    opening = {
        "waiting": "Waiting for a worker.",
        "running": f"{(doing or 'Starting').rstrip('.…')}…",
        "cancelling": "Cancelling…",
        "cancelled": "Cancelled.",
        "failed": f"It failed. {doing}",
        "capped": f"Stopped at the cap of {count(run.cap or 0, 'call')}.",
        "done": "Done.",
    }[run.state]
    if not run.planned:
        return f"{opening} Every translation had been scored before."
    done = f"{run.scored:,} of {count(run.planned, 'new translation')} scored in {count(run.calls, 'call')}."
    # The others may have failed for other reasons, which the leaderboard counts.
    why = "" if run.problem in doing else f"{'The latest: ' * (run.failed > 1)}{run.problem}"
    failed = f"{run.failed:,} got no score. {why}" * bool(run.failed)
    return f"{opening} {done} {failed}".rstrip()


def _duration(seconds: float) -> str:
    unit, size = ("hour", 3600) if seconds > 5400 else ("minute", 60) if seconds > 90 else ("second", 1)
    return count(max(round(seconds / size), 1), unit)
