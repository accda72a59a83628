"""Every page and API list with 100,000 segments and a million judgments, beside a study 500 times smaller."""

import argparse
import json
from pathlib import Path

from benchmarks.studies import CAMPAIGN, in_site, make_study, print_table, scratch_site


def measure(corpus: Path, segments: int) -> dict[str, list[float]]:
    with scratch_site() as site:
        make_study(site, corpus, segments, systems=5, evaluators=50, judged=0.5, scored=True)
        site.run("report", CAMPAIGN, "--format", "json")  # Does what the worker would have done.
        return json.loads(in_site(site, "benchmarks.crawl", "crawl()"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt12-en-de")
    parser.add_argument("--show", type=int, default=12, help="how many of the slowest to list")
    arguments = parser.parse_args()
    corpus = arguments.data.resolve() / "wmt12-en-de"
    small, large = measure(corpus, 200), measure(corpus, 100_000)
    rows = [
        [kind, f"{median:.0f}", f"{first:.0f}", queries, small.get(kind, ["-"])[-1]]
        for kind, (first, median, queries) in sorted(large.items(), key=lambda item: -item[1][1])
    ]
    print_table(
        ["Address", "Median (ms)", "First (ms)", "Queries", "In the small study"], rows[: arguments.show]
    )
    slow = sum(median >= 300 for _, median, _ in large.values())
    grown = [kind for kind in large.keys() & small.keys() if large[kind][-1] > small[kind][-1]]
    print(f"\nOf {len(large)} kinds of address, {slow} take 300 ms or more.")
    print(f"More queries than in the small study: {', '.join(sorted(grown)) or 'none'}.")


if __name__ == "__main__":
    main()
