"""Language codes and pairs, as files and people write them."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import langcodes

from assessments.errors import InputError

UNKNOWN = "und"
# Codes that mostly mean something else here, such as machine and human translation.
OTHER_MEANINGS = {"mt", "ht", "id", "my", "no", "src", "bak", "run"}
PLAIN_CODE = re.compile(
    r"(?i)(?P<language>[a-z]{2,3})(?P<script>[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|[0-9]{3}))?"
)
PAIR = re.compile(r"(?<![A-Za-z])([a-z]{2,3})-([a-z]{2,3}(?:_[A-Za-z]{2,4}){0,2})(?![A-Za-z])")


class Languages(NamedTuple):
    source: str = ""
    target: str = ""

    def __str__(self) -> str:
        return "-".join(filter(None, self))

    @property
    def standard(self) -> "Languages":
        """The usual spelling, `tr-en` for `tur-eng`, without what names no language."""
        return Languages(*(langcodes.standardize_tag(code) if is_stated(code) else "" for code in self))


class SeveralPairs(InputError):
    """A file cannot be read without a choice between these."""

    def __init__(self, message: str, pairs: Iterable[Languages]) -> None:
        super().__init__(message)
        self.pairs = list(pairs)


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


@lru_cache(10_000)
def is_code(code: str) -> bool:
    well_formed = re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}", code)
    return bool(well_formed) and langcodes.tag_is_valid(code)


def is_stated(code: str) -> bool:
    """Whether a file's label for a language names one. NIST's SGML writes `any`."""
    return is_code(code) and code not in (UNKNOWN, "any")


def is_common_code(word: str) -> bool:
    """Whether a word in a name or a header can be taken for a language without further evidence.

    Thousands of small languages have a three-letter code, which may as well be `new`, `old` or `raw`.
    """
    if not (match := PLAIN_CODE.fullmatch(word)) or not is_stated(word):
        return False
    return bool(match["script"]) or (
        match["language"].lower() not in OTHER_MEANINGS and len(base_language(word)) == 2
    )


def is_one_of(word: str, languages: Languages) -> bool:
    """Any code counts, however rare, if it is one that the user gave."""
    return bool(PLAIN_CODE.fullmatch(word)) and any(same_language(word, code) for code in languages)


def base_language(code: str) -> str:
    """`eus` is `eu`, `pt_BR` is `pt`, and `cmn-Hans` is `zh`."""
    language = _parse(code).language or UNKNOWN
    return "nb" if language == "no" else language  # written Norwegian means Bokmål


def script_in(code: str) -> str | None:
    return _parse(code).script


@lru_cache(10_000)
def _parse(code: str) -> langcodes.Language:
    try:
        return langcodes.get(code).prefer_macrolanguage()
    except langcodes.LanguageTagError:
        return langcodes.Language.make(code.lower())


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language, whatever the region or script."""
    return is_code(first) and is_code(second) and base_language(first) == base_language(second)


def names_pair(named: Languages, pair: Languages) -> bool:
    """A sheet's or a folder's name may leave the source out."""
    return all(not code or same_language(code, own) for code, own in zip(named, pair, strict=True))


def may_be(code: str, wanted: str) -> bool:
    """False only where both languages are known, and differ."""
    return not (is_stated(code) and is_stated(wanted)) or same_language(code, wanted)


def closest(codes: Collection[str], wanted: str, *, exact: bool = False) -> set[str]:
    """Those that may be the wanted language, less any whose script or region loses to another's.

    `de-DE` is as good a `de` as any, unless only the `exact` variant will do.
    """
    unstated = {code for code in codes if not (is_stated(code) and is_stated(wanted))}
    found = {code for code in codes if code not in unstated and same_language(code, wanted)}
    if found:
        script, region = variant(wanted)
        found = {code for code in found if variant(code)[0] == script} or found
        if region:
            found = {code for code in found if variant(code)[1] in (region, None)} or found
        if exact:
            found = {code for code in found if variant(code)[1] == region} or found
    return found | unstated


def closest_pairs(pairs: set[Languages], languages: Languages) -> set[Languages]:
    for side, wanted in enumerate(languages):
        if is_stated(wanted):
            codes = closest({pair[side] for pair in pairs if is_stated(pair[side])}, wanted, exact=True)
            pairs = {pair for pair in pairs if pair[side] in codes or not pair[side]}
    return pairs


