"""Texts as flat arrays of integer ids, which is what the kernels read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, repeat
from struct import Struct
from typing import NamedTuple

import numpy as np

from metrics.scoring.arrays import Ids, Ints
from metrics.scoring.tokenizers import Tokenizer

ID = Struct("i")

References = Sequence[Sequence[str]]
"""For each segment, the references that it has: any number, and none of them empty."""


class Sequences(NamedTuple):
    """Sequence i is ids[starts[i]:starts[i + 1]]."""

    ids: Ids
    starts: Ints

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)


def pack(encoded: Iterable[bytes]) -> Sequences:
    parts = list(encoded)
    starts = np.cumsum([0, *map(len, parts)], dtype=np.int64) // 4
    return Sequences(np.frombuffer(bytearray().join(parts), np.int32), starts)


def encode_characters(text: str) -> bytes:
    return "".join(text.split()).encode("utf-32-le", "surrogatepass")


class EncodedReferences:
    """References as a grid of segments by `width`, with the way to encode hypotheses alike."""

    def __init__(self, references: References, encode: Callable[[str], bytes]) -> None:
        counts = np.array([len(texts) for texts in references], dtype=np.int64)
        self.width = int(counts.max(initial=1))
        self.present = np.arange(self.width) < counts[:, None]
        self.sequences = pack(
            encode(texts[column]) if column < len(texts) else b""
            for texts in references
            for column in range(self.width)
        )
        self.lengths = self.sequences.lengths.reshape(-1, self.width)
        self._encode = encode

    @classmethod
    def of_tokens(cls, references: References, tokenizer: Tokenizer) -> "EncodedReferences":
        """Only the references' tokens are numbered. All others match nothing, so they share the id 0."""
        ids: dict[str, bytes] = defaultdict(map(ID.pack, count(1)).__next__)
        split, unknown = tokenizer.split, repeat(ID.pack(0))
        encoded = cls(references, lambda text: b"".join(map(ids.__getitem__, split(text))))
        encoded._encode = lambda text: b"".join(map(ids.get, split(text), unknown))
        return encoded

    def encode(self, texts: Iterable[str]) -> Sequences:
        return pack(map(self._encode, texts))

    def matches(self, hypotheses: Sequences, segments: Ints, orders: int, pooled: bool) -> Ints:
        from metrics.scoring.kernels.ngrams import count_matches

        return count_matches(*hypotheses, segments, *self.sequences, self.width, orders, pooled)

    def edits(self, hypotheses: Sequences, segments: Ints, shifts: bool) -> Ints:
        from metrics.scoring.kernels.edits import count_edits

        return count_edits(*hypotheses, segments, *self.sequences, self.width, shifts)


def ngram_totals(lengths: Ints, orders: int) -> Ints:
    """How many n-grams of each order sequences of these lengths have, on a new last axis."""
    return np.maximum(lengths[..., None] - np.arange(orders), 0)
