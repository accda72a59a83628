"""`evalsite score`: the site's numbers for files, with no database and no Django."""

import argparse
import gc
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from assessments.errors import InputError
from assessments.formats.languages import parse_languages
from metrics.scoring import output
from metrics.scoring.gate import Rule, Verdict, no_worse
from metrics.scoring.gate_options import Gates, describe
from metrics.scoring.inputs import Inputs, read_inputs
from metrics.scoring.registry import parse_parts
from metrics.scoring.scorer import Scorer, Tagger
from metrics.scoring.table import Scores

GATE_FAILED = 3


def main(argv: Sequence[str]) -> int:
    options = _parser().parse_args(argv)
    # Searching numba's many objects for garbage, now and at exit, would be a quarter of a short run.
    gc.disable()
    try:
        return _run(options)
    finally:
        gc.freeze()
        gc.enable()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("evalsite score", description="Score translations, with no database.")
    add = parser.add_argument

    def add_list(name: str, metavar: str, help: str, required: bool = False) -> None:
        add(name, nargs="+", action="extend", default=[], metavar=metavar, help=help, required=required)

    add("--languages", required=True, metavar="en-de", help="the target language picks the tokenizer")
    add("--source", metavar="FILE", help="a line a segment; the checks need it")
    add_list("--reference", "FILE", "a line a segment; an empty line is a missing reference")
    add_list("--system", "[NAME=]FILE", "a line a segment", required=True)
    add_list("--metrics", "KEY", "such as bleu chrf chrf++ ter wer bleu_pos comb_bleu checks (default: all)")
    add("--glossary", metavar="FILE", help="terms for the checks: CSV, TSV, XLSX or TBX")
    add_list("--tags", "FILE", "PoS tags or CoNLL-U, each with the same stem as its text file")
    add("--tagger", metavar="MODEL", help="tag with this spaCy pipeline or UDPipe model")
    add_list("--combine", "NAME=KEY,KEY", "also score the mean of these metrics; KEY:WEIGHT weights one")
    add("--nbest", action="store_true", help="systems are n-best lists: 'INDEX ||| TEXT', counted from 0")
    add("--baseline", metavar="NAME", help="add 95%% intervals, and test each system against this one")
    add("--documents", metavar="FILE", help="each segment's document, the unit of intervals and tests")
    add_list("--require", "KEY=SCORE", f"exit with status {GATE_FAILED} if a system scores worse than this")
    add_list("--no-worse", "KEY[=DROP]", "or is worse than the baseline: significantly, or by more than DROP")
    add("--segments", action="store_true", help="give each segment's scores and the checks it fails")
    add("--format", choices=["text", "json"], default="text")
    add("--encoding", default="", help="of the files, if it is detected wrongly")
    add("--normalize", action=argparse.BooleanOptionalAction, help="compose accents (Unicode NFC)")
    add("--threads", type=int, default=0, metavar="N", help="how many cores to use (default: all)")
    return parser


def _run(options: argparse.Namespace) -> int:
    languages = parse_languages(options.languages)
    gates = Gates(options)
    combinations = _combinations(options.combine)
    inputs = read_inputs(options)
    for note in inputs.notes:
        print(note, file=sys.stderr)
    if options.baseline is not None and options.baseline not in inputs.systems:
        raise InputError(f"The baseline must be one of the systems: {', '.join(inputs.systems)}.")
    with _tagger(options.tagger, max(options.threads, 0)) as tagger:
        scorer = Scorer(
            inputs.references,
            languages.target,
            [*options.metrics, *gates.keys] if options.metrics else None,
            sources=inputs.sources,
            source_language=languages.source,
            glossary=inputs.glossary,
            reference_tags=inputs.reference_tags,
            tagger=tagger,
            combinations=combinations,
            threads=max(options.threads, 0),
        )
        gates.check(scorer)
        results, verdicts = _results(scorer, inputs, options, gates.rules)
    if inputs.references and not (options.metrics or scorer.needs_tags):
        print("The PoS metrics are left out. For those, give --tags or --tagger.", file=sys.stderr)
    missed = list(gates.missed(results, scorer.metrics))
    passed = not missed and all(verdict.passed for verdict in verdicts)
    if options.format == "json":
        outcome = {"gate": {"passed": passed, "verdicts": [*map(asdict, verdicts)]}} if gates.keys else {}
        print(json.dumps({"systems": results, **outcome}))
    else:
        print(output.as_text(results, options.segments), flush=True)
    for line in [*missed, *describe(verdicts, inputs, options.baseline)]:
        print(line, file=sys.stderr)
    return 0 if passed else GATE_FAILED


def _results(
    scorer: Scorer, inputs: Inputs, options: argparse.Namespace, rules: list[Rule]
) -> tuple[output.Results, list[Verdict]]:
    if not options.nbest:
        scores = scorer.score_systems(inputs.systems, inputs.tags)
        for name in scores.systems:
            _note_gaps(name, scores, name)
        verdicts = no_worse(scores, options.baseline, rules, inputs.documents) if rules else []
        return output.system_results(scores, options.segments, options.baseline, inputs.documents), verdicts
    if options.baseline:
        raise InputError("--baseline compares systems, not n-best lists.")
    results = {}
    for name in inputs.systems:
        nbest = scorer.score_nbest(*inputs.candidates(name))
        _note_gaps(name, nbest.table, "")
        results[name] = output.nbest_results(nbest)
    return results, []


def _note_gaps(name: str, scores: Scores, system: str) -> None:
    for (owner, key), state in scores.states.items():
        if owner == system and state.reason:
            print(f"{name}, {key}: {state.reason}", file=sys.stderr)


@contextmanager
def _tagger(location: str | None, processes: int) -> Iterator[Tagger | None]:
    if location is None:
        yield None
        return
    from metrics.tagging.engines import tagger_pool
    from metrics.tagging.files import read_model

    model = read_model(location)
    with model.unpacked() as path, tagger_pool(path, processes) as pool:
        yield Tagger(model.signature, pool, model.language)


def _combinations(arguments: Sequence[str]) -> dict[str, dict[str, float]]:
    if malformed := [argument for argument in arguments if "=" not in argument]:
        raise InputError(f"--combine takes NAME=KEY,KEY, not “{malformed[0]}”.")
    pairs = (argument.split("=", 1) for argument in arguments)
    return {name: parse_parts(terms.split(",")) for name, terms in pairs}
