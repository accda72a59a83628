"""Training a UDPipe tagger from a CoNLL-U treebank."""

from collections.abc import Sequence
from typing import Any

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.plain.lines import Lines

FEWEST_SENTENCES = 20
EPOCHS = 3  # of the tokenizer, which learns spaced scripts at once
ITERATIONS = 10  # of the tagger
# Only universal tags are wanted; guessing lemmas and features too would be slower.
TAGGER_OPTIONS = (
    "models=1;use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"
)


def train_udpipe(treebanks: Sequence[File], epochs: int = EPOCHS) -> bytes:
    """A model with a tokenizer and a tagger. UDPipe reports its progress on standard error."""
    from ufal import udpipe

    sentences = udpipe.Sentences()
    for treebank in treebanks:
        for sentence in _read_sentences(treebank):
            sentences.push_back(sentence)
    if len(sentences) < FEWEST_SENTENCES:
        raise InputError(f"Training needs at least {FEWEST_SENTENCES} sentences, not {len(sentences)}.")
    error = udpipe.ProcessingError()
    options = (f"epochs={epochs}", f"{TAGGER_OPTIONS};iterations={ITERATIONS}", udpipe.Trainer.NONE)
    model = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options, error)
    if error.occurred():
        raise InputError(f"UDPipe could not train on this treebank: {error.message}")
    return bytes(model)


def _read_sentences(treebank: File) -> list[Any]:
    from ufal import udpipe

    reader, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError()
    reader.setText("\n".join(Lines(treebank)) + "\n\n")
    sentences: list[Any] = []
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        if not all(word.upostag for word in sentence.words):
            raise InputError(f"{treebank.name}, sentence {len(sentences) + 1}: a word has no UPOS tag.")
        sentences.append(sentence)
    if error.occurred():
        raise InputError(f"{treebank.name} is not valid CoNLL-U: {error.message}")
    return sentences
