"""Equality with sacrebleu on awkward strings."""

import random
import string
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sacrebleu import BLEU, TER

from metrics.scoring import Scorer
from metrics.scoring.tokenizers import bleu_tokenizer
from tests.metrics.oracle import assert_equals_sacrebleu

PIECES = [
    *[
        "a",
        "b",
        "c",
        "a",
        "b",
        "A",
        "1",
        "2",
        ".",
        ",",
        "-",
        "'",
        "'s",
        "(",
        '"',
        "&amp;",
        "&quot;",
        "&amp;lt;",
        "<skipped>",
        "ß",
        "Σ",
        "İ",
        "é",
        "😀",
        "中",
        "文",
        "字",
        "。",
        "，",
        "の",
        "カ",
        "한",
        "국",
    ],
    *[" "] * 12,
    *["\n", "-\n", "\n-", "\t", "\r", "\u00a0", "\u2028", "\u3000", "\x1c"],
]
awkward = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
repetitive = st.lists(st.sampled_from("abc"), max_size=14).map(" ".join)


@st.composite
def corpora(draw, texts):
    size, width = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    column = st.lists(texts, min_size=size, max_size=size)
    references = [draw(column) for _ in range(width)]
    references[0][0] = references[0][0] if references[0][0].strip() else "a"
    return [draw(column), draw(column)], references


@pytest.mark.parametrize(
    ("key", "language"),
    [
        *(("bleu", language) for language in ("de", "zh", "ja", "ko")),
        *[
            ("chrf", "de"),
            ("chrf++", "de"),
            ("ter", "de"),
            ("ter", "zh"),
            ("bleu_pos", "de"),
            ("ter_pos", "de"),
        ],
    ],
)
@settings(max_examples=60)
@given(corpus=corpora(awkward | repetitive))
@example(corpus=([["", "a", "a b"]], [["a", "a", ""], ["", "b", "<skipped>"]]))
@example(corpus=([["it's. 1.,2 ..3"]], [["it's. 1.,2 ..3 &amp;amp;"]]))
def test_scores_equal_sacrebleu(key, language, corpus):
    assert_equals_sacrebleu(key, language, *corpus)


def test_13a_splits_every_short_string_as_sacrebleu_does():
    ours, theirs = bleu_tokenizer("de").split, BLEU().tokenizer
    texts = ["".join(text) for text in product("a1.,-( ", repeat=5)]
    texts += [mark.join(sides) for mark in string.printable + "„٣²" for sides in product("a1.", repeat=2)]
    texts += map(
        "".join, product(["&", "amp;", "quot;", "lt;", "gt;", "<skipped>", "1", ".", "-\n"], repeat=3)
    )
    assert [text for text in texts if ours(text) != theirs(text.rstrip()).split()] == []


@pytest.mark.parametrize(
    ("length", "reference_length", "words"),
    [
        (1, 130, 3),
        (2, 260, 4),
        (3, 170, 9),
        (140, 1, 2),
        (150, 4, 5),
        (30, 90, 30),
        (90, 28, 25),
        (40, 40, 2),
        (60, 64, 20),
        (64, 65, 20),
    ],
)
def test_ter_keeps_sacrebleus_beam_and_limits_on_very_unequal_lengths(length, reference_length, words):
    draw = random.Random(length).choices
    texts = [
        [" ".join(draw("abcdefghijklmnopqrstuvwxyz0123"[:words], k=k)) for _ in range(3)]
        for k in (length, reference_length)
    ]
    assert_equals_sacrebleu("ter", "de", [texts[0]], [texts[1]])


@pytest.mark.parametrize("cut", [24, 26, 49, 51])
def test_ter_of_phrases_moved_beyond_the_beam(cut):
    words = [f"w{number}" for number in range(60)]
    assert_equals_sacrebleu("ter", "de", [[" ".join(words[cut:] + words[:cut])]], [[" ".join(words)]])


@pytest.mark.parametrize("key", ["bleu", "chrf", "chrf++", "ter"])
def test_up_to_eleven_references_a_segment(key):
    draw = random.Random(11).choices

    def sentence():
        return " ".join(draw(["der", "Hund", "sieht", "die", "Katze,", "nie."], k=draw(range(3, 9))[0]))

    references = [[sentence() if segment > column else "" for segment in range(12)] for column in range(11)]
    assert_equals_sacrebleu(key, "de", [[sentence() for _ in range(12)]], references)


def levenshtein(first, second):
    row = list(range(len(second) + 1))
    for i, word in enumerate(first, 1):
        above, row = row, [i]
        for j, other in enumerate(second):
            row.append(min(above[j] + (word != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


@given(repetitive, st.lists(repetitive.filter(bool), min_size=1, max_size=3))
@example("x " * 60 + "a b c " * 20, ["A b c " * 20 + "y " * 60])
def test_wer_is_the_fewest_edits_over_the_mean_reference_length(hypothesis, references):
    tokens = [reference.lower().split() for reference in references]
    edits = min(levenshtein(hypothesis.split(), words) for words in tokens)
    found = Scorer([[reference] for reference in references], "de", ["wer"]).score([hypothesis])["wer"]
    assert found.score == pytest.approx(100 * edits * len(tokens) / sum(map(len, tokens)))


def test_thai_is_scored_by_characters():
    hypothesis, reference = "วันนี้อากาศดีมาก ฉันไปตลาด", "วันนี้อากาศร้อนมาก ฉันจะไปตลาด"
    scores = Scorer([[reference]], "tha", ["bleu", "ter"]).score([hypothesis])
    assert scores["bleu"].score == pytest.approx(
        BLEU(tokenize="char").corpus_score([hypothesis], [[reference]]).score
    )
    assert scores["ter"].score == pytest.approx(
        TER().sentence_score(" ".join(hypothesis), [" ".join(reference)]).score
    )
    assert all("tok:char" in score.signature for score in scores.values())


def test_bleu_details_equal_sacrebleus():
    hypothesis, reference = "the cat sat on a mat", "the cat is on the mat all day"
    theirs = BLEU().corpus_score([hypothesis], [[reference]])
    assert Scorer([[reference]], "en", ["bleu"]).score([hypothesis])["bleu"].details == {
        "precisions": pytest.approx(theirs.precisions),
        "brevity_penalty": pytest.approx(theirs.bp),
        "length": 6,
        "reference_length": 8,
    }


def test_a_huge_segment_and_a_looping_output_are_scored():
    words = [f"w{number % 700}" for number in range(5000)]
    references = [" ".join(words), "a short reference"]
    swapped = " ".join(words[:100] + words[103:110] + words[100:103] + words[110:])
    scores = Scorer([references], "de").score([swapped, "a short " * 12_000])
    assert scores["ter"].segments == pytest.approx([100 / 5000, 100 * 23_998 / 3])
