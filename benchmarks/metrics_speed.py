"""Each metric beside its peer, from raw text to scores, on one core and by CPU time.

python -m benchmarks.metrics_speed DATA [--every 10]

sacrebleu needs minutes for TER, so both sides get every Nth segment of one system there.
"""

import os

os.environ.update(RAYON_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import logging
import time
from collections.abc import Callable
from pathlib import Path

import bleuscore
import fastchrf
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

from assessments.analysis.bootstrap import RESAMPLES
from assessments.formats.files import load
from assessments.formats.plain.lines import read_lines
from metrics.scoring import Scorer
from metrics.scoring.significance import compare_scores
from metrics.scoring.table import Scores


def read(path: Path) -> list[str]:
    return read_lines(load(str(path)))


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of up to five runs, stopping after three seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def row(work: str, peer: str, theirs: Callable[[], object], ours: Callable[[], object], target: str) -> None:
    ours()  # loads the compiled code
    slow, fast = cpu_seconds(theirs), cpu_seconds(ours)
    print(f"| {work} | {peer} | {slow:.3f} s | {fast:.3f} s | {slow / fast:.1f}x | {target} |", flush=True)


def score(keys: list[str], systems: dict[str, list[str]], references: list[list[str]]) -> Scores:
    scores = Scorer(references, "de", keys, reference_tags=references, threads=1).score_systems(
        systems, systems
    )
    for name, key in scores.statistics:
        scores.corpus(name, key), scores.segments(name, key)
    return scores


def ter(work: str, key: str, system: list[str], reference: list[str]) -> None:
    row(
        f"{work}, {len(system)} segments",
        "sacrebleu",
        lambda: TER().corpus_score(system, [reference]),
        lambda: score([key], {"": system}, [reference]),
        "100x",
    )


def chrf(systems: dict[str, list[str]], reference: list[str]) -> None:
    by_segment = list(zip(*systems.values(), strict=True))
    row(
        f"chrF, wmt24-en-de, {len(systems)} system{'s' * (len(systems) > 1)}",
        "fastchrf",
        lambda: fastchrf.pairwise_chrf(by_segment, [[text] for text in reference]),
        lambda: score(["chrf"], systems, [reference]),
        "2x",
    )


def bleu(name: str, systems: dict[str, list[str]], references: list[list[str]]) -> None:
    def with_sacrebleu() -> object:
        metric = BLEU(references=references)
        return [metric.corpus_score(lines, None) for lines in systems.values()]

    def with_bleuscore() -> object:
        by_segment = list(zip(*references, strict=True))
        return [bleuscore.compute(by_segment, lines, ref_len_method="closest") for lines in systems.values()]

    work = f"BLEU, {name}, {len(systems)} system{'s' * (len(systems) > 1)}"
    row(work, "sacrebleu", with_sacrebleu, lambda: score(["bleu"], systems, references), "2x")
    row(work, "bleuscore", with_bleuscore, lambda: score(["bleu"], systems, references), "2x")


def significance(systems: dict[str, list[str]], reference: list[str]) -> None:
    def theirs() -> object:
        metrics = {"bleu": BLEU(references=[reference]), "chrf": CHRF(references=[reference])}
        return PairedTest(list(systems.items()), metrics, None, "bs", RESAMPLES)()

    def ours() -> object:
        return compare_scores(score(["bleu", "chrf"], systems, [reference]), next(iter(systems)))

    work = f"Paired bootstrap of BLEU and chrF, wmt12-en-de, {len(systems)} systems"
    row(work, "sacrebleu", theirs, ours, "10x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=10)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    old, new, step = options.data / "wmt12-en-de", options.data / "wmt24-en-de", options.every
    systems = {path.stem: read(path) for path in sorted(new.glob("systems/*"))}
    references = [read(path) for path in sorted(new.glob("ref*.txt"))]

    print("| Work | Peer | Peer's time | evalsite | Ratio | Target |\n|---|---|---|---|---|---|")
    ter(
        "TER on words, wmt24-en-de",
        "ter",
        systems["GPT-4"][:: step // 3 + 1],
        references[0][:: step // 3 + 1],
    )
    ter("TER on words, wmt12-en-de", "ter", read(old / "systems/onlineB.txt"), read(old / "reference.txt"))
    tags = [read(old / f"tags/{name}.pos")[::step] for name in ("onlineB", "reference")]
    ter("TER on tags, wmt12-en-de", "ter_pos", *tags)
    chrf({"GPT-4": systems["GPT-4"]}, references[0])
    chrf(systems, references[0])
    bleu(new.name, systems, references)
    systems = {path.stem: read(path) for path in sorted(old.glob("systems/*"))}
    reference = read(old / "reference.txt")
    bleu(old.name, systems, [reference])
    bleu(old.name, {"onlineB": systems["onlineB"]}, [reference])
    significance(systems, reference)


if __name__ == "__main__":
    main()
