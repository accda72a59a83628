"""chrF2 and chrF2++."""

from collections.abc import Sequence

import numpy as np

from metrics.scoring.arrays import Floats, Ints, Numbers, ratio
from metrics.scoring.base import Counter, Metric, sacrebleu_version
from metrics.scoring.sequences import EncodedReferences, References, encode_characters, ngram_totals
from metrics.scoring.tokenizers import CHRF_WORDS

CHARACTER_ORDERS = 6
RECALL_WEIGHT = 2**2


class Chrf(Metric):
    """Its statistics are, for each order: n-grams in the hypothesis, in the reference, in both."""

    key = "chrf"
    label = "chrF"
    description = "Overlap of character sequences with the reference; credits nearly right words."
    word_orders = 0
    bounds = (0, 100)

    def settings(self, language: str) -> str:
        orders = f"nc:{CHARACTER_ORDERS}|nw:{self.word_orders}"
        return f"case:mixed|eff:yes|{orders}|space:no|version:{sacrebleu_version()}"

    def prepare(self, references: References, language: str) -> Counter:
        levels = [(EncodedReferences(references, encode_characters), CHARACTER_ORDERS)]
        if self.word_orders:
            levels.append((EncodedReferences.of_tokens(references, CHRF_WORDS), self.word_orders))
        present = levels[0][0].present

        def count(texts: Sequence[str], segments: Ints) -> Ints:
            each = np.concatenate([_counts(*level, texts, segments) for level in levels], axis=-1)
            best = np.where(present[segments], self.corpus_score(each), -1).argmax(axis=1)
            return np.asarray(each[np.arange(len(texts)), best])

        return count

    def corpus_score(self, totals: Numbers) -> Floats:
        found, wanted, matches = totals[..., 0::3], totals[..., 1::3], totals[..., 2::3]
        orders = ((found > 0) & (wanted > 0)).sum(axis=-1)
        precision = ratio(_sum_in_order(ratio(matches, found)), orders)
        recall = ratio(_sum_in_order(ratio(matches, wanted)), orders)
        weighted = RECALL_WEIGHT * precision + recall
        return 100 * ratio((1 + RECALL_WEIGHT) * precision * recall, weighted)


class ChrfPlusPlus(Chrf):
    key = "chrf++"
    label = "chrF++"
    description = "chrF that also counts words and pairs of words."
    word_orders = 2


def _counts(references: EncodedReferences, orders: int, texts: Sequence[str], segments: Ints) -> Ints:
    """Statistics as [hypothesis, reference, column]."""
    hypotheses = references.encode(texts)
    matches = references.matches(hypotheses, segments, orders, pooled=False)
    wanted = ngram_totals(references.lengths[segments], orders)
    found = ngram_totals(hypotheses.lengths, orders)[:, None] * (wanted > 0)
    return np.stack([found, wanted, matches], axis=-1).reshape(*matches.shape[:2], -1)


def _sum_in_order(values: Floats) -> Floats:
    """Rounds as sacrebleu's loop does, so that the same one of two equal references wins."""
    return np.cumsum(values, axis=-1)[..., -1]
