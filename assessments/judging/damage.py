"""Spoiling a translation so plainly that anyone who reads it will notice."""

import random

import regex

UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
FEWEST_DIFFERENT_UNITS = 4
STUTTER = 3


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
