"""Numbers that were changed, lost or made up."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from metrics.scoring.checks.base import Finding, Span
from metrics.scoring.checks.locales import Numerals, numerals, searchable
from metrics.scoring.checks.quantities import NUMBER, Number, NumberReader, in_metric_units

WORD = re.compile(r"[^\W\d_]{3,}")
ROMAN = re.compile(r"(?=[IVX])(?<![A-Za-z])(X{0,3})(IX|IV|V?I{0,3})(?![A-Z]|[a-z]{3})")
ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
HALVES = {0, 0.5, 1.5, 2.5}  # Many languages have other words for these: none, anderthalb.
# East Asian words hold digits: 2人 is both, 4分の1 a quarter, 7天 a week, 10代 a teenager and 12時 noon.
DIGITS_IN_WORDS, HELD_IN_WORDS = re.compile(r"\d[\u3040-\ud7a3]"), {*HALVES, 1, 2, 3, 4, 6, 7, 10, 12}
# What words may become in digits: weekly, a dozen, a fortnight, a quarter of an hour, a day or decades.
IMPLIED = {*(halves / 2 for halves in range(25)), 14, 15, 24, *range(20, 101, 10)}
MOST_EXPLAINED = 30  # Each takes a search of the other text.


@dataclass
class Side:
    """The source or the translation."""

    text: str
    language: Numerals
    numbers: list[Number]

    @cached_property
    def counts(self) -> Counter[Decimal]:
        every = (one for own in self.numbers for one in (own, *own.parts))
        return Counter(value for one in every for value in one.values | one.also)

    @cached_property
    def values(self) -> set[Decimal]:
        return set(self.counts)

    @cached_property
    def metric(self) -> dict[Number, list[float]]:
        found = ((number, in_metric_units(self.text, number)) for number in self.numbers)
        return dict([both for both in found if both[1]][:MOST_EXPLAINED])

    @cached_property
    def _implied(self) -> set[int]:
        roman = (10 * len(tens) + ROMAN_UNITS.index(units) for tens, units in ROMAN.findall(self.text))
        return {*roman, *self.language.in_grammar}

    @cached_property
    def _searchable(self) -> str:
        return searchable(self.text)

    def says(self, value: Decimal) -> bool:
        """Whether it has this number other than in digits."""
        return value in self._implied or any(word in self._searchable for word in self.language.words(value))

    def has(self, part: Number, times: int) -> bool:
        if part.values == {0} and part.end - part.start == 3 and self._may_say_thousand:
            return True
        return any(self.counts[value] >= times or self.says(value) for value in part.values | part.also)

    @cached_property
    def _may_say_thousand(self) -> bool:
        """The word may stand apart from its number: elfu 45, or 20 to 30 thousand."""
        words = (word for word, power in self.language.scales.items() if power == 3 and len(word) > 3)
        is_said = self.says(Decimal(1000)) or any(word in self._searchable for word in words)
        return is_said or not self.language.has_words

    def words_missing_from(self, other: "Side") -> list[Span]:
        """Its number words whose number the other side does not have."""
        found = ((word, self.language.common_words.get(word[0].lower())) for word in WORD.finditer(self.text))
        spelled = [(word.span(), value) for word, value in found if value][:MOST_EXPLAINED]
        # Two decades are 20 years.
        return [at for at, value in spelled if not ({value, 10 * value} & other.values or other.says(value))]


class ChangedNumbers:
    def __init__(self, source_language: str, target_language: str) -> None:
        self._languages = numerals(source_language), numerals(target_language)

    @cached_property
    def _readers(self) -> list[NumberReader]:
        return [NumberReader(language) for language in self._languages]

    def __call__(self, source: str, translation: str) -> Finding | None:
        wanted, given = list(NUMBER.finditer(source)), list(NUMBER.finditer(translation))
        if not (wanted or given):
            return None
        first, second = self._readers
        if sorted([match[0] for match in wanted]) == sorted([match[0] for match in given]) and not (
            first.is_scaled(source, wanted) or second.is_scaled(translation, given)
        ):
            return None
        places = _compare(
            Side(source, self._languages[0], first.read(source, wanted)),
            Side(translation, self._languages[1], second.read(translation, given)),
        )
        return Finding("numbers", *places) if any(places) else None


def _compare(source: Side, translation: Side) -> tuple[list[Span], list[Span]]:
    lost, added = _unpaired(source, translation)
    if lost or added:
        lost, added = _unconverted(lost, source, translation), _unconverted(added, translation, source)
    missing, made_up = _unsaid(lost, translation), _unsaid(added, source)
    # One number in the place of another, in digits or in words.
    if lost and added and (missing or made_up):
        return _places(missing or lost), _places(made_up or added)
    if _new(missing, translation) and (words := translation.words_missing_from(source)):
        return _places(missing), words
    if _new(made_up, source) and (words := source.words_missing_from(translation)):
        return words, _places(made_up)
    worded = HELD_IN_WORDS if DIGITS_IN_WORDS.search(source.text) else HALVES
    return _places(_notable(missing, translation, worded)), _places(_notable(made_up, source, IMPLIED))


def _places(numbers: list[Number]) -> list[Span]:
    return [(number.start, number.end) for number in numbers]


def _unpaired(source: Side, translation: Side) -> tuple[list[Number], list[Number]]:
    """What is left on each side, once whole numbers and then the parts of dates and times are paired."""
    sides = _pair(source.numbers, translation.numbers)
    if not any(number.parts for side in sides for number in side):
        return sides
    decimals = all(any(map(_is_decimal, side)) for side in sides)  # 3.5 is not 5.3, though it may be 5/3
    parts = [
        {one: [one] if decimals and _is_decimal(one) else _parts(one, other) for one in side}
        for side, other in zip(sides, (translation, source), strict=True)
    ]
    left = _pair(*([part for some in side.values() for part in some] for side in parts))
    return _rejoined(parts[0], set(left[0])), _rejoined(parts[1], set(left[1]))


def _is_decimal(number: Number) -> bool:
    return len(number.parts) == 2 and len(number.parts[0].also) < 2  # An hour by the clock has more.


def _parts(number: Number, other: Side) -> list[Number]:
    """One that has a value is a date or a time only if all its parts are there: 45,000 is not 45."""
    own = [part.values for part in number.parts]
    there = (part.incidental or other.has(part, own.count(part.values)) for part in number.parts)
    return number.parts if number.parts and (not number.values or all(there)) else [number]


def _rejoined(parts: dict[Number, list[Number]], left: set[Number]) -> list[Number]:
    found = []
    for number, own in parts.items():
        unpaired = [part for part in own if part in left]
        if number.values and len(unpaired) == len(own):
            found.append(number)
        else:
            found += unpaired
    return found


def _pair(wanted: list[Number], given: list[Number]) -> tuple[list[Number], list[Number]]:
    paired: set[Number] = set()
    for ours, theirs in (("values", "values"), ("values", "also"), ("also", "values")):
        if not (wanted and given):
            break
        index = defaultdict(list)
        for number in reversed(given):
            for value in getattr(number, theirs):
                index[value].append(number)
        for number in wanted:
            for value in sorted(getattr(number, ours)):
                while number not in paired and index[value]:
                    if (other := index[value].pop()) not in paired:
                        paired |= {number, other}
        wanted, given = ([number for number in side if number not in paired] for side in (wanted, given))
    return wanted, given


def _unconverted(numbers: list[Number], own: Side, other: Side) -> list[Number]:
    """Less the measures that the other side has in other units, rounded, and the minutes of 8:00."""

    def is_converted(number: Number) -> bool:
        pairs = [(exact, value) for exact in own.metric.get(number, ()) for value in other.values]
        pairs += [
            (exact, value) for some in other.metric.values() for exact in some for value in number.values
        ]
        return any(math.isclose(exact, value, rel_tol=0.08) for exact, value in pairs)

    return [n for n in numbers if not (n.incidental and n.values == {0}) and not is_converted(n)]


def _unsaid(numbers: list[Number], other: Side) -> list[Number]:
    if len(numbers) > MOST_EXPLAINED:
        return numbers
    return [number for number in numbers if not any(map(other.says, number.values | number.also))]


def _new(numbers: list[Number], other: Side) -> list[Number]:
    """A number that is said twice may be translated once, as the year in a range of dates often is."""
    return [number for number in numbers if not number.incidental and not number.values & other.values]


def _notable(numbers: list[Number], other: Side, worded: set[float]) -> list[Number]:
    """Those that no wording of the other side would stand for."""

    def is_notable(value: Decimal) -> bool:
        if value in worded:
            return False
        return other.language.has_words or (value > 100 and len(value.normalize().as_tuple().digits) > 1)

    return [number for number in _new(numbers, other) if all(map(is_notable, number.values))]
