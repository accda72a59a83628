"""Scores for comet.py. The library computes them; this decides what it is given at once."""

import os
import pickletools
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import torch
from comet import load_from_checkpoint
from comet.models import CometModel, UnifiedMetric
from serving import Refusal, Score, Settings
from torch.serialization import get_unsafe_globals_in_checkpoint, safe_globals
from transformers.modeling_utils import no_init_weights

Sample = dict[str, str]  # The library's: src, mt and perhaps ref.
CPU_TOKENS, GPU_TOKENS = 768, 16_384  # in a batch, with its padding. A CPU is fastest within its caches.
LEAST_FILLED = 0.8  # On a CPU, a text that would be padded by more starts a new batch.
REMEMBERED = 10_000  # vectors, for texts that come again in later inputs
SAMPLES_AT_ONCE = 512  # for the small network on top of the vectors


def load(folder: str, settings: Settings, device: str) -> tuple[Score, Settings]:
    checkpoint = next(
        (file for file in settings["files"] if file.endswith(".ckpt")), "checkpoints/model.ckpt"
    )
    model = read_model(Path(folder, checkpoint), settings)
    uses_references = takes_references(model, settings)
    place(model, device, settings["name"])
    joint = isinstance(model, UnifiedMetric)
    predict = (Joint if joint else Separate)(model)

    @torch.inference_mode()
    def score(inputs: list[dict[str, Any]]) -> list[float | str]:
        samples = [samples_of(one, uses_references) for one in inputs]
        scores = iter(predict([sample for own in samples for sample in own]))
        return [mean(list(islice(scores, len(own)))) for own in samples]

    return score, {
        "uses_references": uses_references,
        "encoder_size": sum(weights.numel() for weights in model.encoder.model.encoder.parameters()),
        "joint": joint,
    }


def samples_of(one: dict[str, Any], uses_references: bool) -> list[Sample]:
    sample = {"src": one["source"], "mt": one["hypothesis"]}
    return [sample | {"ref": reference} for reference in one["references"]] if uses_references else [sample]


def mean(scores: list[float | str]) -> float | str:
    numbers = [score for score in scores if not isinstance(score, str)]
    if scores and len(numbers) == len(scores):
        return fmean(numbers)
    return next((score for score in scores if isinstance(score, str)), "It has no reference.")


def read_model(checkpoint: Path, settings: Settings) -> CometModel:
    """By the library's loader, which here neither draws random weights nor copies the checkpoint's."""
    name = settings["name"]

    def take_weights(model: CometModel, weights: dict[str, Any], strict: bool) -> Any:
        keys = torch.nn.Module.load_state_dict(model, weights, strict=strict, assign=True)
        # The library would only warn, and score with random ones.
        if missing := set(keys.missing_keys) & dict(model.named_parameters()).keys():
            raise Refusal(f"{name} lacks weights that its model needs, such as {min(missing)}.")
        return keys

    with (
        no_init_weights(),
        patch("pytorch_lightning.core.saving.pl_load", read_checkpoint),
        patch.object(CometModel, "load_state_dict", take_weights),
    ):
        if settings["encoder_size"]:  # It is installed, so the encoder's tokenizer is probably here.
            with suppress(Exception):
                return load_from_checkpoint(checkpoint, local_files_only=True).float().eval()
        try:
            return load_from_checkpoint(checkpoint).float().eval()
        except Refusal:
            raise
        except OSError as error:
            raise Refusal(f"{name} could not be read, or its tokenizer could not be fetched.") from error
        except Exception as error:
            raise Refusal(f"{name} is damaged, or is no checkpoint that COMET can load.") from error


class Unread:
    """Stands for each class or function that a checkpoint names, so that reading one runs no code."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


def read_checkpoint(path: Path, **options: object) -> dict[str, Any]:
    """Older ones hold the trainer's objects too, which PyTorch would refuse."""
    zipped = zipfile.is_zipfile(path)
    named = get_unsafe_globals_in_checkpoint(path) if zipped else globals_in_unzipped(path)
    with safe_globals([(Unread, name) for name in named]):
        checkpoint = torch.load(path, map_location="cpu", weights_only=True, mmap=zipped)
    checkpoint.pop("callbacks", None)
    return checkpoint


def globals_in_unzipped(path: Path) -> list[str]:
    """As Lightning saved under PyTorch 1.6: three pickles of preamble, and then the checkpoint's."""
    with path.open("rb") as file:
        steps = (step for _ in range(4) for step in pickletools.genops(file))
        return [str(name).replace(" ", ".") for code, name, _ in steps if code.name == "GLOBAL"]


def takes_references(model: CometModel, settings: Settings) -> bool:
    needs = model.requires_references()
    can = needs or (isinstance(model, UnifiedMetric) and "ref" in model.hparams.input_segments)
    asked = settings["references_asked"]
    if asked not in (None, needs, can):
        raise Refusal(f"{settings['name']} {'needs' if needs else 'takes no'} references.")
    return can if asked is None else asked


