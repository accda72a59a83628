"""What a heading in a glossary's table says of its column."""

import re
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import langcodes

from assessments.formats.guessing.table_languages import AFFIXES, header_language
from assessments.formats.languages import Languages, is_stated, same_language
from assessments.formats.tables.grid import simplify

from .terms import FORBIDDEN


class Kind(Enum):
    SOURCE = auto()
    TARGET = auto()
    TERM = auto()  # on the side that its language says, or that is left
    SYNONYM = auto()  # on the side of the column before it
    FORBIDDEN = auto()  # terms, or a yes for each row that is
    STATUS = auto()
    KEEP = auto()  # a yes for each term that is not to be translated
    CONCEPT = auto()
    LANGUAGE = auto()
    NOTE = auto()
    UNKNOWN = auto()


TERM = (
    "(terms?|terminology|lemma|words?|phrases?|texts?|expressions?"
    "|begriff|benennung|terme|t[eé]rmino|термин|术语|用語)"
)
GOOD = "(approved|preferred|allowed|accepted|admitted|required|expected|correct)"
SOURCE = "(source|src|original|quelle?|ausgangs(sprache)?|origen|原文)"
TARGET = (
    "(target|tgt|trg|translations?|translated|equivalents?|meaning|übersetzung|ziel|zielsprache|cible|traduction"
    "|traducción|destino|перевод|译文|訳語)"
)
KINDS = {
    Kind.SOURCE: f"{SOURCE}(language)?{TERM}?|{TERM}source",
    Kind.TARGET: f"{GOOD}?{TARGET}(language)?{TERM}?|{TERM}{TARGET}|{GOOD}{TERM}?",
    Kind.TERM: f"t?{TERM}|headword|keyword",
    Kind.SYNONYM: f"(source|target)?(synonyms?|variants?|alternat(iv)?es?|alt|abbreviation|acronym){TARGET}?",
    Kind.STATUS: (
        "(term|target|usage|administrative|approval)?status|usage|normativeauthorization|terminfo|t?evaluation"
    ),
    Kind.KEEP: "dnt|do(no|n.?)ttranslate|untranslatable|nontranslatable",
    Kind.CONCEPT: "(concept|entry|[ce])?id|concept|entry",
    Kind.LANGUAGE: "(source|src|target|tgt)?(language|lang|locale)(code)?|lcode",
    Kind.NOTE: (
        "(source|target|usage)?(notes?|comments?|remarks?|definitions?|descriptions?|context|examples?)|domain"
        "|.*def|subject|category|pos|partofspeech|gender|casesensitive|kommentar|anmerkung|commentaire"
    ),
}
WORDS = (Kind.SOURCE, Kind.TARGET, Kind.TERM, Kind.SYNONYM)
NUMBERED = re.compile(r"[\s_.#(]*\d{1,2}\)?$")
JOINED = re.compile(r"([A-Z][a-z]{3,})_([A-Z]\w+)")  # memoQ's English_United_States


class Heading(NamedTuple):
    kind: Kind
    language: str = ""


@lru_cache(10_000)
def heading_of(text: str, languages: Languages) -> Heading:
    text = text.strip().rstrip(":*")[:200]
    if code := header_language(text, languages):
        return Heading(Kind.TERM, code)
    text = NUMBERED.sub("", text)
    if (kind := _kind(text)) not in (Kind.UNKNOWN, Kind.FORBIDDEN):
        return Heading(kind)
    if (match := JOINED.fullmatch(text)) and _language(match[1], languages):
        text = f"{match[1]} ({match[2].replace('_', ' ')})"
    if code := _language(text, languages):
        return Heading(Kind.TERM, code)
    for match in filter(None, (pattern.fullmatch(text) for pattern in AFFIXES)):
        if code := _language(match["language"], languages):
            if (rest := _kind(match["rest"])) != Kind.UNKNOWN:
                return Heading(rest, code)
            if same_language(_language(match["rest"], languages), code):  # German (de-DE)
                return Heading(Kind.TERM, code)
    # Deutsch (Schweiz), but not German (notes)
    name, _, remark = text.removesuffix(")").partition("(")
    code = _language(name.strip(), languages) if remark else ""
    return Heading(Kind.TERM, code) if code and _kind(remark) == Kind.UNKNOWN else Heading(kind)


def is_known(languages: Languages, text: str) -> bool:
    """Other languages do not count, so that of a workbook's sheets the pair's is read."""
    kind, language = heading_of(text, languages)
    ours = not (language and all(map(is_stated, languages))) or any(
        same_language(language, c) for c in languages
    )
    return kind != Kind.UNKNOWN and ours


def _kind(text: str) -> Kind:
    if FORBIDDEN.match(text):
        return Kind.FORBIDDEN
    name = simplify(text)
    return next((kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, name)), Kind.UNKNOWN)


def _language(text: str, languages: Languages) -> str:
    """Also by its name in itself, or in either language of the pair."""
    if code := header_language(text, languages):
        return code
    with suppress(LookupError):
        found = langcodes.find(text)
        readers = ["en", str(found), *filter(is_stated, languages)]
        names = {found.display_name(reader).casefold() for reader in readers}
        if text.casefold() in names and len(found.language or "") == 2:
            return str(found)
    return ""
