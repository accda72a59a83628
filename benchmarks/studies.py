"""Studies of any size on a real site, made of public texts and simulated verdicts."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from tests.servers import Site, site_on_this_setup
from tests.services import wait_until

CAMPAIGN = "study"


@contextlib.contextmanager
def scratch_site() -> Iterator[Site]:
    """On SQLite, or on PostgreSQL and Redis if the environment names them."""
    with tempfile.TemporaryDirectory() as folder, site_on_this_setup(folder) as site:
        yield site


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def systems_of(corpus: Path, count: int) -> list[Path]:
    return sorted((corpus / "systems").iterdir())[:count]


def import_command(
    site: Site, name: str, corpus: Path, segments: int, systems: int, scored: bool
) -> list[object]:
    """Write the corpus, repeated up to this many segments. Without a reference only the checks run."""

    def repeated(path: Path) -> Path:
        copy = site.folder / name / path.name
        copy.parent.mkdir(exist_ok=True)
        copy.write_text("".join(f"{line}\n" for line in islice(cycle(lines(path)), segments)), "utf-8")
        return copy

    reference = ["--reference", repeated(min(corpus.glob("ref*.txt")))] if scored else []
    texts = ["--source", repeated(corpus / "source.txt"), *reference]
    outputs = map(repeated, systems_of(corpus, systems))
    return ["import_test_set", name, "--languages", "en-de", *texts, "--system", *outputs]


def make_study(
    site: Site,
    corpus: Path,
    segments: int,
    systems: int,
    evaluators: int,
    judged: float = 0,
    scored: bool = False,
) -> list[str]:
    """A campaign over all segments and pairs, with this share of it judged. Returns the tokens."""
    site.run(*import_command(site, "texts", corpus, segments, systems, scored))
    in_site(site, "benchmarks.fill", f"fill({CAMPAIGN!r}, {evaluators}, {judged})")
    return list(site.tokens(CAMPAIGN).values())


def in_site(site: Site, module: str, call: str) -> str:
    return site.run("shell", "-v0", "-c", f"import {module}; {module}.{call}")


def wait_for_jobs(site: Site) -> None:
    def idle() -> bool:
        health = site.health()
        return health["workers"] and not (health["jobs"]["waiting"] or health["jobs"]["running"])

    wait_until(idle, "the jobs", 900)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
