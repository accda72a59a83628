"""500 evaluators judging every 5 s, while an import, its scoring and a report run."""

import argparse
import time
from pathlib import Path

from benchmarks import load
from benchmarks.studies import CAMPAIGN, import_command, make_study, print_table, scratch_site, wait_for_jobs

EVALUATORS, PAUSE_SECONDS, SECONDS = 500, 5, 45


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt24-en-de and wmt12-en-de")
    data = parser.parse_args().data.resolve()
    rounds = []
    with scratch_site() as site:
        tokens = make_study(site, data / "wmt24-en-de", 1000, 10, EVALUATORS, judged=0.2, scored=True)
        command = import_command(site, "large", data / "wmt12-en-de", 30_000, 15, scored=True)
        wait_for_jobs(site.start())

        def keep_busy() -> None:
            end = time.monotonic() + SECONDS
            while time.monotonic() < end:
                importing = site.spawn(command[0], f"large {len(rounds)}", *command[2:])
                site.run("report", CAMPAIGN, "--format", "json")
                rounds.append(importing.wait())

        evaluators = [load.evalsite_evaluator(site.port, token) for token in tokens]
        result = load.judge(evaluators, SECONDS, PAUSE_SECONDS, meanwhile=keep_busy)
        errors = len(result.errors) + sum(map(bool, rounds)) + site.health()["jobs"]["failed"]
    print_table(
        ["Verdicts", "p95 (ms)", "Slowest (ms)", "Errors", "Imports of 30,000 x 15, and reports"],
        [
            [
                len(result.latencies),
                f"{result.p95_ms:.0f}",
                f"{max(result.latencies) * 1000:.0f}",
                errors,
                len(rounds),
            ]
        ],
    )


if __name__ == "__main__":
    main()
