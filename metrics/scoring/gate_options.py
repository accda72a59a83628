"""`--require` and `--no-worse` of `evalsite score`: reading them, and saying what failed."""

import argparse
from collections.abc import Iterator, Mapping, Sequence

from assessments.errors import InputError
from metrics.scoring import gate
from metrics.scoring.inputs import Inputs
from metrics.scoring.output import Results
from metrics.scoring.registry import MetricInfo
from metrics.scoring.scorer import Scorer

LONGEST_TEXT = 300


class Gates:
    def __init__(self, options: argparse.Namespace) -> None:
        if malformed := [term for term in options.require if "=" not in term]:
            raise InputError(f"--require takes KEY=SCORE, not “{malformed[0]}”.")
        terms = (term.split("=", 1) for term in options.require)
        self.required = [(key, gate.parse_bound(bound)) for key, bound in terms]
        self.rules = [gate.Rule.parse(term) for term in options.no_worse]
        self.keys = [*(key for key, _ in self.required), *(rule.key for rule in self.rules)]
        if self.rules and options.baseline is None:
            raise InputError("--no-worse needs --baseline, which names the system to compare with.")

    def check(self, scorer: Scorer) -> None:
        scorer.choose(self.keys)
        for key, bound in self.required:
            gate.check_required(scorer.metrics[key], bound)

    def missed(self, results: Results, metrics: Mapping[str, MetricInfo]) -> Iterator[str]:
        for name, entries in results.items():
            for key, bound in self.required:
                if (score := entries[key]["score"]) is None:
                    yield f"{name} fails: it has no {key} score."
                elif gate.misses(metrics[key], score, bound):
                    yield f"{name} fails: its {key} is {score:.4f}, worse than {bound:g}."


def describe(verdicts: Sequence[gate.Verdict], inputs: Inputs, baseline: str) -> Iterator[str]:
    for verdict in verdicts:
        yield f"{verdict.system} {'passes' if verdict.passed else 'fails'}. {verdict.reason}"
        texts = [("source", inputs.sources)] if inputs.sources else []
        texts += [("reference", lines) for lines in inputs.references[:1]]
        texts += [(name, inputs.systems[name]) for name in (baseline, verdict.system)]
        width = max(len(name) for name, _ in texts)
        for one in verdict.worst:
            yield f"  Segment {one.segment}: {verdict.metric} {one.baseline_score:.4g} -> {one.score:.4g}"
            yield from (f"    {name:{width}}  {_shown(lines[one.segment - 1])}" for name, lines in texts)


def _shown(text: str) -> str:
    """Quoted, so that no control character reaches a terminal, and no line is a command to a CI service."""
    return repr(text[:LONGEST_TEXT]) + "…" * (len(text) > LONGEST_TEXT)
