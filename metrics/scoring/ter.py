"""TER, over words and over tags, and WER."""

from collections.abc import Sequence

import numpy as np

from metrics.scoring.arrays import Floats, Ints, ratio
from metrics.scoring.base import Counter, Metric, sacrebleu_version
from metrics.scoring.sequences import EncodedReferences, References
from metrics.scoring.tokenizers import SPACES, Tokenizer, asian_rules, check_script, ter_tokenizer

SETTINGS = {
    "tercom": "case:lc|tok:tercom|norm:no|punct:yes|asian:no",
    "asian": "case:lc|tok:tercom|norm:yes|punct:yes|asian:yes",
    "char": "case:lc|tok:char|norm:no|punct:yes|asian:no",
    "none": "case:mixed|tok:tercom|norm:no|punct:yes|asian:no",
}


class Ter(Metric):
    """Its statistics are the edits to the nearest reference, and the references' mean length."""

    key = "ter"
    label = "TER"
    description = "Edits per 100 reference words, where moving a phrase is one edit."
    higher_is_better = False
    shifts = True
    bounds = (0, np.inf)

    def tokenizer(self, language: str) -> Tokenizer:
        return ter_tokenizer(language)

    def settings(self, language: str) -> str:
        shifts = "" if self.shifts else "|shifts:no"
        return f"{SETTINGS[self.tokenizer(language).name]}{shifts}|version:{sacrebleu_version()}"

    def prepare(self, references: References, language: str) -> Counter:
        if not self.uses_tags:
            check_script(references, language)
        tokenizer = self.tokenizer(language)
        if tokenizer.name == "asian":
            # sacrebleu normalises references twice, and the second pass can split further.
            rules = asian_rules()
            references = [[rules(text.rstrip()) for text in texts] for texts in references]
        encoded = EncodedReferences.of_tokens(references, tokenizer)
        mean_lengths = ratio(encoded.lengths.sum(axis=1), encoded.present.sum(axis=1))

        def count(texts: Sequence[str], segments: Ints) -> Floats:
            edits = encoded.edits(encoded.encode(texts), segments, self.shifts)
            fewest = np.where(encoded.present[segments], edits, np.inf).min(axis=1)
            return np.column_stack([fewest, mean_lengths[segments]])

        return count

    def corpus_score(self, totals: Floats) -> Floats:
        edits, length = totals[..., 0], totals[..., 1]
        return 100 * np.where(length > 0, ratio(edits, length), edits > 0)


class Wer(Ter):
    key = "wer"
    label = "WER"
    description = "Words inserted, deleted or replaced per 100 reference words."
    shifts = False


class TerPos(Ter):
    key = "ter_pos"
    label = "TER PoS"
    description = "TER over part-of-speech tags: how far the sentence's build is from the reference's."
    uses_tags = True

    def tokenizer(self, language: str) -> Tokenizer:
        # Case is kept: some tag sets tell tags apart by it.
        return SPACES
