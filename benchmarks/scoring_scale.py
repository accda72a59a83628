"""The worker's time and memory for all metrics on 10 systems, and the test set's pages afterwards.

python -m benchmarks.scoring_scale DATA [--segments 10000 100000]

The texts and tags are wmt12-en-de's, repeated with a number added so that no two segments are alike.
The default sizes are half of those above, which take about three minutes.
"""

import argparse
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from assessments.formats.columns import Corpus, Text
from assessments.formats.files import load
from assessments.formats.plain.lines import read_lines

PAGES = {
    "Leaderboard": "",
    "Segments by gap": "segments/?order=gap&metric=comb_all&tags=1",
    "Search": "segments/?q=Regierung",
}


def start_django() -> None:
    import django
    from django.conf import settings

    django.setup()
    settings.WAKE_WORKER = None


def fill(folder: Path, size: int) -> int:
    from assessments.texts.storing import import_test_set
    from evalsite.operations.database import migrate

    def repeated(path: Path, numbered: bool = True) -> list[str]:
        lines = read_lines(load(str(path)))
        return [lines[at % len(lines)] + f" {at}" * numbered for at in range(size)]

    def text(path: Path) -> Text:
        return Text(path.stem, repeated(path), repeated(folder / f"tags/{path.stem}.pos", numbered=False))

    migrate()
    corpus = Corpus(
        repeated(folder / "source.txt"),
        references=[text(folder / "reference.txt")],
        systems=[text(path) for path in sorted(folder.glob("systems/*"))[:10]],
        source_language="en",
        target_language="de",
    )
    return import_test_set(str(size), corpus, None).pk


def score() -> str:
    from assessments import jobs

    start, used = time.perf_counter(), time.process_time()
    jobs.run_pending()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{time.perf_counter() - start:.1f} s | {time.process_time() - used:.1f} s | {peak:,.0f} MB"


def visit(pk: int) -> str:
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user(f"admin{pk}", is_staff=True))

    def milliseconds(page: str) -> float:
        start = time.perf_counter()
        response = client.get(f"/test-sets/{pk}/{page}")
        assert response.status_code == 200
        assert b"pending" not in response.content
        return 1000 * (time.perf_counter() - start)

    return " | ".join(f"{min(milliseconds(page) for _ in range(3)):.0f} ms" for page in PAGES.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--segments", type=int, nargs="+", default=[5000, 50_000])
    options = parser.parse_args()
    print(f"| Segments | Scoring | CPU time | Peak memory | {' | '.join(PAGES)} |")
    print("|---" * (4 + len(PAGES)) + "|")
    with tempfile.TemporaryDirectory() as data_dir:
        os.environ.update(EVALSITE_DATA_DIR=data_dir, DJANGO_SETTINGS_MODULE="evalsite.settings")
        # A process for each step, so that the peak memory is the scoring's own.
        with ProcessPoolExecutor(1, get_context("spawn"), start_django, max_tasks_per_child=1) as pool:
            for size in options.segments:
                pk = pool.submit(fill, options.data / "wmt12-en-de", size).result()
                print(
                    f"| {size:,} | {pool.submit(score).result()} | {pool.submit(visit, pk).result()} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
