"""BLEU, over words and over tags."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats, Ints, ratio
from metrics.scoring.base import Counter, Metric, sacrebleu_version
from metrics.scoring.sequences import EncodedReferences, References, ngram_totals
from metrics.scoring.tokenizers import SPACES, Tokenizer, bleu_tokenizer, check_script

ORDERS = 4
LENGTH, REFERENCE_LENGTH, MATCHES, TOTALS = 0, 1, slice(2, 6), slice(6, 10)


class Bleu(Metric):
    key = "bleu"
    label = "BLEU"
    description = "How many sequences of one to four words also occur in a reference."
    bounds = (0, 100)

    def tokenizer(self, language: str) -> Tokenizer:
        return bleu_tokenizer(language)

    def settings(self, language: str) -> str:
        tokenizer = self.tokenizer(language).name
        return f"case:mixed|eff:no|tok:{tokenizer}|smooth:exp|version:{sacrebleu_version()}"

    def prepare(self, references: References, language: str) -> Counter:
        if not self.uses_tags:
            check_script(references, language)
        encoded = EncodedReferences.of_tokens(references, self.tokenizer(language))

        def count(texts: Sequence[str], segments: Ints) -> Ints:
            hypotheses = encoded.encode(texts)
            lengths = hypotheses.lengths
            closest = _closest(lengths, encoded.lengths[segments], encoded.present[segments])
            matches = encoded.matches(hypotheses, segments, ORDERS, pooled=True)[:, 0]
            return np.column_stack([lengths, closest, matches, ngram_totals(lengths, ORDERS)])

        return count

    def corpus_score(self, totals: Floats) -> Floats:
        mean = _precisions(totals).prod(axis=-1) ** (1 / ORDERS)
        return np.asarray(_brevity_penalty(totals) * mean)

    def segment_score(self, statistics: Floats) -> Floats:
        """With effective order: a sentence of three words is not punished for lacking 4-grams."""
        possible = statistics[..., TOTALS] > 0
        product = np.where(possible, _precisions(statistics), 1).prod(axis=-1)
        mean = product ** (1 / np.maximum(possible.sum(axis=-1), 1))
        return np.asarray(_brevity_penalty(statistics) * mean * possible[..., 0])

    def details(self, totals: Floats) -> dict[str, Any]:
        return {
            "precisions": _precisions(totals).tolist(),
            "brevity_penalty": float(_brevity_penalty(totals)),
            "length": int(totals[LENGTH]),
            "reference_length": int(totals[REFERENCE_LENGTH]),
        }


class BleuPos(Bleu):
    key = "bleu_pos"
    label = "BLEU PoS"
    description = "BLEU over part-of-speech tags: rewards a sentence built like the reference."
    uses_tags = True

    def tokenizer(self, language: str) -> Tokenizer:
        return SPACES


def _closest(lengths: Ints, reference_lengths: Ints, present: Any) -> Ints:
    """The reference length nearest to each hypothesis's; the shorter of two equally near."""
    gaps = reference_lengths - lengths[:, None]
    nearest = np.where(present, 2 * np.abs(gaps) + (gaps > 0), np.inf).argmin(axis=1)
    return np.asarray(reference_lengths[np.arange(len(lengths)), nearest])


def _precisions(statistics: Floats) -> Floats:
    """In percent. The k-th order without a match counts as 1 / 2^k of a match."""
    matches = statistics[..., MATCHES]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    return ratio(100 * smoothed * (matches[..., :1] > 0), statistics[..., TOTALS])


def _brevity_penalty(statistics: Floats) -> Floats:
    length, wanted = statistics[..., LENGTH], statistics[..., REFERENCE_LENGTH]
    return np.where(length < wanted, np.exp(1 - ratio(wanted, length, np.inf)), 1.0)
