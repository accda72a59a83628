"""Wording that was copied from the source. Names, addresses, numbers and code may be."""

from collections.abc import Iterator
from contextlib import suppress

import regex

from assessments.formats.languages import base_language, is_stated, same_language, variant
from metrics.scoring.checks.base import Finding, Span
from metrics.scoring.checks.english import FORMS
from metrics.scoring.checks.text import BLANK, alike, lower, size

# Within a group, a short sentence can be the same in both languages.
RELATIVES = (
    "es pt gl ca ast an oc it ro",
    "da nb nn sv fo is",
    "nl af fy li",
    "de gsw lb bar nds",
    "cs sk pl",
    "hr bs sr sh cnr sl mk bg",
    "ru uk be bg",
    "id ms jv su",
    "hi mr ne mai bho",
    "tr az",
    "zu xh",
    "zh yue wuu ja",
)
PROBE, STEP, REACH = 16, 16, 2000
SHORT = 80  # characters
PASSAGE = 6  # plain words in a row, which no name or title has

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
TOKEN = regex.compile(rf"(?P<unspaced>[{UNSPACED}]+)|[^\s{BLANK}{UNSPACED}]+")
WORD = regex.compile(r"[^\w#@/\\-]*+(\p{L}[\p{L}\p{M}\u200c\u200d]*+(?:['’-][\p{L}\p{M}]++)*+)(\W*+)")
CODE = regex.compile(r"\w\(|\(\)|[=!<>:]=|\s=\s|;\s*$|[{}]|(?<!\S)--?[a-z]|\w_\w|&&|\|\||::|[-=]>|^\$ ")
QUOTED = regex.compile(r"[\"“„«「『《`][^\"“”„«»「」『』《》`]{1,300}+[\"“”»」』》`]")
UNIT = regex.compile(r"(?<=\d\s)\p{L}{1,3}\b|\p{Ll}\b")
NO_LETTER = regex.compile(r"[^\p{L}\p{M}]+")
BARE_WORD = regex.compile(r"(?<![\w#/.-])\p{L}{2,}+(?![\w/-]|\.\w)")
EXCLAMATION = regex.compile(r"\p{L} \p{L}++[!?]\W*+$")
MIXED_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}


class Untranslated:
    def __init__(self, source_language: str, target_language: str) -> None:
        languages = (source_language, target_language)
        bases = {base_language(code) for code in languages if is_stated(code)}
        # Between variants, such as en-US and en-GB, most lines stay as they are.
        self._applies = not (is_stated(source_language) and same_language(*languages))
        self._related = len(bases) == 2 and any(bases <= set(group.split()) for group in RELATIVES)
        self._common = FORMS if base_language(source_language) == "en" else frozenset()
        self._native = _letters_of(target_language)

    def __call__(self, source: str, translation: str) -> Finding | None:
        if not self._applies:
            return None
        original, text = lower(source), lower(translation)
        if original == text or (len(text) < SHORT > len(original) and _letters(original) == _letters(text)):
            copied = self._needs_translating(source)
            return Finding("untranslated", translation=[(0, len(translation))]) if copied else None
        stretches = list(_shared(original, text))
        if sum(end - start for (start, end), _ in stretches) > 0.9 * max(len(original), len(text)):
            found = stretches if self._needs_translating(source) and not self._related else []
        elif stretches and not self._related:
            unquoted = QUOTED.sub(lambda quote: BLANK * len(quote[0]), translation)
            found = [both for both in stretches if _plain_words(unquoted[slice(*both[1])]) >= PASSAGE]
        else:
            return None
        return Finding("untranslated", translation=[place for _, place in found]) if found else None

    def _needs_translating(self, source: str) -> bool:
        letters = _letters(source)
        if 2 * len(self._native.sub("", letters)) > len(letters) > 1:  # in that script not even a name stays
            return True
        plain = _plain_words(source)
        if self._related:
            return plain >= PASSAGE
        words = BARE_WORD.findall(lower(source))
        if 2 * sum(word in self._common for word in words) > len(words) and not CODE.search(source):
            return True
        several = len(source.replace(BLANK, " ").split()) > 1
        return plain >= 2 or (plain >= 1 and several) or bool(EXCLAMATION.search(source))


def _letters_of(language: str) -> regex.Pattern[str]:
    """Those that its texts may hold: its own script's, and Latin ones."""
    script = variant(language)[0] if is_stated(language) else None
    with suppress(regex.error):
        if script:
            names = ["Latn", "Zinh", "Zyyy", *MIXED_SCRIPTS.get(script, script).split()]
            return regex.compile("[{}]".format("".join(rf"\p{{Script={name}}}" for name in names)))
    return regex.compile(".")


def _letters(text: str) -> str:
    return NO_LETTER.sub("", text)


def _shared(source: str, translation: str) -> Iterator[tuple[Span, Span]]:
    """Long stretches that both have, at about the same place."""
    done, scale = 0, len(translation) / max(len(source), 1)
    for at in range(0, len(source) - PROBE, STEP):
        near = int(at * scale)
        other = translation.find(source[at : at + PROBE], near - REACH if near > REACH else 0, near + REACH)
        if other >= 0 and at >= done and source[at] != BLANK:
            start, done = alike(source, translation, at, other, done)
            yield (start, done), (start + other - at, done + other - at)


def _plain_words(text: str) -> float:
    """How many of its words are neither names nor code."""
    count, particles, capitals = 0.0, 0, 0
    for token in TOKEN.finditer(text):
        if token["unspaced"]:
            count += size(token[0]) / 6
        elif word := WORD.fullmatch(token[0]):
            letters, ending = word.groups()
            if letters[0].isupper():
                capitals, particles = capitals + 1, 0
                count += capitals > 5  # a headline, or shouting
            elif letters != lower(letters) or UNIT.match(text, token.start()):  # iPhone, 5 km
                continue
            elif capitals and len(letters) <= 3 and particles < 2:  # the "da" of a name, if one follows
                particles += 1
            else:
                count, particles, capitals = count + particles + 1, 0, 0
            if ending:
                count, particles, capitals = count + particles, 0, 0
    count += particles
    return count if count > 3 * len(CODE.findall(text)) else 0
