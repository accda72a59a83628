"""The forms of a word: a stem, with what may stand before and after it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .words import fold

Change = tuple[str, str, str]  # a pattern in a word, what replaces it to make a stem, and that stem's endings


@dataclass(frozen=True)
class Grammar:
    """Its patterns are regular expressions."""

    endings: str = ""  # of the word as it stands
    changes: Sequence[Change] = ()
    verbs: Sequence[Change] = ()  # only for a verb, since `booking` is no form of the noun `book`
    loose: Sequence[Change] = ()  # good enough to accept a translation, but not to demand one
    infinitive: str = ""
    prefixes: str = ""
    accents: bool = True  # False where inflection moves them
    compounds: bool = False
    # These make another word, rather than a compound.
    word_prefixes: str = ""
    word_suffixes: str = ""
    short_words: str = ""  # that make a compound though they have few letters
    particles: str = ""  # of verbs, which may stand apart
    articles: str = ""  # that a glossary may put before a term


class Stem(NamedTuple):
    text: str
    endings: re.Pattern[str]


@dataclass
class Inflector:
    grammar: Grammar
    _changes: dict[tuple[bool, bool], list[tuple[re.Pattern[str], str, re.Pattern[str]]]] = field(init=False)

    def __post_init__(self) -> None:
        own = self.grammar
        self.endings, self.prefixes = (
            self._compile(f"(?:{own.endings})?"),
            self._compile(f"(?:{own.prefixes})?"),
        )
        self._before, self._after = self._compile(own.word_prefixes), self._compile(own.word_suffixes)
        self._short_words = self._compile(own.short_words)
        self._changes = {
            (verb, loose): [
                (self._compile(pattern), self.fold(new), self._compile(endings))
                for pattern, new, endings in (
                    *own.changes,
                    *(own.verbs if verb else ()),
                    *(own.loose if loose else ()),
                )
            ]
            for verb in (False, True)
            for loose in (False, True)
        }

    def _compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self.fold(pattern))

    def fold(self, word: str) -> str:
        return fold(word, self.grammar.accents)

    def is_infinitive(self, term: str) -> bool:
        return bool(self.grammar.infinitive and re.search(self.grammar.infinitive, term))

    def bare(self, term: str) -> str:
        return re.sub(f"^(?:{self.grammar.articles}) (?=[^ ]+$)", "", term) if self.grammar.articles else term

    def stems(self, word: str, verb: bool, loose: bool) -> list[Stem]:
        """Of a folded word, which comes first."""
        stems = [Stem(word, self.endings)]
        if len(word) > 1 and not word[-1].isdigit():
            for pattern, new, endings in self._changes[verb, loose]:
                if pattern.search(word) and len(stem := pattern.sub(new, word, count=1)) > 1:
                    stems.append(Stem(stem, endings))
        return stems

    def fits(self, before: str, stem: Stem, after: str, word: str) -> bool:
        """Also as a part of a compound."""
        starts, ends = self.prefixes.fullmatch(before), stem.endings.fullmatch(after)
        if (starts and ends) or not self.grammar.compounds:
            return bool(starts and ends)
        # The shorter the stem, the likelier it is in a word by chance, and the more must stand beside it.
        size, whole = len(stem.text), len(stem.text) >= len(word)
        if size < 3 or (size < 5 and not (starts or ends)) or (size < 4 and not whole):
            return False
        if not (starts or self._is_word(before, 3 + (size < 4), self._before)):
            return False
        if not (ends or whole or size > 4) and (word[-1] != "e" or after[:1] in "aeiouy"):
            return False  # Miete is in Mietpreis, but neither Karte in Kartoffel nor Konto in Kontrolle.
        return bool(ends) or self._is_word(after, 3 + (size < 5 or not whole), self._after)

    def _is_word(self, part: str, letters: int, affixes: re.Pattern[str]) -> bool:
        short = part and self._short_words.fullmatch(part)
        return bool(short) or (len(part) >= letters and not affixes.fullmatch(part))
