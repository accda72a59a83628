"""500 evaluators judging every 5 s, while an import, its scoring and a report run."""

import argparse
import time
from pathlib import Path

from benchmarks import load
from benchmarks.studies import import_command, make_study, print_table, scratch_site, wait_for_jobs

EVALUATORS, PAUSE_SECONDS, SECONDS = 500, 5, 45
NEW_ADMIN_TOKEN = "print(Token(user=User.objects.create_user('admin', is_staff=True)).issue())"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt24-en-de and wmt12-en-de")
    data = parser.parse_args().data.resolve()
    imports: list[int] = []
    reports: list[int] = []
    with scratch_site() as site:
        tokens = make_study(site, data / "wmt24-en-de", 1000, 10, EVALUATORS, judged=0.2, scored=True)
        command = import_command(site, "large", data / "wmt12-en-de", 30_000, 15, scored=True)
        lead = site.run("shell", "-v0", "-c", NEW_ADMIN_TOKEN).strip()
        wait_for_jobs(site.start())

        def keep_busy() -> None:
            end = time.monotonic() + SECONDS
            while time.monotonic() < end:
                importing = site.spawn(command[0], f"large {len(imports)}", *command[2:])
                while importing.poll() is None:
                    reports.append(site.request("GET", "/api/v1/campaigns/1/report/", token=lead)[0])
                    time.sleep(1)
                imports.append(importing.returncode)

        evaluators = [load.evalsite_evaluator(site.port, token) for token in tokens]
        result = load.judge(evaluators, SECONDS, PAUSE_SECONDS, meanwhile=keep_busy)
        failed_jobs = site.health()["jobs"]["failed"]
    errors = (
        len(result.errors) + sum(map(bool, imports)) + sum(status >= 400 for status in reports) + failed_jobs
    )
    rows = [
        ["Verdicts", len(result.latencies)],
        ["p95 (ms)", f"{result.p95_ms:.0f}"],
        ["Slowest (ms)", f"{max(result.latencies) * 1000:.0f}"],
        ["Errors", errors],
        ["Imports of 30,000 segments by 15 systems, each then scored", len(imports)],
        ["Requests for the campaign's report", len(reports)],
    ]
    print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
