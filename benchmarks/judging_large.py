"""Judgments a second with 1,000,000 items, 95% of them judged, beside the small campaign."""

import argparse
from pathlib import Path

from benchmarks.judging import measure_evalsite, print_results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt24-en-de")
    corpus = parser.parse_args().data.resolve() / "wmt24-en-de"
    results = {
        "3,000 items": measure_evalsite(corpus),
        "1,000,000 items, 95% judged": measure_evalsite(corpus, segments=100_000, systems=5, judged=0.95),
    }
    print_results(results, baseline="3,000 items")


if __name__ == "__main__":
    main()
