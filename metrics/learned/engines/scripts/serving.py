"""A script's side of model.py: a line of settings, then a line for each batch, each with its reply."""

import gc
import json
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

Settings = dict[str, Any]
Score = Callable[[list[dict[str, Any]]], Sequence[float | str]]
"""Takes the fields of `Input`s. Gives each one's score, or in words why it has none."""


class Refusal(Exception):
    """Its message is shown to the user."""


def serve(script: Path) -> None:
    """The script's `load` takes the model's folder, the engine's settings and PyTorch's device.

    It gives a `Score`, and any settings that only loading shows.
    """
    gc.disable()  # Importing makes many objects and little garbage.
    sys.path.insert(0, str(script.parent))
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What libraries print must not pass for a reply.

    def say(**reply: object) -> None:
        print(json.dumps(reply), file=replies, flush=True)

    try:
        settings = json.loads(sys.stdin.readline())
        path, pinned = settings["folder"], {}
        if not settings["on_disk"]:
            say(report=f"Fetching {settings['name']}")
            path = download(settings)
            pinned = {"revision": Path(path).name}
        device = best_device()
        say(report=f"Loading {settings['name']} on the {'CPU' if device == 'cpu' else 'GPU'}")
        score, shown = import_module(script.stem).load(path, settings, device)
        gc.freeze()
        gc.enable()
        say(result=pinned | shown)
        for line in sys.stdin:
            say(result=[one if isinstance(one, str) else float(one) for one in score(json.loads(line))])
    except Refusal as refusal:
        say(refusal=str(refusal), details=str(refusal.__cause__ or ""))


def download(settings: Settings) -> str:
    """Its folder in the hub's cache. Files of a pinned revision that are there need no network."""
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import GatedRepoError

    model, revision = settings["model"], settings["revision"] or None
    try:
        for file in settings["files"]:
            folder = hf_hub_download(model, file, revision=revision).removesuffix(f"/{file}")
        return folder if settings["files"] else snapshot_download(model, revision=revision)
    except Exception as error:
        if isinstance(error, GatedRepoError) or isinstance(error.__cause__, GatedRepoError):
            why = "is gated: accept its terms on Hugging Face, and set HF_TOKEN for the workers"
        else:
            why = "could not be downloaded"
        raise Refusal(f"{model} {why}.") from error


def best_device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
