"""How often the overall ranking names a winner among equal systems, and how often it finds a real one."""

import argparse

import numpy as np

from assessments.analysis.overall import rank_overall
from assessments.analysis.ranking import winner
from tests.simulations.overall import contests

# Systems, test sets, documents, and how much of a system's luck with a document all test sets share.
DESIGNS = [(2, 1, 30, 0), (2, 2, 10, 0), (2, 2, 30, 0.9), (2, 2, 170, 0.5), (2, 10, 30, 0.9), (5, 3, 30, 0.5)]
LEAD = 0.6  # in standard deviations of a segment's own noise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    studies, dice = parser.parse_args().studies, np.random.default_rng(1)
    print("| Systems | Test sets | Documents | Shared luck | False winners | Real lead found |")
    for systems, test_sets, documents, shared in DESIGNS:
        rates = []
        for lead in (0, LEAD):
            qualities = [{str(at): lead * (at == 0) for at in range(systems)}] * test_sets
            found = [
                winner(rank_overall(contests(dice, qualities, documents, shared))) for _ in range(studies)
            ]
            rates.append(np.mean([name == "0" if lead else name is not None for name in found]))
        print(
            f"| {systems} | {test_sets} | {documents} | {shared:.0%} | {rates[0]:.1%} | {rates[1]:.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
