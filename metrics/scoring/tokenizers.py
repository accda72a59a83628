"""Which tokens each metric counts in each language. The rules themselves are sacrebleu's."""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from assessments.errors import InputError
from assessments.formats.languages.codes import base_language, script_in

CHINESE = {"zh", "cmn", "yue", "wuu", "lzh", "nan", "hak", "gan", "hsn"}
CHINESE_SCRIPTS = {"Hans", "Hant", "Hani"}
# Thai, Lao, Khmer, Burmese and Tibetan put no spaces between words, and sacrebleu has no word
# tokenizer for them. Their characters are counted.
UNSPACED = {"th", "lo", "km", "my", "bo", "dz", "shn", "mnw"}
UNSPACED_SCRIPTS = {"Thai", "Laoo", "Khmr", "Mymr", "Tibt"}
MECAB = {"ja": "ja-mecab", "ko": "ko-mecab"}

UNSPACED_RUN = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u4e00-\u9fff\uff0c]{8,}")
BETWEEN_IDEOGRAPHS = re.compile(r"(?<=[\u4e00-\u9fa5])(?=[\u4e00-\u9fa5])")

Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class Tokenizer:
    """`split` gives a text's tokens. `cut` gives pieces that can be split one by one with the
    same result, so that each distinct word passes through the slow rules only once."""

    name: str
    split: Split
    cut: Split = str.split

    def __call__(self, text: str) -> list[str]:
        return [token for piece in self.cut(text) for token in self.split(piece)]


@cache
def scheme(code: str) -> str:
    """The name of sacrebleu's tokenizer for a target language."""
    language, script = base_language(code), script_in(code)
    if script == "Latn":
        return "13a"
    if language in MECAB:
        return MECAB[language]
    if language in CHINESE or script in CHINESE_SCRIPTS:
        return "zh"
    return "char" if language in UNSPACED or script in UNSPACED_SCRIPTS else "13a"


def check_model_language(model: str, own: str, wanted: str) -> None:
    """`own` is empty for a model that does not state its language."""
    if own and base_language(own) != base_language(wanted):
        raise InputError(f"{model} is a model for “{own}”, not for “{wanted}”.")


def check_script(references: Sequence[Sequence[str]], language: str) -> None:
    """Refuse to split at spaces what has none, as with `jp` for `ja`, or the languages swapped."""
    sample = " ".join(texts[0] for texts in references[:: len(references) // 200 + 1] if texts)
    if scheme(language) == "13a" and sum(map(len, UNSPACED_RUN.findall(sample))) > len(sample) / 2 > 10:
        raise InputError(
            f"The references have no spaces between words, but the target language is “{language}”, whose "
            "tokenizer needs them. Give the right code: zh for Chinese, ja for Japanese, th for Thai."
        )


def bleu_tokenizer(language: str) -> Tokenizer:
    from sacrebleu.metrics.bleu import BLEU

    name = scheme(language)
    try:
        rules = BLEU(tokenize=name).tokenizer
    except RuntimeError as error:
        raise InputError(
            f"BLEU needs the {name} tokenizer for this language, and it is not installed. "
            f"Install it with: pip install 'sacrebleu[{name[:2]}]'"
        ) from error

    def split(text: str) -> list[str]:
        return [text] if name == "13a" and text.isalnum() else str(rules(text)).split()

    cuts: dict[str, Split] = {"13a": _words_unless_broken, "zh": _ideographs, "char": str.split}
    return Tokenizer(rules.signature(), split, cuts.get(name, _whole))


def ter_tokenizer(language: str) -> Tokenizer:
    from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

    if scheme(language) == "char":
        return Tokenizer("char", list, _lower_words)
    if scheme(language) in ("zh", "ja-mecab"):
        rules = TercomTokenizer(normalized=True, asian_support=True)
        return Tokenizer("asian", lambda text: rules(text).split(), _lower_ideographs)
    return Tokenizer("tercom", str.split, _lower_words)


def _peel_punctuation(word: str) -> list[str]:
    """chrF++ separates one punctuation mark from a word: the last, or else the first."""
    if len(word) > 1 and word[-1] in string.punctuation:
        return [word[:-1], word[-1]]
    if len(word) > 1 and word[0] in string.punctuation:
        return [word[0], word[1:]]
    return [word]


def _whole(text: str) -> list[str]:
    return [text.rstrip()]


def _words_unless_broken(text: str) -> list[str]:
    # 13a joins a word that is hyphenated over a line break.
    return _whole(text) if "\n" in text else text.split()


def _lower_words(text: str) -> list[str]:
    return text.lower().split()


def _ideographs(text: str) -> list[str]:
    return BETWEEN_IDEOGRAPHS.split(text.rstrip())


def _lower_ideographs(text: str) -> list[str]:
    return _ideographs(text.lower())


SPACES = Tokenizer("none", str.split)
CHRF_WORDS = Tokenizer("chrf", _peel_punctuation)
