"""The library's side of comet.py, in COMET's environment: builds a checkpoint, and times `predict` on it."""

import json
import sys
import time
from pathlib import Path

sys.path.remove(str(Path(__file__).parent))  # Its comet.py would hide the library.
sys.path.append(str(Path(__file__).parents[1] / "tests/metrics/learned"))

from comet import load_from_checkpoint
from comet_library import ENCODER, MODELS, make, save


def main(folder: Path, kind: str) -> None:
    save(make(MODELS[kind], pretrained_model=ENCODER), MODELS[kind], folder / "model")
    model = load_from_checkpoint(folder / "model/checkpoints/model.ckpt")
    samples = json.loads((folder / "samples.json").read_text())
    start = time.perf_counter()
    scores = model.predict(samples, gpus=0, progress_bar=False).scores
    (folder / "predicted.json").write_text(json.dumps([time.perf_counter() - start, scores]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
