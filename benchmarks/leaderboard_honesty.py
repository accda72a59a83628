"""How often the leaderboard's tests and intervals claim too much, by segment and by document.

python -m benchmarks.leaderboard_honesty DATA [--runs 2000]

False alarms: two real systems' outputs are swapped at random in each document, so that neither is better.
Coverage: simulated documents differ in difficulty, and in which system they suit.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from assessments.analysis.bootstrap import ALPHA
from assessments.analysis.units import number_documents
from assessments.formats.files import load
from assessments.formats.plain.lines import read_lines
from metrics.scoring import Scorer
from metrics.scoring.estimates import Estimate
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo
from metrics.scoring.significance import Resampler, compare
from metrics.scoring.ter import Ter

KEYS = ("chrf", "bleu")
# The true TER of two simulated systems, and how far a document moves each one's.
TRUE_TER, DOCUMENT_EFFECT = (45, 40), 6


def estimate(pair: Sequence[Statistics], resampler: Resampler) -> Estimate:
    """The second system's, against the first."""
    first, second = ({"": draws} for draws in resampler.each(pair))
    # Both have every score, so nothing is drawn again.
    return compare(MetricInfo("", ""), {"a": first, "b": second}, "a", lambda *_: [])["b"]


def resamplers(documents: Sequence[str]) -> list[Resampler]:
    """By segment, and by document."""
    return [Resampler([""] * len(documents)), Resampler(documents)]


def false_alarms(systems: Sequence[Statistics], documents: Sequence[str], runs: int) -> np.ndarray:
    random, numbers, ways = np.random.default_rng(1), number_documents(documents), resamplers(documents)
    alarms = []
    for _ in range(runs):
        one, other = (systems[at] for at in random.choice(len(systems), 2, replace=False))
        swapped = (random.random(numbers.max() + 1) < 0.5)[numbers, None]
        pair = [Statistics(one.metric, np.where(side, one.rows, other.rows)) for side in (swapped, ~swapped)]
        alarms.append([estimate(pair, way).p <= ALPHA for way in ways])
    return np.mean(alarms, axis=0)


def simulate(numbers: np.ndarray, random: np.random.Generator) -> list[Statistics]:
    lengths = random.integers(5, 60, len(numbers))
    difficulty, *suits = random.normal(0, DOCUMENT_EFFECT, (3, numbers.max() + 1))[:, numbers]
    rates = [
        np.clip((true + difficulty + own) / 100, 0, 1) for true, own in zip(TRUE_TER, suits, strict=True)
    ]
    return [Statistics(Ter(), np.c_[random.binomial(lengths, rate), lengths, lengths > 0]) for rate in rates]


def coverage(documents: Sequence[str], runs: int) -> np.ndarray:
    """For each way to resample: how often the intervals of a score and of a difference hold the truth."""
    random, numbers, ways = np.random.default_rng(2), number_documents(documents), resamplers(documents)
    score, difference = TRUE_TER[1], TRUE_TER[1] - TRUE_TER[0]
    held = []
    for _ in range(runs):
        pair = simulate(numbers, random)
        found = [estimate(pair, way) for way in ways]
        held.append([(_holds(e.interval, score), _holds(e.difference_interval, difference)) for e in found])
    return np.mean(held, axis=0)


def _holds(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def read(path: Path) -> list[str]:
    return read_lines(load(str(path)))


def wmt24(data: Path) -> Iterator[tuple[str, Path, Path]]:
    """Each target language, with its reference and the folder of its systems."""
    yield "de", data / "wmt24-en-de/refA.txt", data / "wmt24-en-de/systems"
    for language in ("zh", "ja"):
        texts = data / "wmt24-esa/txt"
        yield language, texts / f"references/en-{language}.refA.txt", texts / f"system-outputs/en-{language}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=2000)
    options = parser.parse_args()
    # All three test sets have this source.
    domains, documents = np.array(
        [row.split("\t") for row in read(options.data / "wmt24-en-de/documents.tsv")]
    ).T
    parts = {"all": domains != ""} | {name: domains == name for name in ("news", "social")}

    print("| False alarms | Documents | chrF by segment | by document | BLEU by segment | by document |")
    print("|---" * 6 + "|")
    for language, reference, folder in wmt24(options.data):
        systems = {path.stem: read(path) for path in sorted(folder.iterdir())}
        measured = Scorer([read(reference)], language, KEYS).score_systems(systems).statistics
        for name, kept in parts.items() if language == "de" else [("all", parts["all"])]:
            own = documents[kept].tolist()
            shares = [
                false_alarms([measured[s, key].of(kept) for s in systems], own, options.runs) for key in KEYS
            ]
            _print_row(f"en-{language}, {name}", own, shares)

    print("\n| Coverage | Documents | Score by segment | by document | Difference by segment | by document |")
    print("|---" * 6 + "|")
    layouts = {f"Sized as in WMT24, {name}": documents[kept].tolist() for name, kept in parts.items()}
    for name, own in (layouts | {"10 segments each": [str(at // 10) for at in range(100)]}).items():
        _print_row(name, own, coverage(own, options.runs).T)


def _print_row(name: str, documents: Sequence[str], shares: Sequence[np.ndarray]) -> None:
    print(
        f"| {name} | {len(set(documents))} | {' | '.join(f'{x:.1%}' for x in np.ravel(shares))} |", flush=True
    )


if __name__ == "__main__":
    main()
