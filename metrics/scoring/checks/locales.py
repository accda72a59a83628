"""How a language writes numbers in words, from Unicode's CLDR."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache, cached_property, lru_cache

from babel import Locale, UnknownLocaleError
from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

from assessments.formats.languages import base_language, is_stated, variant
from metrics.scoring.checks.text import FIRST_UNSPACED

# Powers of ten that CLDR lacks, or that turn up in any language.
SCALES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "mil": 6, "mill": 6, "b": 9, "bn": 9, "tn": 12}
SCALES |= {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
SCALES |= {"हजार": 3, "ngàn": 3, "ezren": 3, "teur": 3}
SCALES |= {"百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8, "兆": 12, "백": 2, "割": 1, "成": 1}
DUALS = {"ar", "he", "mt", "sl"}
IN_GRAMMAR = {1: {"en", *DUALS}, 2: DUALS}  # English "a" is the rare article that is not the word for one
DIGIT = re.compile(r"\d")
NO_LETTERS = re.compile(r"[\W\d_]+")
HAN_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
JOINERS = re.compile(r"[\s\u00ad\u200b-]+")
ARABIC_ALEFS = str.maketrans("أإآ", "ااا")


def run_together(text: str) -> str:
    """Number words are joined in many ways, so they are looked for without what joins them."""
    return JOINERS.sub("", text.casefold()).translate(ARABIC_ALEFS)


def searchable(text: str) -> str:
    """The text run together, and then word by word."""
    return f"{run_together(text)} {NO_LETTERS.sub(' ', text.casefold())} "


def _at_start(word: str) -> str:
    """A short word must begin one, or "often" would say ten. Other scripts have prefixes, or no spaces."""
    return f" {word}" if len(word) <= 4 and word.isalpha() and word < "\u0590" else word


def stem(word: str) -> str:
    """Without the last letter, which inflection may change. Each ideograph is a numeral, and stays."""
    return word[:-1] if len(word) > 4 and word[-1] < FIRST_UNSPACED else word


class Numerals:
    def __init__(self, language: str) -> None:
        self._names = []
        if is_stated(language):
            base, (script, region) = base_language(language), variant(language)
            self._names = [f"{base}_{region}", f"{base}_{script}", base, *["no"] * (base in ("nb", "nn"))]
        self.words = lru_cache(2**14)(self._words)

    @cached_property
    def _locales(self) -> list[Locale]:
        """A text may not be in the variant that its code names, so the plain language counts too."""
        found = []
        for name in self._names:
            with suppress(UnknownLocaleError, ValueError):
                found.append(Locale.parse(name))
        return found

    @cached_property
    def _spellers(self) -> list[RbnfEngine]:
        supported = RbnfEngine.get_supported_languages()
        names = [*self._names, *["zh_Hant"] * ("zh" in self._names), *["sr_Latn"] * ("sr" in self._names)]
        return [RbnfEngine.for_language(name) for name in dict.fromkeys(names) if name in supported]

    @property
    def has_words(self) -> bool:
        return bool(self._spellers)

    @cached_property
    def in_grammar(self) -> set[int]:
        """The numbers that it can say without a word for them."""
        names = set(self._names)
        return {value for value, own in IN_GRAMMAR.items() if own & names} if self.has_words else {1}

    @cached_property
    def decimal_signs(self) -> set[str]:
        return {locale.number_symbols["latn"]["decimal"] for locale in self._locales} or {".", ","}

    @cached_property
    def percent_first(self) -> bool:
        return any(locale.percent_formats[None].pattern.startswith("%") for locale in self._locales)

    @cached_property
    def scales(self) -> dict[str, int]:
        """The power of ten of words such as "million", and of their abbreviations."""
        own = {}
        for locale in self._locales:
            for width in ("short", "long"):
                for patterns in locale.compact_decimal_formats.get(width, {}).values():
                    for magnitude, form in patterns.items():
                        word = " ".join(
                            re.sub(r"[0'.\u200f]", "", form.pattern.split(";")[0]).lower().split()
                        )
                        if word and (zeros := form.pattern.split(";")[0].count("0")):
                            own[word] = len(magnitude) - zeros
        return SCALES | own

    @cached_property
    def common_words(self) -> dict[str, Decimal]:
        """The words for 2 to 20, for tens and for months, which are often changed to digits and back."""
        values = map(Decimal, [*range(2, 20), *range(20, 100, 10)])
        return {
            word.lower(): value
            for value in values
            for word in self._spelled(value, "spellout-cardinal")
            | {m for m in self._months(value, "wide") if len(m) > 5}
        }

    def _words(self, value: Decimal) -> set[str]:
        """The stems of its cardinals and ordinals in every form, and of its month, as in `searchable`."""
        whole, figures = value == value.to_integral(), value.normalize().as_tuple().digits
        if value >= 10**15 or not (len(figures) <= 3 or (whole and value < 3000)):  # nobody spells it out
            return set()
        found = set(map(run_together, self._spelled(value, "spellout" if whole else "spellout-cardinal")))
        if value >= 100 and figures[0] == 1:  # "a hundred" for "one hundred"
            ones = self._spelled(Decimal(1), "spellout-cardinal")
            found |= {word.removeprefix(one) for word in found for one in ones}
        if value >= 500 and figures[-1] == 5 and len(figures) <= 2:  # two and a half million
            found |= self.words(Decimal(10) ** (value.adjusted() + 2 - len(figures)))
        if whole and value >= 1000:  # 二〇二〇
            found.add(str(int(value)).translate(HAN_DIGITS))
        found |= set(map(run_together, self._months(value, "wide")))
        abbreviations = {f" {month.casefold()} " for month in self._months(value, "abbreviated")}
        return {_at_start(stem(word)) for word in found if word} | abbreviations

    def _spelled(self, value: Decimal, kind: str) -> set[str]:
        found, number = set(), int(value) if value == int(value) else value
        for speller in self._spellers:
            for name, rules in speller.rulesets.items():
                if name.startswith(kind) and not rules.is_private:
                    with suppress(RbnfError, RecursionError):
                        found.add("".join(speller.iter_format_number(number, name)).replace("\u00ad", ""))
        return {word for word in found if not DIGIT.search(word)}

    def _months(self, value: Decimal, width: str) -> set[str]:
        if value not in range(1, 13):
            return set()
        names = (
            locale.months[use][width][int(value)]
            for locale in self._locales
            for use in ("format", "stand-alone")
        )
        return {name.rstrip(".") for name in names if not DIGIT.search(name)}


@cache
def numerals(language: str) -> Numerals:
    return Numerals(language)
