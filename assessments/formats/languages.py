"""Language pairs as people write them."""

import re
from typing import NamedTuple

import langcodes

from assessments.errors import InputError

UNKNOWN = "und"
PAIR = re.compile(r"(?<![A-Za-z])([a-z]{2,3})-([a-z]{2,3}(?:_[A-Za-z]{2,4})?)(?![A-Za-z])")


class Languages(NamedTuple):
    source: str = ""
    target: str = ""


def parse_languages(text: str) -> Languages:
    """`en-de`, `en-zh-Hans` and `pt_BR-eus` all work, and `en:pt-br` where dashes leave a doubt."""
    text = text.strip()
    if not text:
        return Languages()
    splits = [
        Languages(text[:place].strip(), text[place + 1 :].strip())
        for place, character in enumerate(text[:80])
        if character == (":" if ":" in text else "-")
    ]
    valid = [pair for pair in splits if all(map(is_code, pair))]
    # In pt-BR-en the capitals mark BR as a region, not as Breton.
    likely = [pair for pair in valid if pair.target[:2].islower()] if len(valid) > 1 else valid
    if len(likely) != 1:
        raise InputError(
            f"'{text[:80]}' is not a clear pair of language codes. "
            "Write them like en-de, en-zh-Hans or pt_BR-en."
        )
    return likely[0]


def is_code(code: str) -> bool:
    well_formed = re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}", code)
    return bool(well_formed) and langcodes.tag_is_valid(code)


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language, whatever the region or script."""
    if not (is_code(first) and is_code(second)):
        return False
    return langcodes.get(first).language == langcodes.get(second).language


def may_be(code: str, wanted: str) -> bool:
    """False only where both languages are known, and differ."""
    return not (is_code(code) and wanted) or UNKNOWN in (code, wanted) or same_language(code, wanted)


def code_of(header: str) -> str:
    """The language that a column is headed with (`de`, `pt-BR`, `German`), or ""."""
    if re.fullmatch(r"[A-Za-z]{2}([-_][A-Za-z]{2,4})?", header):
        return header if is_code(header) else ""
    if not re.fullmatch(r"[A-Za-z]{4,20}", header):
        return ""
    try:
        language = langcodes.find(header, language="en")
    except LookupError:
        return ""
    # Thousands of small languages have a three-letter code, and some share a name with a system.
    exact = language.display_name().casefold() == header.casefold()
    return str(language) if exact and len(str(language)) == 2 else ""


def pair_in(path: str) -> Languages | None:
    """The pair in a name such as `sources/en-de.txt`. Codes of three letters spell many words."""
    pairs = re.findall(r"(?<![A-Za-z])([a-z]{2})-([a-z]{2})(?![A-Za-z])", path)
    return next((Languages(*pair) for pair in reversed(pairs) if all(map(is_code, pair))), None)


def two_letters(code: str) -> str:
    """The standard spelling: `tr` for `tur`."""
    return langcodes.standardize_tag(code)


def three_letters(code: str) -> str:
    try:
        return langcodes.get(code).to_alpha3()
    except (LookupError, ValueError):
        return UNKNOWN
