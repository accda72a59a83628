"""Words as the terms check compares them."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import TypeVar

import regex

Value = TypeVar("Value")

UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
KATAKANA = r"\p{Katakana}ーｰﾞﾟ"
# A word, or a sign. Where no spaces part words, a character with its marks.
TOKEN = regex.compile(rf"(?V1)[[\w\xad]--[{UNSPACED}{KATAKANA}]]+(?:['’]t\b)?|[{KATAKANA}]+|\S\p{{M}}*")
ASCII_TOKEN = re.compile(r"\w+(?:'t\b)?|\S")  # the same, and twice as fast
RUNS_ON = regex.compile(rf"[{UNSPACED}{KATAKANA}\p{{Hangul}}]")
SHORT_HAN = regex.compile(r"\p{Han}{1,2}")
ACCENTS = re.compile("[\u0300-\u036f]")
UNWRITTEN = re.compile(
    "[\xad\u0591-\u05c7\u0640\u064b-\u065f\u0670\u093c\u200c\u200d]"
)  # vowel points, and the like
ALIKE = str.maketrans("ıёךםןףץىیکँ’‐‑־", "iеכמנפצييكं'---")
REMEMBERED = 500_000


class Memory(dict[str, Value]):
    """A function's results. Looking one up costs no call."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self.function = function

    def __missing__(self, key: str) -> Value:
        if len(self) > REMEMBERED:
            self.clear()
        self[key] = value = self.function(key)
        return value


def tokenizer(text: str) -> "re.Pattern[str] | regex.Pattern[str]":
    return ASCII_TOKEN if text.isascii() else TOKEN


def fold(word: str, accents: bool) -> str:
    """Without case and other differences of spelling. Accents stay where they tell words apart."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC", word).replace("İ", "i").casefold().translate(ALIKE)
    word = UNWRITTEN.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", word if accents else ACCENTS.sub("", word))


def word_ends(text: str, language: str) -> set[int]:
    """In Chinese or Japanese, by a dictionary. White space is not counted."""
    return {0, *accumulate(len("".join(word.split())) for word in _segmenter(language == "ja")(text))}


@cache
def _segmenter(japanese: bool) -> Callable[[str], list[str]]:
    if japanese:
        from metrics.scoring.tokenizers import bleu_tokenizer

        return bleu_tokenizer("ja").split
    import rjieba

    return lambda text: rjieba.cut(
        text, False
    )  # Guessing at unknown words would join a term to its neighbour.
