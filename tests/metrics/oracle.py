"""sacrebleu's own numbers, which ours must equal."""

import numpy as np
import pytest
from sacrebleu import BLEU, CHRF, TER

from metrics.scoring import Scorer


def sacrebleu_metric(key, language, **options):
    asian = language in ("zh", "ja")
    return {
        "bleu": lambda: BLEU(trg_lang=language, force=True, **options),
        "bleu_pos": lambda: BLEU(tokenize="none", force=True, **options),
        "chrf": CHRF,
        "chrf++": lambda: CHRF(word_order=2),
        "ter": lambda: TER(normalized=asian, asian_support=asian),
        "ter_pos": lambda: TER(case_sensitive=True),
    }[key]()


def expected(key, language, hypotheses, references):
    """The corpus score, the segment scores and the signature."""
    references = [[text if text.strip() else None for text in lines] for lines in references]
    kept = [at for at, texts in enumerate(zip(*references, strict=True)) if any(texts)]
    metric, sentence = sacrebleu_metric(key, language), sacrebleu_metric(key, language, effective_order=True)
    # corpus_score and sentence_score are these same steps, and would each run the slow one.
    statistics = metric._extract_corpus_statistics(
        [hypotheses[at] for at in kept], [[lines[at] for at in kept] for lines in references]
    )
    segments = np.full(len(hypotheses), np.nan)
    segments[kept] = [sentence._aggregate_and_compute([row]).score for row in statistics]
    return metric._aggregate_and_compute(statistics).score, segments, str(metric.get_signature())


def assert_equals_sacrebleu(key, language, systems, references):
    """For the PoS metrics, the texts are tags."""
    scorer = Scorer(references, language, [key], reference_tags=references)
    named = dict(enumerate(systems))
    scores = scorer.score_systems(named, named)
    for name, hypotheses in named.items():
        corpus, segments, signature = expected(key, language, hypotheses, references)
        assert scores.corpus(name, key) == pytest.approx(corpus, abs=1e-9, rel=0)
        np.testing.assert_allclose(scores.segments(name, key), segments, atol=1e-9, rtol=0)
        assert scores.metrics[key].signature.removesuffix("|tags:uploaded") == signature


def read_lines(path):
    return path.read_bytes().decode().split("\n")[:-1]
