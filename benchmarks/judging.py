"""Judgments a second from a shared pool of 3,000 items, beside Pearmut."""

import argparse
import tempfile
from itertools import combinations, cycle, islice
from pathlib import Path

from benchmarks import load, pearmut
from benchmarks.studies import lines, make_study, print_table, scratch_site, systems_of, wait_for_jobs

SEGMENTS, SYSTEMS = 1000, 3
ENROLLED, JUDGING = 50, 16
SECONDS = 10


def measure_evalsite(
    corpus: Path, segments: int = SEGMENTS, systems: int = SYSTEMS, judged: float = 0
) -> load.Result:
    with scratch_site() as site:
        tokens = make_study(site, corpus, segments, systems, ENROLLED, judged)
        wait_for_jobs(site.start())
        return load.judge([load.evalsite_evaluator(site.port, token) for token in tokens[:JUDGING]], SECONDS)


def measure_pearmut(corpus: Path, venv: Path, shared: bool) -> load.Result:
    texts = [lines(path) for path in (corpus / "source.txt", *systems_of(corpus, SYSTEMS))]
    segments = islice(cycle(zip(*texts, strict=True)), SEGMENTS)
    items = [(source, *pair) for source, *outputs in segments for pair in combinations(outputs, 2)]
    # Dealt out among all who are enrolled, the items would last the others only a moment.
    users = [f"evaluator{number}" for number in range(ENROLLED if shared else JUDGING)]
    with (
        tempfile.TemporaryDirectory() as folder,
        pearmut.serving(venv, Path(folder), items, users, shared) as port,
    ):
        return load.judge([pearmut.evaluator(port, user) for user in users[:JUDGING]], SECONDS)


def print_results(results: dict[str, load.Result], baseline: str) -> None:
    base = results[baseline].per_second
    rows = [
        [name, f"{r.per_second:.0f}", f"{r.per_second / base:.2f}", f"{r.p95_ms:.0f}", len(r.errors)]
        for name, r in results.items()
    ]
    print_table(["", "Judgments a second", "Ratio", "p95 (ms)", "Errors"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt24-en-de")
    parser.add_argument(
        "--pearmut", type=Path, metavar="VENV", help="an environment with pearmut and uvicorn"
    )
    arguments = parser.parse_args()
    corpus = arguments.data.resolve() / "wmt24-en-de"
    results = {"evalsite": measure_evalsite(corpus)}
    if arguments.pearmut:
        results["Pearmut, pre-assigned"] = measure_pearmut(corpus, arguments.pearmut.absolute(), shared=False)
        results["Pearmut, shared pool"] = measure_pearmut(corpus, arguments.pearmut.absolute(), shared=True)
    print_results(results, baseline=list(results)[-1])


if __name__ == "__main__":
    main()
