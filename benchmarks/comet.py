"""`evalsite run_metric` beside `comet-score` and COMET's `predict`, on a CPU and the same checkpoint.

python -m benchmarks.comet DATA [--segments 80] [--systems 3] [--kind da] [--without-comet-score]

The checkpoint is the library's own model over xlm-roberta-base, with an untrained top.
It takes about five minutes, most of them in comet-score.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metrics.learned.engines.base import Host
from metrics.learned.engines.comet import Comet

ROOT = Path(__file__).resolve().parents[1]
EVALSITE = [sys.executable, ROOT / "manage.py"]
STORED = """
import json
from metrics.runs.custom import stored_columns
from metrics.runs.plan import Plan
plan = Plan(TestSet.objects.get(name="news"))
columns = stored_columns(plan, "comet", [system.name for system in plan.systems])
print(json.dumps({name: column.tolist() for name, column in columns.items()}))
"""


def run(*command: str | Path) -> tuple[float, str]:
    """Its seconds and its output."""
    start = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, done.stdout


def write(folder: Path, texts: dict[str, list[str]]) -> list[Path]:
    folder.mkdir()
    for name, lines in texts.items():
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n")
    return [folder / f"{name}.txt" for name in texts]


def ours(name: str, files: list[Path]) -> float:
    source, reference, *systems = files
    texts = ["--source", source, "--reference", reference, "--system", *systems]
    run(*EVALSITE, "import_test_set", name, "--languages", "en-de", *texts)
    return run(*EVALSITE, "run_metric", "comet", "--test-set", name, "--yes")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--segments", type=int, default=80)
    parser.add_argument("--systems", type=int, default=3)
    parser.add_argument("--kind", choices=["da", "qe", "kiwi", "unite"], default="da")
    parser.add_argument("--without-comet-score", action="store_true")
    options = parser.parse_args()
    data = options.data / "wmt12-en-de"
    systems = sorted(data.glob("systems/*"))[: options.systems]
    texts = {
        path.stem: [line.strip() for line in path.read_text().split("\n")[: options.segments]]
        for path in [data / "source.txt", min(data.glob("ref*.txt")), *systems]
    }
    sources, references, *translations = texts.values()
    samples = [
        {"src": source, "mt": text, "ref": reference}
        for lines in translations
        for source, text, reference in zip(sources, lines, references, strict=True)
    ]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for variable in ("EVALSITE_DATABASE_URL", "EVALSITE_REDIS_URL"):  # Never a real site.
            os.environ.pop(variable, None)
        os.environ.update(EVALSITE_DATA_DIR=str(folder / "site"), CUDA_VISIBLE_DEVICES="")
        files, checkpoint = write(folder / "news", texts), folder / "model/checkpoints/model.ckpt"
        (folder / "samples.json").write_text(json.dumps(samples))
        with Comet.environment.python(Host(folder / "site/environments")) as python:
            run(python, ROOT / "benchmarks/comet_peer.py", folder, options.kind)
            os.environ["HF_HUB_OFFLINE"] = "1"  # Else comet-score alone would wait for the hub.
            predicting, predicted = json.loads((folder / "predicted.json").read_text())
            run(*EVALSITE, "add_metric", "comet", "--comet", checkpoint, "--yes")
            loading = min(ours(name, write(folder / name, {one: [name] for one in "abc"})) for name in "xy")
            whole = ours("news", files)
            stored = json.loads(run(*EVALSITE, "shell", "-v", "0", "-c", STORED)[1])
            rows = {"Without loading, `predict`": (predicting, whole - loading, 2)}
            if not options.without_comet_score:
                given = ["-s", files[0], "-r", files[1], "-t", *files[2:], "--model", checkpoint]
                theirs, _ = run(python.with_name("comet-score"), *given, "--gpus", "0", "--quiet")
                rows["Whole process, `comet-score`"] = (theirs, whole, 5)

    scores = [score for system in systems for score in stored[system.stem]]
    furthest = max(abs(one - other) for one, other in zip(scores, predicted, strict=True))
    print(f"wmt12-en-de, {len(sources)} segments of {len(systems)} systems, model {options.kind}.")
    print(f"Loading is {loading:.1f} s, the time of a run on one word.\n")
    print("| Measure | COMET | evalsite | Ratio | Target |\n|---|---:|---:|---:|---:|")
    for name, (theirs, own, target) in rows.items():
        print(f"| {name} | {theirs:.1f} s | {own:.1f} s | {theirs / own:.1f}x | {target}x |")
    print(f"\nScores are within {furthest:.1e} of `predict`'s (the target is 1e-4).", end=" ")
    print(f"Their standard deviation is {statistics.stdev(predicted):.1e}.")


if __name__ == "__main__":
    main()
