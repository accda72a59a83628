"""Looks for a term's translation. A missed form is a false alarm, so this side is the lenient one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from .grammars import VOWEL
from .inflection import Inflector, Stem
from .words import KATAKANA, RUNS_ON, Memory, tokenizer

Place = tuple[int, int]  # among a translation's tokens
KANA = regex.compile(f"[{KATAKANA}]")
AGREEING = re.compile(f"(?:{VOWEL}.{{0,2}})?")
STOPS = {*".;!?"}
GAP = 2  # words that may come between those of a term
LINKING_LETTERS = 3


class Line:
    """A translation's folded tokens, as one text in which a stem is quickly found."""

    def __init__(self, text: str, folded: Memory[str]) -> None:
        self.tokens: list[str] = tokenizer(text).findall(text)
        self.words = list(map(folded.__getitem__, self.tokens))
        self.text = f" {' '.join(self.words)} "


class Wanted:
    """One translation of a term, in any of its forms."""

    def __init__(self, text: str, inflector: Inflector) -> None:
        self.inflector = inflector
        text = inflector.bare(text)
        self.verb = not inflector.grammar.particles or inflector.is_infinitive(text)  # `Wagen` is not `wagt`
        self.is_noun = inflector.grammar.compounds and text[0].isupper()
        words = [word for token in tokenizer(text).findall(text) if (word := inflector.fold(token)) != "-"]
        self.closed = "".join(words)
        # A Korean word of one syllable is in too many others.
        self.runs_on = bool(RUNS_ON.search(text)) and not ("가" <= text <= "힣" and len(text) == 1)
        self.size, self.as_written = len(words), f" {' '.join(words)} "
        # `de` may become `du`, and `of` may go.
        needed = [
            word
            for at, word in enumerate(words)
            if at in (0, len(words) - 1)
            or not (len(word) <= LINKING_LETTERS and f" {word}" in text and word.isalpha())
        ]
        self.words = [self._stems(word, several=len(words) > 1) for word in needed]
        self.whole = self._stems(self.closed) if len(words) > 1 else self.words[0]
        self.apart: list[list[Stem]] = []
        particles = "|".join(sorted(inflector.grammar.particles.split("|"), key=len, reverse=True))
        if self.verb and particles and (match := re.fullmatch(f"({particles})(.{{5,}})", self.closed)):
            self.apart = [self._stems(part) for part in match.groups()]

    def _stems(self, word: str, several: bool = False) -> list[Stem]:
        stems = self.inflector.stems(word, self.verb, loose=True)
        # Its neighbours leave no doubt which word it is, so it may agree with them in any way.
        if several and len(stem := re.sub(f"{VOWEL}{{1,2}}[smnr]?$", "", word)) >= 3:
            stems.append(Stem(stem, AGREEING))
        return stems

    def places(self, line: Line) -> Iterator[Place]:
        if self.runs_on:
            yield from self._in_a_run(line)
            return
        yield from ((at, at + 1) for at in self._find(self.whole, line))
        if self.size > 1:
            yield from self._together(line)
        elif " - " in line.text:  # Online-Shop for Onlineshop
            for at in (at for at, word in enumerate(line.words[1:-1], 1) if word == "-"):
                joined = line.words[at - 1] + line.words[at + 1]
                if any(
                    joined.startswith(s.text) and s.endings.fullmatch(joined[len(s.text) :])
                    for s in self.whole
                ):
                    yield at - 1, at + 2
        if self.apart and any(True for _ in self._find(self.apart[0][:1], line)):
            yield from ((at, at + 1) for at in self._find(self.apart[1], line))

    def _find(self, stems: list[Stem], line: Line) -> Iterator[int]:
        text, fits, word = line.text, self.inflector.fits, stems[0].text
        needs_capital = self.is_noun and len(word) < 6
        for stem in stems:
            start, counted, at = text.find(stem.text), 0, -1
            while start > 0:
                end = start + len(stem.text)
                before, after = text[text.rfind(" ", 0, start) + 1 : start], text[end : text.find(" ", end)]
                if fits(before, stem, after, word):
                    at, counted = at + text.count(" ", counted, start), start
                    # A German noun's compounds have its capital: `Auto` is not in `automatisch`.
                    if not (needs_capital and line.tokens[at].islower() and len(before + after) > 2):
                        yield at
                start = text.find(stem.text, end)

    def _together(self, line: Line) -> Iterator[Place]:
        """Its words in any order, with few others between them."""
        found = []
        for stems in self.words:
            found.append(sorted(set(self._find(stems, line))))
            if not found[-1]:
                return
        reach = self.size + GAP
        for first in sorted({at for places in found for at in places}):
            if any(places[-1] < first for places in found):
                return
            last = max(places[bisect_left(places, first)] for places in found)
            between = line.words[first : last + 1] if last - first < 3 * reach else []
            if (
                between
                and sum(map(str.isalnum, between)) <= reach
                and all(w in self.closed for w in between if w in STOPS)
            ):
                yield first, last + 1

    def _in_a_run(self, line: Line) -> Iterator[Place]:
        """Spaces say nothing of where words end."""
        words = ["" if word in "-・·" else word for word in line.words]
        text, ends = "".join(words), list[int]()
        for stem in (re.sub("[・·]", "", stem.text) for stem in self.whole):
            start = text.find(stem)
            while start >= 0:
                end = start + len(stem)
                # バス is not in バスケット.
                beside = text[start - 1 : start] + text[end : end + 1].replace("ー", "")
                if not (len(stem) < 3 and KANA.match(stem) and KANA.search(beside)):
                    ends = ends or list(accumulate(map(len, words)))
                    yield bisect_right(ends, start), bisect_left(ends, end) + 1
                start = text.find(stem, end)
