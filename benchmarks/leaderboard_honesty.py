"""How often the leaderboard's tests and intervals claim too much, by segment and by document.

python -m benchmarks.leaderboard_honesty DATA [--runs 2000]

False alarms: two real systems' outputs are swapped at random in each document, so that neither is better.
Coverage: simulated documents differ in difficulty, and in which system they suit.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from assessments.formats.files import load
from assessments.formats.plain.lines import read_lines
from metrics.scoring import Scorer
from tests.simulations.leaderboard import coverage, false_alarms

KEYS = ("chrf", "bleu")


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
