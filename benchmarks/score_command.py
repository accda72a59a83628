"""`evalsite score` beside the `sacrebleu` command: BLEU, chrF and TER, as whole processes.

python -m benchmarks.score_command DATA [--systems 2]

With all 10 systems of wmt24-en-de, sacrebleu takes several minutes.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
METRICS = ["--metrics", "bleu", "chrf", "ter"]


def run(arguments: list[str | Path], **environment: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True
    )
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--systems", type=int, default=2)
    options = parser.parse_args()
    folder = options.data / "wmt24-en-de"
    references, systems = sorted(folder.glob("ref*.txt")), sorted(folder.glob("systems/*"))[: options.systems]
    ours = [
        MANAGE,
        "score",
        "--languages",
        "en-de",
        "--reference",
        *references,
        "--system",
        *systems,
        *METRICS,
    ]
    with tempfile.TemporaryDirectory() as cache:
        cold = run(ours, NUMBA_CACHE_DIR=cache)
        warm = min(run(ours, NUMBA_CACHE_DIR=cache) for _ in range(3))
    peer = run(["-m", "sacrebleu", *references, "--input", *systems, "-l", "en-de", *METRICS])

    print(f"wmt24-en-de, {len(systems)} systems, {len(references)} references. The target is 50x, warm.\n")
    print("| Command | Time | CPU time | Ratio | Ratio by CPU time |\n|---|---|---|---|---|")
    for name, (clock, cpu) in {
        "sacrebleu": peer,
        "evalsite score, warm": warm,
        "evalsite score, cold": cold,
    }.items():
        print(f"| {name} | {clock:.2f} s | {cpu:.2f} s | {peer[0] / clock:.1f}x | {peer[1] / cpu:.1f}x |")


if __name__ == "__main__":
    main()
