"""How well LaBSE, the checks and chrF agree with experts' MQM ratings, by the site's commands and report."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metrics.learned.engines.embedding import LABSE

FILES = {"ted-en-de": "seg_id", "side-by-side-en-de": "globalSegId"}  # with the column of a segment's number
MEASURES = {
    "soft_pairwise_accuracy": "Soft pairwise accuracy",
    "acc_eq": "acc_eq",
    "pearson": "Systems' Pearson",
}


def evalsite(*arguments: object) -> str:
    command = [sys.executable, Path(__file__).parents[1] / "manage.py", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def first_segments(path: Path, number: int, folder: str) -> Path:
    header, *rows = path.read_bytes().splitlines(keepends=True)
    column = header.decode().split("\t").index(FILES[path.stem])
    segments = [row.split(b"\t")[column] for row in rows]
    kept = set(list(dict.fromkeys(segments))[:number])
    short = Path(folder, path.name)
    short.write_bytes(header + b"".join(row for row, at in zip(rows, segments, strict=True) if at in kept))
    return short


def figure(metric: dict, measure: str) -> str:
    if metric[measure] is None:
        return "none"
    interval = metric[f"{measure}_interval"]
    return f"{metric[measure]:.3f}" + (" ({:.3f} to {:.3f})".format(*interval) if interval else "")


def measure(path: Path, model: str) -> None:
    name = path.stem
    evalsite("import_test_set", name, path, "--languages", "en-de")
    evalsite("import_judgments", name, path, "--test-set", name)
    start = time.monotonic()
    outcome = evalsite("run_metric", "embedding", "--test-set", name, "--yes").strip()
    seconds = time.monotonic() - start
    metrics = json.loads(evalsite("report", name, "--format", "json"))["metrics"]
    chrf = metrics["chrf"]
    print(f"\n{name}: {chrf['systems']} systems, {chrf['accuracy_segments']} segments.")
    print(f"{outcome} That took {seconds:.0f} s.\n")
    print(f"| Metric | {' | '.join(MEASURES.values())} |\n|---|{'---:|' * len(MEASURES)}")
    for key, label in {"embedding": Path(model).name, "checks": "Checks", "chrf": "chrF"}.items():
        print(f"| {label} | {' | '.join(figure(metrics[key], one) for one in MEASURES)} |")
    baselines = (chrf.get(f"{one}_baseline") for one in MEASURES)
    print(
        f"| The report's baseline | {' | '.join('' if one is None else f'{one:.3f}' for one in baselines)} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds mqm/")
    parser.add_argument("--model", default=LABSE)
    parser.add_argument("--segments", type=int, help="only so many of each file, to try it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for variable in ("EVALSITE_DATABASE_URL", "EVALSITE_REDIS_URL"):  # Never a real site.
            os.environ.pop(variable, None)
        os.environ["EVALSITE_DATA_DIR"] = f"{folder}/site"
        print(evalsite("add_metric", "embedding", "--embedding", options.model).strip())
        for name in FILES:
            path = options.data / "mqm" / f"{name}.tsv"
            measure(
                first_segments(path, options.segments, folder) if options.segments else path, options.model
            )


if __name__ == "__main__":
    main()