def variant(code: str) -> tuple[str | None, str | None]:
    """The script that a code names or implies, and the region that it names."""
    return _parse(code).maximize().script, _parse(code).territory


@lru_cache(10_000)
def code_of(name: str) -> str:
    """The language that a header names (`de`, `deu`, `pt-BR`, `German`, `German (Austria)`), or ""."""
    if is_common_code(name):
        return name
    if not (words := re.fullmatch(r"([A-Za-z]{4,20})(?: \(([A-Za-z ]{2,30})\))?", name)):
        return ""
    try:
        language = langcodes.find(words[1], language="en")
    except LookupError:
        return ""
    # Some small languages share a name with a system.
    exact = language.display_name().casefold() == words[1].casefold()
    if not exact or len(str(language)) > 2:
        return ""
    if not words[2]:
        return str(language)
    subtag = _subtag(words[2])  # `German (DeepL)` names a system
    return f"{language}-{subtag}" if subtag else ""


def _subtag(name: str) -> str | None:
    for kind in ("territory", "script"):
        with suppress(LookupError):
            return getattr(langcodes.Language.find_name(kind, name, "en"), kind)
    return None


def language_in(cell: str) -> str:
    """The language that a cell of a language column names, or ""."""
    text = cell.strip()
    return text if is_stated(text) else code_of(text)


def pair_of(cell: str) -> Languages:
    """The pair that a cell such as `en-de`, `en-zh_CN` or `English-German` names, if it does."""
    if re.fullmatch(r"[a-z]{2,3}[-_][A-Z]{2}", cell.strip()):  # pt-BR is not Portuguese to Breton.
        return Languages()
    with suppress(InputError):
        return parse_languages(cell)
    text = cell.strip()[:80]
    # Rare codes spell ordinary words, as in `Jan to Mar`, so only a sign between them makes a pair.
    if found := re.fullmatch(r"(.+) to (.+)|([a-z]{2}[-_][A-Z]{2})_([a-z]{2}[-_][A-Z]{2})", text):
        sides = [code_of(side) for side in found.groups() if side]
    else:
        sides = [language_in(side) for side in re.split(r"\s*(?:->|→|[-_>2])\s*", text)]
    return Languages(*sides) if len(sides) == 2 and all(sides) else Languages()


def pair_in(path: str) -> Languages | None:
    """The pair in a name such as `sources/en-de.txt`. Codes of three letters spell many words."""
    pairs = re.findall(r"(?<![A-Za-z])([a-z]{2})-([a-z]{2})(?![A-Za-z])", path)
    return next((Languages(*pair) for pair in reversed(pairs) if all(map(is_code, pair))), None)


def as_pair(code: str, languages: Languages) -> Languages | None:
    """`en-de` is a pair, rather than English in Germany. Not so `pt-br`, or our target's variant."""
    pair = pair_in(code)
    if not pair or same_language(pair.source, languages.target):
        return None
    return None if _parse(pair.source).maximize().territory == pair.target.upper() else pair


def three_letters(code: str) -> str:
    try:
        return langcodes.get(code).to_alpha3()
    except (LookupError, ValueError):
        return UNKNOWN


def spelling(code: str) -> str:
    """Tools write de-DE, de-de and de_DE."""
    return code.lower().replace("_", "-")


def variants_of(wanted: str, contents: Mapping[str, Collection[Hashable]]) -> list[str]:
    """The codes to read as one text, given what the file holds in each. Empty if that is unclear.

    Variants complete each other, unless they differ in script or translate the same thing.
    With no language asked for, the file must hold just one.
    """
    if not wanted:
        codes = variants_of(min(contents, key=len), contents) if contents and all(contents) else []
        return codes if len(codes) == len(contents) else []
    exact = [code for code in contents if spelling(code) == spelling(wanted)]
    alike = [code for code in contents if code in exact or same_language(code, wanted)]
    if len(alike) > 1 and is_code(wanted):
        fitting = closest(alike, wanted)
        alike = [code for code in alike if code in fitting]
        scripts = {variant(code)[0] for code in alike}
        held = [item for code in alike for item in set(contents[code])]
        if len(scripts) > 1 or len(set(held)) < len(held):
            return exact
    return alike