def place(model: CometModel, device: str, name: str) -> None:
    try:
        model.to(device)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise Refusal(
            f"{name} does not fit in the GPU. With CUDA_VISIBLE_DEVICES empty, a worker uses its CPU."
        ) from error
    # PyTorch multiplies by MKL, which is half as fast as oneDNN on AMD's processors. Both keep 32 bits.
    if device == "cpu" and torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available():
        # It keeps a megabyte for each shape of batch, by default for 1,024 of them.
        os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="64", LRU_CACHE_CAPACITY="64")
        for layer in model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.forward = partial(linear, layer.weight.contiguous(), layer.bias)


def linear(weight: torch.Tensor, bias: torch.Tensor | None, values: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(values, weight, bias, "none", [], "")


def is_out_of_memory(error: Exception) -> bool:
    said = str(error).lower()
    return any(words in said for words in ("out of memory", "allocate memory", "alloc_failed"))


class Batched:
    """The library masks all padding, in its layer norm too, so a score does not depend on its batch."""

    def __init__(self, model: CometModel) -> None:
        self.model, on_cpu = model, model.device.type == "cpu"
        self.tokens = CPU_TOKENS if on_cpu else GPU_TOKENS
        self.least_filled = LEAST_FILLED if on_cpu else 0

    def lengths(self, texts: list[str]) -> list[int]:
        encoder = self.model.encoder
        encoded = (
            encoder.tokenizer(texts, truncation=True, max_length=encoder.max_positions) if texts else None
        )
        return list(map(len, encoded["input_ids"])) if encoded else []

    def by_length(
        self, run: Callable[[list[Any]], Iterable[Any]], items: Sequence[Any], lengths: list[int]
    ) -> list[Any]:
        """Each item's result, or in words why it has none."""
        results: list[Any] = [None] * len(items)
        waiting = sorted(range(len(items)), key=lengths.__getitem__, reverse=True)
        while waiting:
            longest = lengths[waiting[0]]
            fitting = waiting[: max(1, self.tokens // longest)]
            batch = [at for at in fitting if lengths[at] >= longest * self.least_filled]
            try:
                found = run([items[at] for at in batch])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) > 1:
                    self.tokens = len(batch) * longest // 2
                    continue
                found = ["Memory ran out on this text."]
            for at, result in zip(batch, found, strict=True):
                results[at] = result
            del waiting[: len(batch)]
        return results


class Separate(Batched):
    """For models that make a vector of each text alone, so that a source serves every system."""

    def __init__(self, model: CometModel) -> None:
        super().__init__(model)
        self.vectors: dict[str, torch.Tensor] = {}
        # `predict_step` is then given vectors in the place of tokens, and does the rest as ever.
        model.get_sentence_embedding = lambda vectors, mask: vectors

    def __call__(self, samples: list[Sample]) -> list[float | str]:
        texts = dict.fromkeys(text for sample in samples for text in sample.values())
        found = {text: self.vectors.pop(text) for text in texts if text in self.vectors}
        new = [text for text in texts if text not in found]
        found |= zip(new, self.by_length(self.embed, new, self.lengths(new)), strict=True)
        failed = {text: found.pop(text) for text in new if isinstance(found[text], str)}
        self.vectors |= found
        for old in list(islice(self.vectors, max(0, len(self.vectors) - REMEMBERED))):
            del self.vectors[old]

        problems = [next((failed[text] for text in one.values() if text in failed), "") for one in samples]
        whole = [one for one, problem in zip(samples, problems, strict=True) if not problem]
        scores = (
            score
            for start in range(0, len(whole), SAMPLES_AT_ONCE)
            for score in self.estimate(whole[start : start + SAMPLES_AT_ONCE], found)
        )
        return [problem or next(scores) for problem in problems]

    def embed(self, texts: list[str]) -> list[torch.Tensor]:
        tokens = self.model.encoder.prepare_sample(texts).to(self.model.device)
        vectors = self.model.compute_sentence_embedding(tokens["input_ids"], tokens["attention_mask"])
        return [vector.to("cpu", copy=True) for vector in vectors]  # A view would keep its whole batch.

    def estimate(self, samples: list[Sample], vectors: dict[str, torch.Tensor]) -> list[float]:
        batch: dict[str, torch.Tensor | None] = {}
        for role in samples[0]:
            stacked = torch.stack([vectors[sample[role]] for sample in samples]).to(self.model.device)
            batch |= {f"{role}_input_ids": stacked, f"{role}_attention_mask": None}
        return self.model.predict_step(batch).scores.tolist()


class Joint(Batched):
    """For models that read a translation together with its source or reference, so nothing is shared."""

    def __call__(self, samples: list[Sample]) -> list[float | str]:
        roles = [role for role in self.model.hparams.input_segments if samples and role in samples[0]]
        parts = zip(*(self.lengths([sample[role] for sample in samples]) for role in roles), strict=True)
        lengths = [min(sum(own), self.model.encoder.max_positions) for own in parts]
        return self.by_length(self.estimate, samples, lengths)

    def estimate(self, samples: list[Sample]) -> list[float | str]:
        try:
            batch = self.model.prepare_for_inference(samples)
        except AssertionError:  # Models that mark errors cannot align a translation that is full of "<pad>".
            if len(samples) == 1:
                return ["COMET cannot read this translation."]
            return [score for sample in samples for score in self.estimate([sample])]
        batch = self.model.transfer_batch_to_device(batch, self.model.device, 0)
        return self.model.predict_step(batch).scores.tolist()
