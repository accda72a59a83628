"""How often `--no-worse` fails a worse system, and an equal one, among WMT24's.

python -m benchmarks.gate DATA [--runs 1000]

Equal: two real systems' outputs are swapped at random in each document. Worse: by 2 chrF or more.
"""

import argparse
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from benchmarks.leaderboard_honesty import read, wmt24
from metrics.scoring import Scorer
from metrics.scoring.gate import Rule, no_worse
from tests.simulations.leaderboard import false_failures

GATES = (["chrf"], ["checks"], ["chrf", "bleu", "ter", "checks"])
CLEARLY = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    documents = [row.split("\t")[1] for row in read(options.data / "wmt24-en-de/documents.tsv")]
    given = {"sources": read(options.data / "wmt24-en-de/source.txt"), "source_language": "en"}
    gates = " | ".join(f"Equal, {' '.join(keys)}" for keys in GATES)
    print(f"| Failed | Worse, chrf | {gates} | Equal, chrf, without documents |\n{'|---' * 6}|")
    for language, reference, folder in wmt24(options.data):
        systems = {path.stem: read(path) for path in sorted(folder.iterdir())}
        scores = Scorer([read(reference)], language, GATES[-1], **given).score_systems(systems)
        caught = [
            not no_worse(replace(scores, systems=[old, new]), old, [Rule("chrf")], documents)[0].passed
            for old, new in permutations(systems, 2)
            if scores.corpus(old, "chrf") - scores.corpus(new, "chrf") >= CLEARLY
        ]
        tables = [replace(scores, metrics={key: scores.metrics[key] for key in keys}) for keys in GATES]
        shares = [false_failures(table, documents, options.runs) for table in tables]
        shares.append(false_failures(tables[0], documents, options.runs, known=False))
        cells = [f"en-{language}", f"{sum(caught)} of {len(caught)}", *(f"{share:.1%}" for share in shares)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
