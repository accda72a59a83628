"""Finds a glossary's terms in a source. A false find is a false alarm, so this side is the strict one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from assessments.formats.glossaries.terms import Term

from .inflection import Inflector
from .words import SHORT_HAN, Memory, tokenizer, word_ends

HYPHEN = ("-",)  # parts the words of a term as a space does
LONGEST_PREFIX = 5
LONGEST_WORD = 60
LONGEST_ACRONYM = 5


class Found(NamedTuple):
    start: int  # among the source's tokens
    end: int
    terms: Sequence[Term]  # several if they are written alike


@dataclass(slots=True)
class Node:
    """The terms that end with a word, and the words that may follow it."""

    terms: list[tuple[Term, int]] = field(default_factory=list)  # each with its length
    after: dict[str, "Node"] = field(default_factory=dict)


class Finder:
    def __init__(self, terms: Sequence[Term], language: str, own: Inflector, other: Inflector) -> None:
        self.language, self.inflector = language, own
        self.root = Node()
        self.stems: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
        self.forms = Memory(self._words_of)
        # Where most terms have no capital, one that keeps it in translation is a name, such as Windows.
        self.has_names = sum(term.source[0].islower() for term in terms) >= len(terms) / 2
        seen: set[tuple[str, bool]] = set()
        for term in terms:
            text = own.bare(term.source)
            verb = (
                own.is_infinitive(text)
                or term.source == f"to {text}"
                or any(map(other.is_infinitive, term.allowed))
            )
            for spelling in {text, text.replace("-", "")}:
                words = [
                    word
                    for token in tokenizer(spelling).findall(spelling)
                    if (word := own.fold(token)) != "-"
                ]
                node = self.root
                for word in words:
                    node = node.after.get(word) or node.after.setdefault(word, Node())
                    if (word, verb) not in seen:
                        seen.add((word, verb))
                        for stem in own.stems(word, verb, loose=False):
                            self.stems.setdefault(stem.text, []).append((word, stem.endings))
                node.terms.append((term, sum(map(len, words))))

    def _words_of(self, token: str) -> tuple[str, ...]:
        """The words of terms that it may be a form of."""
        given, token, prefixes = token, self.inflector.fold(token), self.inflector.prefixes
        starts = range(min(LONGEST_PREFIX, len(token) - 3) + 1) if self.inflector.grammar.prefixes else ()
        found = {
            word: None
            for start in {0, *(at for at in starts if prefixes.fullmatch(token, 0, at))}
            for end in range(start + 1, min(len(token), LONGEST_WORD) + 1)
            for word, endings in self.stems.get(token[start:end], ())
            if endings.fullmatch(token[end:]) and (end == len(token) or self._inflects(word, given))
        }
        return HYPHEN if token == "-" else tuple(found)

    def _inflects(self, word: str, token: str) -> bool:
        """`PC` is in `PCs`, but `it` is not in `its`."""
        return len(word) > 2 or not word.isascii() or token[:2].isupper()

    def find(self, text: str) -> list[Found]:
        """In their order. Of those that overlap, the longest."""
        tokens = tokenizer(text).findall(text)
        forms = list(map(self.forms.__getitem__, tokens))
        candidates = [*self._candidates(forms)]
        if not candidates:
            return []
        edges = Edges(text, tokens, self.language)
        chosen: dict[tuple[int, int, int], list[Term]] = {}
        taken: set[int] = set()
        for key, term in sorted(candidates, key=itemgetter(0)):
            *_, start, end = key
            place = (start, end, key[1])
            if (place in chosen or taken.isdisjoint(range(start, end))) and self._stands(
                term, edges, start, end
            ):
                chosen.setdefault(place, []).append(term)
                taken.update(range(start, end))
        return [Found(start, end, terms) for (start, end, _), terms in sorted(chosen.items())]

    def _candidates(self, forms: list[tuple[str, ...]]) -> Iterator[tuple[tuple[int, int, int, int], Term]]:
        """Each with its rank, which ends with its place."""
        paths: list[tuple[int, Node]] = []
        for at, words in enumerate(forms):
            if words is HYPHEN or not (words or paths):
                continue
            paths = [
                (start, found)
                for start, node in (*paths, (at, self.root))
                for word in words
                if (found := node.after.get(word))
            ]
            for start, node in paths:
                for term, length in node.terms:
                    yield (start - at, -length, start, at + 1), term

    def _stands(self, term: Term, edges: "Edges", start: int, end: int) -> bool:
        """Whether it is that term, rather than a word like it or a part of another."""
        source, first = term.source, edges.tokens[start]
        if source[0].isupper():
            if source.isupper() and len(source) <= LONGEST_ACRONYM:
                if not first[: len(source)].isupper():
                    return False
            elif first[0].islower() and (
                self.language == "de" or (self.has_names and source in term.allowed)
            ):
                return False
        if len(source) <= 2 and SHORT_HAN.fullmatch(source):
            return edges.are_words(start, end)
        return not ("-" in edges.text and edges.is_hyphenated(start, end))


class Edges:
    """What stands at the ends of a run of tokens."""

    def __init__(self, text: str, tokens: list[str], language: str) -> None:
        self.text, self.tokens, self.language = text, tokens, language
        self._ends: set[int] = set()
        self._offsets: list[int] = []

    def is_hyphenated(self, start: int, end: int) -> bool:
        """As `mail` is in `e-mail`."""
        tokens = self.tokens
        for at in (start - 1, end):
            if 0 < at < len(tokens) - 1 and tokens[at] == "-":
                before, _, after = tokens[at - 1 : at + 2]
                if (before + after).isalnum() and f"{before}-{after}" in self.text:
                    return True
        return False

    def are_words(self, start: int, end: int) -> bool:
        """One or two Chinese characters are in many words by chance."""
        if not self._ends:
            self._ends = word_ends(self.text, self.language)
            self._offsets = list(accumulate(map(len, self.tokens), initial=0))
        return self._offsets[start] in self._ends and self._offsets[end] in self._ends
