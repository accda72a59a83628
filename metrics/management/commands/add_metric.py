import sys
from argparse import BooleanOptionalAction
from typing import Any

from assessments.errors import InputError
from assessments.formats.files import load
from assessments.management.base import SiteCommand, argument
from metrics.learned import adding
from metrics.runs.custom import DIRECTIONS

# The setting that each kind's own option gives.
SUBJECTS = {"comet": "model", "embedding": "model", "command": "command", "llm": "url"}
JUDGE_OPTIONS = ("model", "key_env", "prompt", "concurrency", "requests_per_minute", "timeout")


class Command(SiteCommand):
    help = "Add a learned metric or an LLM judge, which leads can then run on their test sets."
    arguments = [
        argument("name", help="what to call it"),
        argument("--comet", metavar="MODEL", help="such as Unbabel/wmt22-comet-da, or a checkpoint on disk"),
        argument(
            "--embedding", metavar="MODEL", nargs="?", const="", help="of sentence-transformers (LaBSE)"
        ),
        argument("--command", help="a program that reads JSON Lines and writes a score for each"),
        argument(
            "--llm", metavar="URL", help="an OpenAI-compatible endpoint, such as http://localhost:8080/v1"
        ),
        argument("--model", metavar="NAME", help="the endpoint's model"),
        argument("--key-env", metavar="VARIABLE", help="the environment variable that holds its key"),
        argument("--prompt", metavar="FILE", help="your own instructions for it"),
        argument("--concurrency", type=int, metavar="N", help="how many calls it takes at a time"),
        argument("--requests-per-minute", type=int, metavar="N", help="its limit, if you know it"),
        argument("--timeout", type=float, metavar="SECONDS", help="how long one call may take"),
        argument("--references", action=BooleanOptionalAction, help="whether the metric is given them"),
        argument("--better", choices=DIRECTIONS, help="default: higher"),
        argument("--on-worker", action="store_true", help="leave installing it to a worker"),
        argument("--yes", action="store_true", help="download without asking"),
    ]

    def run(self, name: str, on_worker: bool, yes: bool, **options: Any) -> str:
        kind, settings = _settings(options)
        engine = adding.propose(name, kind, settings, from_shell=True)
        facts = engine.facts()
        size = f"It takes about {facts.size / 1e9:.1f} GB of disk." if facts.size else ""
        for line in filter(None, [size, facts.licence and f"Licence: {facts.licence}", *facts.notes]):
            self.note(line)
        # A script has named the model, and cannot answer.
        if facts.size and not yes and sys.stdin and sys.stdin.isatty():
            self.confirm("Download and install it?", "Nothing was added.")
        if on_worker:
            return f"Added {adding.add(name, kind, settings, from_shell=True)}. A worker will install it."
        metric = adding.store(name, kind, adding.install(engine, self.note))
        return f"Added {metric}: {metric.engine.signature}"


def _settings(options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    kinds = [kind for kind in SUBJECTS if options[kind] is not None]
    if len(kinds) != 1:
        raise InputError("Give one of --comet, --embedding, --command and --llm.")
    (kind,) = kinds
    settings = {name: options[name] for name in JUDGE_OPTIONS if options[name] is not None}
    if settings and kind != "llm":
        raise InputError(f"--{next(iter(settings)).replace('_', '-')} goes with --llm.")
    if "prompt" in settings:
        settings["prompt"] = load(settings["prompt"]).text()
    settings |= {
        SUBJECTS[kind]: options[kind] or None,
        "uses_references": options["references"],
        "higher_is_better": DIRECTIONS.get(options["better"]),
    }
    return kind, {name: value for name, value in settings.items() if value is not None}
