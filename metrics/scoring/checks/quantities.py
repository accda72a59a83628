"""Finds the numbers in a text, and all that each may mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from metrics.scoring.checks.locales import Numerals, stem
from metrics.scoring.checks.text import FIRST_UNSPACED

SPACES = " \u00a0\u202f\u2009"
NUMBER = re.compile(rf"\d\d{{0,29}}+(?:[.,'’٫٬．]\d{{1,30}}+|[{SPACES}，]\d{{3}}(?!\d)){{0,9}}")
GROUP = re.compile(r"\d+")
GROUPED = re.compile(r"(\d{1,3}(\D)(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,٫](\d+))?")
DECIMAL = re.compile(r"(\d+)([.,٫．'’])(\d+)")
RANGE = re.compile(r"\s?(?:[-–~〜～]|[^\W\d]{1,4})\s?")
CLOCK = re.compile(
    rf"(?i)[:：]\d\d|(?:{RANGE.pattern}\d\d?(?:[:.]\d\d)?)?"
    r"\s?(?:[ap]\.?\s?m\b|uhr|h(?![a-z])|heure|hora|uur|час|[時时点點시])"
)
BEFORE_MINUTES = re.compile(r"[:：]|\.(?=\d\d(?!\d))|\s?[h時时点點시]\s?")
CURRENCY = re.compile(r"(?i)[$€£元]|eur|dollar|usd")
INCIDENTAL = re.compile(
    r"(?:(?<=(?<![A-Za-z])[A-Za-z])|(?<=CO)|(?i:(?<=covid)|(?<=covid.)|(?<=cov-)))\d\d?(?!\d)"  # G7, COVID-19
    r"|12 ?(?:noon|midnight)|24[/x]7|(?<=24[/x])7|0\d{3}\b|\d\d\s?世[纪紀]"
)
# What one of each unit is in the metric units that a translation may turn to.
CONVERSIONS = {
    r"mi\b|miles?\b|mph": (1.609,),
    r"ft|feet|foot": (0.3048, 30.48),
    r"in\b|inch": (2.54, 25.4),
    r"y(?:ar)?ds?\b": (0.9144,),
    r"lbs?\b|pound": (0.4536, 453.6),
    r"oz|ounce": (28.35,),
    r"gal": (3.785, 4.546),
    r"acre": (0.4047, 4047),
    r"sq(?:uare|\.)?[ -]?f": (0.0929,),
    r"sq(?:uare|\.)?[ -]?mi": (2.59,),
}
UNIT = re.compile(rf"[ -]?(?:{'|'.join(f'({unit})' for unit in CONVERSIONS)}|(?:[°º] ?F|℉|degrees))")
FACTORS = list(CONVERSIONS.values())


@dataclass(eq=False)
class Number:
    start: int
    end: int
    values: set[Decimal]  # more than one where the writing is ambiguous
    also: set[Decimal] = field(default_factory=set)  # how a translation may put it: 8 pm as 20
    parts: list["Number"] = field(default_factory=list)  # if it may be a date, a time or a list
    incidental: bool = False  # such as the 19 of COVID-19, which a translation can do without
    terms: list[Decimal] = field(default_factory=list)  # if it has a word such as "million"


class NumberReader:
    def __init__(self, numerals: Numerals) -> None:
        self._numerals = numerals
        self._powers = {stem(word): power for word, power in numerals.scales.items()} | numerals.scales
        words = [
            re.escape(word).replace(r"\ ", r"\s") + r"(?![^\W\d])" * _is_abbreviation(word)
            for word in sorted(self._powers, key=len, reverse=True)
        ]
        self._scale = re.compile(rf"(?i)[{SPACES}多余餘-]?({'|'.join(words)})")

    def is_scaled(self, text: str, matches: list[re.Match[str]]) -> bool:
        return any(self._scale.match(text, match.end()) for match in matches)

    def read(self, text: str, matches: list[re.Match[str]]) -> list[Number]:
        numbers: list[Number] = []
        for match in matches:
            number = self._plain(text, match)
            last = numbers[-1] if numbers else Number(0, 0, set())
            if _continues(text, last, number):  # as in 1万2000, or 2 million 500 thousand
                first, second = numbers.pop(), self._scaled(text, number, [])
                number = self._scaled(text, number, last.terms)
                number.start, number.parts = first.start, [*(first.parts or [first]), second]
            else:
                number = self._scaled(text, number, [])
                _relate(text, last, number)
            numbers.append(number)
        return numbers

    def _plain(self, text: str, match: re.Match[str]) -> Number:
        if match[0].isdecimal():
            return _whole(text, match)
        start, end = match.span()
        parts = [_whole(text, group) for group in GROUP.finditer(text, start, end)]
        if len(parts) == 2:
            _relate(text, *parts)
        number = Number(start, end, set(self._values(match[0])), parts=parts)
        number.incidental = parts[0].incidental
        if CURRENCY.search(text, max(start - 2, 0), end + 8):
            number.also = {100 * value for value in number.values if value < 1}  # cents
        return number

    def _values(self, written: str) -> Iterator[Decimal]:
        if grouped := GROUPED.fullmatch(written):
            yield Decimal(f"{''.join(GROUP.findall(grouped[1]))}.{grouped[3] or 0}")
        decimal = DECIMAL.fullmatch(written)
        if decimal and (not grouped or decimal[2] in self._numerals.decimal_signs or not int(decimal[1])):
            yield Decimal(f"{decimal[1]}.{decimal[3]}")

    def _scaled(self, text: str, number: Number, earlier: list[Decimal]) -> Number:
        """With the words that multiply it. One multiplies the smaller terms before it too: 8千5百万."""
        end, terms, certain = number.end, [[*earlier, value] for value in sorted(number.values)], True
        while terms and end < number.end + 30 and (scale := self._scale.match(text, end)):
            word = " ".join(scale[1].lower().split())
            factor, end = 10 ** self._powers.get(word, 0), scale.end()
            terms = [
                [t * factor if t < factor else t for t in some[:-1]] + [some[-1] * factor] for some in terms
            ]
            certain = certain and (len(word) > 1 or not _is_abbreviation(word))  # 5m may be metres
        if end == number.end and not earlier:
            return number
        values = {sum(some, Decimal(0)) for some in terms} | (set() if certain else number.values)
        # The other language's word for it may be one that we do not know.
        return Number(number.start, end, values, number.values, terms=terms[-1])


def _is_abbreviation(word: str) -> bool:
    return len(word) <= 3 and word < FIRST_UNSPACED


def _whole(text: str, match: re.Match[str]) -> Number:
    (start, end), value = match.span(), Decimal(match[0])
    number = Number(start, end, {value}, incidental=bool(INCIDENTAL.match(text, start)))
    if value <= 24 and CLOCK.match(text, end):
        number.also = _other_hours(value)
    elif end - start == 4:
        if 1800 <= value < 2100:  # 2019-20, and the Buddhist calendar
            number.also = {value % 100, value + 543}
        if not value % 100:  # the 1900s are the 20th century
            number.also.add(value // 100 + 1)
        if value <= 2400 and not value % 100 and (number.incidental or CLOCK.match(text, end)):
            number.also.add(value // 100)  # 0800
    return number


def _other_hours(hour: Decimal) -> set[Decimal]:
    return {(hour + 12) % 24, *[Decimal(24)] * (hour in (0, 12)), *[Decimal(0)] * (hour == 24)}


def _continues(text: str, last: Number, number: Number) -> bool:
    if not (0 < len(last.terms) < 6 and number.values) or text[last.end : number.start].strip():
        return False
    return int(last.terms[-1]) % 10 ** len(str(int(max(number.values)))) == 0


def _relate(text: str, last: Number, number: Number) -> None:
    """Adds the meanings that two neighbours give each other."""
    if not (last.values and number.values) or last.terms:
        return
    first, second = min(last.values), min(number.values)
    if number.terms and RANGE.fullmatch(text, last.end, number.start) and min(number.also):  # 2 to 3 million
        last.values |= {value * max(number.values) / max(number.also) for value in last.values}
    elif first <= 24 and second < 60 and _are_minutes(text, last, number):
        number.incidental = second in (0, 15, 30)  # o'clock, a quarter past, half past
        last.also |= {first * 100 + second} if first else set()
        if CLOCK.match(text, number.end):
            last.also |= _other_hours(first)


def _are_minutes(text: str, hour: Number, number: Number) -> bool:
    between = BEFORE_MINUTES.match(text, hour.end)
    return bool(between and between.end() == number.start)


def in_metric_units(text: str, number: Number) -> list[float]:
    """What it comes to, if it is in miles, pounds or the like."""
    if not (unit := UNIT.match(text, number.end)):
        return []
    values = list(map(float, number.values))
    if not unit.lastindex:
        return [abs(sign * value - 32) / 1.8 for value in values for sign in (1, -1)]
    return [value * factor for value in values for factor in FACTORS[unit.lastindex - 1]]
