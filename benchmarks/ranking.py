"""The bootstrapped Bradley-Terry ranking of wmt12-en-de, beside evalica's."""

import argparse
import csv
import time
from itertools import combinations
from pathlib import Path

import evalica
import numpy as np

from assessments.analysis.bootstrap import RESAMPLES, Bootstrap
from assessments.analysis.ranking import Tournament, rank
from assessments.analysis.significance import compare_pairs
from assessments.analysis.units import Units
from assessments.analysis.verdicts import TIED, Items, Judgments
from benchmarks.studies import print_table

WINNERS = (evalica.Winner.X, evalica.Winner.Draw, evalica.Winner.Y)


def read_rankings(path: Path) -> list[tuple[int, str, str, str, int]]:
    """The counted judgments, as (segment, system1, system2, judge, verdict)."""
    verdicts: dict[tuple[int, str, str, str], int] = {}
    for row in csv.DictReader(path.read_text().splitlines()):
        ranks = sorted((row[f"system{n}Id"], int(row[f"system{n}rank"])) for n in range(1, 6))
        for (first, one), (second, two) in combinations([entry for entry in ranks if entry[1] > 0], 2):
            key = (int(row["srcIndex"]), first, second, row["judgeId"])
            verdicts.setdefault(key, TIED + int(np.sign(one - two)))
    return [(*key, verdict) for key, verdict in verdicts.items()]


def ours(rows: list[tuple]) -> dict[str, float]:
    segment, first, second, judge, verdict = map(np.array, zip(*rows, strict=True))
    names, systems = np.unique([first, second], return_inverse=True)
    items = Items(Judgments(segment, *systems, np.unique(judge, return_inverse=True)[1], verdict), len(names))
    ranking = rank(
        Tournament(items, Bootstrap(Units.segments(len(items.segments)))),
        compare_pairs(items, Units.segments(len(items.segments))),
        names.tolist(),
    )
    return {row["system"]: row["strength"] for row in ranking}


def theirs(rows: list[tuple]) -> dict[str, float]:
    _, first, second, _, verdicts = zip(*rows, strict=True)
    winners = [WINNERS[verdict] for verdict in verdicts]
    # Percentile is its fastest kind of interval; its default adds a fit for every judgment.
    options = {"n_resamples": RESAMPLES, "bootstrap_method": "percentile", "random_state": 0}
    strengths = np.log(
        evalica.bootstrap(evalica.bradley_terry, first, second, winners, **options).result.scores
    )
    return (strengths - strengths.mean()).to_dict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt12-en-de")
    rows = read_rankings(parser.parse_args().data / "wmt12-en-de" / "rankings.csv")
    seconds, strengths = [], []
    for method in (ours, theirs):
        start = time.process_time()
        strengths.append(method(rows))
        seconds.append(time.process_time() - start)
    gap = max(abs(strengths[0][name] - strengths[1][name]) for name in strengths[1])
    print_table(
        ["Judgments", "evalsite (CPU s)", "evalica (CPU s)", "Ratio", "Largest gap in log strength"],
        [[f"{len(rows):,}", *(f"{s:.2f}" for s in seconds), f"{seconds[1] / seconds[0]:.0f}x", f"{gap:.0e}"]],
    )


if __name__ == "__main__":
    main()
