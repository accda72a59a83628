"""Scores for embedding.py."""

import math
import re
from collections.abc import Callable
from itertools import islice, pairwise
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer
from serving import Refusal, Score, Settings

REMEMBERED = 30_000  # vectors, for texts that come again in a later batch
# Where a long text is cut, best first.
BREAKS = [re.compile(r"[.!?…।؟]\W*?\s+|[。！？]"), re.compile(r"\s+|[，、]")]


def load(path: str, settings: Settings, device: str) -> tuple[Score, Settings]:
    try:
        model = SentenceTransformer(path, device=device, trust_remote_code=False).float()
    except ValueError as error:
        if "trust_remote_code" not in str(error):
            raise
        raise Refusal(f"{settings['name']} needs code of its own. It can be added as a command.") from error
    windows = window_counter(model)
    vectors: dict[str, Any] = {}

    def score(inputs: list[dict[str, Any]]) -> list[float]:
        pairs = [pieces(one["source"].strip(), one["hypothesis"].strip(), windows) for one in inputs]
        for old in list(islice(vectors, max(0, len(vectors) - REMEMBERED))):
            del vectors[old]
        new = sorted({piece for pair in pairs for text in pair for piece in text} - vectors.keys())
        # The library batches by length.
        vectors.update(zip(new, model.encode(new, normalize_embeddings=True), strict=True))
        return [cosine(*([vectors[piece] for piece in text] for text in pair)) for pair in pairs]

    return score, {}


def window_counter(model: SentenceTransformer) -> Callable[[str], int]:
    """How many of the model's windows a text fills."""
    window = model.max_seq_length
    if not window or math.isinf(window):
        return lambda text: 1
    tokenizer, prompt = model.tokenizer, model.prompts.get(model.default_prompt_name, "")
    room = window - len(tokenizer(prompt)["input_ids"])
    return lambda text: math.ceil(len(tokenizer.tokenize(text, verbose=False)) / room)


def pieces(source: str, translation: str, windows: Callable[[str], int]) -> list[list[str]]:
    """Both texts in as many pieces as the longer needs, since the model would ignore what does not fit."""
    texts = source, translation
    if (needed := max(map(windows, texts))) <= 1:
        return [[text] if text else [] for text in texts]
    while True:
        both = [cut(text, needed) for text in texts]
        if all(windows(piece) <= 1 for text in both for piece in text):
            return both
        needed += 1 + needed // 8


def cut(text: str, number: int) -> list[str]:
    """Into pieces of about equal length."""
    length = len(text) / number
    reach = int(length / 4)
    ends = [0]
    for index in range(1, number):
        ideal = round(index * length)
        near = ([found.end() for found in one.finditer(text, ideal - reach, ideal + reach)] for one in BREAKS)
        ends.append(min(next(filter(None, near), [ideal]), key=lambda end: abs(end - ideal)))
    return [piece for start, end in pairwise([*ends, None]) if (piece := text[start:end].strip())]


def cosine(source: list[Any], translation: list[Any]) -> float:
    """Of the sums of their pieces' vectors. An empty text is like nothing but another empty one."""
    if not (source and translation):
        return float(not source and not translation)
    one, other = (np.sum(vectors, axis=0, dtype=float) for vectors in (source, translation))
    return one @ other / (np.linalg.norm(one) * np.linalg.norm(other))
