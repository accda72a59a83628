"""Termbases, which list each concept's terms by language: TBX, and tables with a row for each term."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.languages import Languages, language_in
from assessments.formats.markup import xml
from assessments.formats.tables.grid import simplify

from .sides import codes_for, not_the_pair
from .terms import FORBIDDEN, YES, Entry

ROOT = re.compile(r"<(?:\w+:)?(?:martif|tbx)[\s>]")
# TBX 2's names, and TBX 3's.
CONCEPTS, LANGUAGES, TERMS = {"termEntry", "conceptEntry"}, ("langSet", "langSec"), ("tig", "ntig", "termSec")
STATUS = re.compile(r"status|normativeauthorization|^usage$")


class Word(NamedTuple):
    language: str
    text: str
    forbidden: bool


Concept = tuple[str, list[Word]]  # where it is, and its terms


def is_tbx(file: File) -> bool:
    return bool(ROOT.search(file.data[:10_000].replace(b"\0", b"").decode("latin-1")))


def read_tbx(file: File) -> list[Concept]:
    concepts = []
    for concept in xml.elements(file, CONCEPTS):
        words = [word for section in _within(concept, LANGUAGES) for word in _words(section)]
        concepts.append((file.at(xml.line_of(concept)), words))
        limits.check(len(concepts), limits.TERMS, file.name, "entries")
    if not concepts:
        raise InputError(f"{file.name}: it has no termEntry or conceptEntry.")
    return concepts


def _within(element: xml.Element, names: tuple[str, ...]) -> Iterator[xml.Element]:
    return element.iter(*(f"{{*}}{name}" for name in names))


def _words(section: xml.Element) -> Iterator[Word]:
    label = section.get(xml.XML_LANG) or section.get("lang") or ""
    language = language_in(label) or label
    for group in _within(section, TERMS):
        if (term := next(_within(group, ("term",)), None)) is not None:
            text = " ".join("".join(map(str, term.itertext())).split())
            yield Word(language, text, any(map(_forbids, group.iter("{*}*"))))


def _forbids(element: xml.Element) -> bool:
    """A data category is a `type`, or in TBX 3's other style the element's own name."""
    category = simplify(element.get("type") or xml.name_of(element))
    value = (element.get("value") or element.text or "").strip()
    if category == "forbidden":
        return value.lower() in YES
    return bool(STATUS.search(category) and FORBIDDEN.match(value))


def entries_of(name: str, concepts: list[Concept], wanted: Languages) -> tuple[list[Entry], Languages]:
    """Each takes the closest variant that it has, since termbases give `de-CH` only where it differs."""
    codes = list(dict.fromkeys(word.language for _, words in concepts for word in words))
    sources, targets = codes_for(wanted, codes)
    if not (sources and targets):
        raise not_the_pair(name, wanted, codes)
    entries = []
    sides: dict[frozenset[str], tuple[set[str], set[str]]] = {}
    for where, words in concepts:
        own = frozenset(word.language for word in words)
        source, target = sides.get(own) or sides.setdefault(own, codes_for(wanted, own))
        entry = Entry(where, [word.text for word in words if word.language in source])
        for word in words:
            if word.language in target:
                (entry.forbidden if word.forbidden else entry.allowed).append(word.text)
        entries.append(entry)
    return entries, Languages(min(sources), min(targets))
