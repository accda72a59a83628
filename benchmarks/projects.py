"""From one archive to a compiled table over its language pairs, and opening the report of a large project."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.studies import in_site, print_table, scratch_site
from tests.servers import Site

PAPER = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"


@contextmanager
def logged_in(site: Site) -> Iterator[Page]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        site.start().log_in(page)
        yield page


def compile_table(folder: Path) -> None:
    assert "ESA" in (folder / "table.tex").read_text(), "The table lacks the people's result."
    (folder / "paper.tex").write_text(PAPER)
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=folder, check=True, capture_output=True)


def by_command(archive: str) -> float:
    with scratch_site() as site:
        start = time.perf_counter()
        site.run("import_test_set", "wmt", archive)
        site.run(
            "report", "--project", "wmt", "--format", "latex", "--part", "results", "--output", "table.tex"
        )
        compile_table(site.folder)
        return time.perf_counter() - start


def by_browser(archive: str) -> float:
    with scratch_site() as site, logged_in(site) as page:
        start = time.perf_counter()
        page.get_by_role("link", name="Upload a test set").click()
        page.wait_for_load_state()  # for the script that sends it
        page.set_input_files("#files", archive)
        page.fill("[name=name]", "wmt")
        page.locator("button[value=import]").first.click()
        page.wait_for_url("**/projects/*/")
        page.goto(f"{page.url}report/")
        # It fills in by itself, and is complete once it is current and waits for no score.
        page.wait_for_selector('[hx-get*="stamp="]:not([hx-get*="scoring"])', state="attached")
        with page.expect_download() as download:
            page.get_by_label("Results over all test sets as LaTeX").click()
        download.value.save_as(site.folder / "table.tex")
        compile_table(site.folder)
        return time.perf_counter() - start


def opening(test_sets: int, systems: int) -> list[list[str]]:
    with scratch_site() as site:
        pk = int(in_site(site, "benchmarks.project_fill", f"fill('large', {test_sets}, {systems}, 100)"))
        start = time.perf_counter()
        site.run("report", "--project", "large", "--format", "json")  # Does what the worker would have done.
        rows = [[f"Scoring and computing {test_sets} test sets", f"{time.perf_counter() - start:.1f} s"]]
        with logged_in(site) as page:
            for section in (
                "",
                "report/",
                *(f"report/{name}/" for name in ("systems", "people", "scores", "metrics")),
            ):
                times = []
                for _ in range(9):
                    start = time.perf_counter()
                    text = page.request.get(f"{site.url}/projects/{pk}/{section}").text()
                    times.append(time.perf_counter() - start)
                    assert "<table" in text
                    assert "out of date" not in text
                rows.append(
                    [f"Opening projects/ID/{section}, median", f"{1000 * statistics.median(times):.0f} ms"]
                )
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wmt24-esa")
    parser.add_argument("--test-sets", type=int, default=30)
    parser.add_argument("--systems", type=int, default=12)
    arguments = parser.parse_args()
    rows = opening(arguments.test_sets, arguments.systems)
    with tempfile.TemporaryDirectory() as folder:
        release = Path(folder, "wmt24-esa")
        shutil.copytree(arguments.data / "wmt24-esa", release, ignore=shutil.ignore_patterns("expected.json"))
        archive = shutil.make_archive(str(release), "zip", release)
        for way, measure in (("command", by_command), ("browser", by_browser)):
            rows.append([f"From the archive to the compiled table, by {way}", f"{measure(archive):.1f} s"])
    print_table(["What", "Time"], rows)


if __name__ == "__main__":
    main()
