"""Spoiling a translation so plainly that anyone who reads it will notice."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from assessments.models import Campaign, Line

UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
FEWEST_DIFFERENT_UNITS = 4
STUTTER = 3
CANDIDATES = 30


def damaged_sample(campaign: Campaign) -> tuple[int, str, str] | None:
    """A random segment of the campaign, its soundest translation and a damaged copy of that."""
    systems = list(campaign.systems.values_list("pk", flat=True))
    references = list(campaign.test_set.references.values_list("pk", flat=True))
    for number in random.choices(campaign.sample(), k=CANDIDATES):
        lines = Line.objects.filter(translation__in=systems + references, number=number)
        texts = dict(lines.values_list("translation", "text"))
        intact = soundest([texts[pk] for pk in systems], [texts[pk] for pk in references])
        if broken := damage(intact, random.Random()):
            return number, intact, broken
    return None


def soundest(translations: Sequence[str], references: Sequence[str]) -> str:
    """The translation most like the references or, without any, like the other translations.

    A broken one is no better than its damaged copy, so a careful reader would fail that check.
    """
    models = [text for text in references if text] or translations
    bigrams = Counter(bigram for text in models for bigram in set(pairwise(text)))
    usual_length = 1 + sum(map(len, models)) / len(models)

    def likeness(text: str) -> float:
        return sum(bigrams[bigram] for bigram in set(pairwise(text))) / (len(text) + usual_length)

    return max(translations, key=likeness)


def damage(text: str, chance: random.Random) -> str | None:
    """Keep the opening and about the length, so that only reading tells; jumble and stutter the rest.

    None for a text too short to spoil visibly.
    """
    spaced = len(UNSPACED.findall(text)) * 3 < len(text)
    units = text.split() if spaced else regex.findall(r"\X", text.strip())
    if len(set(units)) < FEWEST_DIFFERENT_UNITS:
        return None
    opening, rest = units[: len(units) // 4], units[len(units) // 4 :]
    chance.shuffle(rest)
    for start in range(0, len(rest), 4 * STUTTER):
        stutter = rest[start : start + STUTTER]
        rest[start : start + STUTTER] = [max(stutter, key=len)] * len(stutter)
    broken = opening + rest
    return (" " if spaced else "").join(broken) if broken != units else None
