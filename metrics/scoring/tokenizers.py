"""Which tokens each metric counts in each language. They are the same as sacrebleu's."""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import iadd

from assessments.errors import InputError
from assessments.formats.languages import base_language, script_in

CHINESE = {"zh", "cmn", "yue", "wuu", "lzh", "nan", "hak", "gan", "hsn"}
CHINESE_SCRIPTS = {"Hans", "Hant", "Hani"}
# Thai, Lao, Khmer, Burmese and Tibetan put no spaces between words, and sacrebleu has no word
# tokenizer for them. Their characters are counted.
UNSPACED = {"th", "lo", "km", "my", "bo", "dz", "shn", "mnw"}
UNSPACED_SCRIPTS = {"Thai", "Laoo", "Khmr", "Mymr", "Tibt"}
MECAB = {"ja": "ja-mecab", "ko": "ko-mecab"}

UNSPACED_RUN = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u4e00-\u9fff\uff0c]{8,}")
BETWEEN_IDEOGRAPHS = re.compile(r"(?<=[\u4e00-\u9fa5])(?=[\u4e00-\u9fa5])")
# 13a sets ASCII punctuation apart, except for ' anywhere, - unless after a digit, and . or , between digits.
PUNCTUATION = re.compile(r"([!-&(-/:-@\[-`{-~])(?:(?<=[0-9]-)|(?<!-)(?!(?<=[0-9][.,])[0-9]))")
# What takes more of 13a's rules than that: markup, broken lines, and ellipses before numbers.
IRREGULAR = re.compile(r"[<\n.,](?:(?<![.,])|[.,][0-9])")
ESCAPES = {'"': "&quot;", "&": "&amp;", "<": "&lt;", ">": "&gt;"}  # in the order in which 13a undoes them

Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class Tokenizer:
    name: str
    split: Split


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
        return str(rules(text)).split()

    def split_13a(text: str) -> list[str]:
        if IRREGULAR.search(text):
            return split(text.rstrip())
        if "&" in text:
            for plain, escaped in ESCAPES.items():
                text = text.replace(escaped, plain)
        return " ".join(PUNCTUATION.split(text)).split()

    faster = {"13a": split_13a, "zh": _piecewise(_ideographs, split), "char": _characters}
    return Tokenizer(rules.signature(), faster.get(name, lambda text: split(text.rstrip())))


def ter_tokenizer(language: str) -> Tokenizer:
    if scheme(language) == "char":
        return Tokenizer("char", lambda text: _characters(text.lower()))
    if scheme(language) in ("zh", "ja-mecab"):
        rules = asian_rules()
        split = _piecewise(lambda text: _ideographs(text.lower()), lambda piece: rules(piece).split())
        return Tokenizer("asian", split)
    return Tokenizer("tercom", lambda text: text.lower().split())


def asian_rules() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

    return TercomTokenizer(normalized=True, asian_support=True)


def _piecewise(cut: Split, split: Split) -> Split:
    """`split`, on pieces that give the same tokens, so that each passes through the slow rules only once."""
    remembered = lru_cache(2**16)(split)
    return lambda text: reduce(iadd, map(remembered, cut(text)), [])


def _peel_punctuation(word: str) -> list[str]:
    """chrF++ separates one punctuation mark from a word: the last, or else the first."""
    if len(word) > 1 and word[-1] in string.punctuation:
        return [word[:-1], word[-1]]
    if len(word) > 1 and word[0] in string.punctuation:
        return [word[0], word[1:]]
    return [word]


def _characters(text: str) -> list[str]:
    return list("".join(text.split()))


def _ideographs(text: str) -> list[str]:
    return BETWEEN_IDEOGRAPHS.split(text.rstrip())


SPACES = Tokenizer("none", str.split)
CHRF_WORDS = Tokenizer("chrf", _piecewise(str.split, _peel_punctuation))
