"""WMT's XML: <doc> elements, each with a <src>, and any <ref> and <hyp>."""

import re
from itertools import product

from assessments.errors import InputError
from assessments.formats.columns import Column, Role
from assessments.formats.files import File
from assessments.formats.languages import Languages, SeveralPairs, base_language, is_code, is_stated, may_be

from . import xml
from .collector import Collector, keys_of, rows_of
from .inline import SegmentReader

STATED = re.compile(r"""<(?:\w+:)?(src|ref|hyp)\s[^<>]{0,500}?\blang(?:uage)?\s*=\s*["']([\w-]{2,35})["']""")


def read_wmt_xml(file: File, languages: Languages) -> list[Column]:
    found, pairs = Collector(file), _several_pairs(file)
    if pairs and not languages.target:
        listed = ", ".join(map(str, pairs[:30]))
        raise SeveralPairs(
            f"{file.name}: it holds several language pairs: {listed}. Give the languages.", pairs
        )
    choosing = any(all(map(may_be, pair, languages)) for pair in pairs)
    for number, document in enumerate(xml.elements(file, {"doc"}), 1):
        if choosing and not any(all(map(may_be, pair, languages)) for pair in _pairs_of(document)):
            found.notes.add("Documents in other languages are left out", xml.line_of(document))
            continue
        name = document.get("id") or str(number)
        domain = document.get("domain") or document.get("testsuite") or ""
        for part in document:
            column = _column_for(part, found)
            if column is None:
                continue
            for place, segment in enumerate(part.iter("{*}seg"), 1):
                key, line = (name, segment.get("id") or str(place)), xml.line_of(segment)
                column.add(key, _text(segment, found), line)
                if column.role == Role.SOURCE and domain:
                    found.column("domain", Role.DOMAIN).add(key, domain, line)
    _join_originals(found)
    return found.columns()


def _several_pairs(file: File) -> list[Languages]:
    """Empty if it has just one. References know the target better than systems, which may mistype it."""
    stated: dict[str, set[str]] = {"src": set(), "ref": set(), "hyp": set()}
    for kind, code in set(STATED.findall(file.text())):
        stated[kind] |= {base_language(code)} if is_stated(code) else set()
    if len(stated["src"]) < 2 and len(stated["ref"] or stated["hyp"]) < 2:
        return []
    pairs = (pair for document in xml.elements(file, {"doc"}) for pair in _pairs_of(document))
    found = [pair for pair in dict.fromkeys(pairs) if all(map(is_stated, pair))]
    return found if len(found) > 1 else []


def _pairs_of(document: xml.Element) -> list[Languages]:
    sources, references, systems = (
        [_language(part) for part in xml.children(document, kind)] for kind in ("src", "ref", "hyp")
    )
    return [Languages(*pair) for pair in product(sources or [""], references or systems or [""])]


def _language(part: xml.Element) -> str:
    return part.get("lang") or part.get("language", "")


def _text(segment: xml.Element, found: Collector) -> str:
    return SegmentReader(found.notes).text(segment) if len(segment) else segment.text or ""


def _column_for(part: xml.Element, found: Collector) -> Column | None:
    match xml.name_of(part):
        case "src":
            label, role, name = "src", Role.SOURCE, ""
        case "ref":
            translator = part.get("translator", "")
            name = translator if translator.startswith("ref") else f"ref{translator}"
            label, role = f"ref {translator}".strip(), Role.REFERENCE
        case "hyp":
            name = part.get("system") or found.file.title
            label, role = f"hyp {name}", Role.SYSTEM
        case _:
            return None
    language = _language(part)
    column = found.column(label, role, name, language)
    if _agree(language, column.language):
        return column
    if role == Role.SOURCE:
        where = found.file.at(xml.line_of(part))
        raise InputError(f"{where}: this source is in {language}, but the first is in {column.language}.")
    return found.column(f"{label} {language}", role, name, language)


def _agree(first: str, second: str) -> bool:
    return first == second or not is_code(second) or may_be(first, second)


def _join_originals(found: Collector) -> None:
    """A document translated in reverse has its original as <ref>, and the translator's name on <src>.

    Such originals complete the first named reference that lacks those documents.
    """
    originals = found.found.get("ref")
    if originals is None:
        return
    keys = set(keys_of(originals))
    for column in found.found.values():
        named = column.role == Role.REFERENCE and column is not originals
        if named and _agree(column.language, originals.language) and keys.isdisjoint(keys_of(column)):
            for key, row in rows_of(found.found.pop("ref")):
                column.add(key, *row)
            return
