"""TMX translation memories: a <tu> is a segment, with a <tuv> for each language."""

from functools import lru_cache
from itertools import zip_longest

from assessments.formats.columns import Column, Key, Role
from assessments.formats.files import File
from assessments.formats.languages import Languages, SeveralPairs, same_language, spelling, variants_of

from . import xml
from .collector import Collector, keys_of
from .inline import SegmentReader

PROPERTIES = {"document": Role.DOCUMENT, "docid": Role.DOCUMENT, "domain": Role.DOMAIN}


def read_tmx(file: File, languages: Languages) -> list[Column]:
    found, stated = Collector(file), ""
    units: dict[Key, int] = {}  # with their lines
    for unit in xml.elements(file, {"header", "tu"}):
        if xml.name_of(unit) == "header":
            stated = unit.get("srclang", "").lower().replace("*all*", "")
            continue
        properties, line = _properties(unit), xml.line_of(unit)
        key = found.unique((properties.get(Role.DOCUMENT, ""), unit.get("tuid") or str(len(units) + 1)), line)
        units[key] = line
        if Role.DOMAIN in properties:
            found.column("domain", Role.DOMAIN).add(key, properties[Role.DOMAIN], line)
        variants = [(v.get(xml.XML_LANG) or v.get("lang") or "", v) for v in xml.children(unit, "tuv")]
        stated = stated or (variants[0][0] if variants else "")
        source = languages.source or stated
        reader, seen = SegmentReader(found.notes), []
        for language, variant in sorted(variants, key=lambda each: _distance(each[0], source)):
            label = spelling(language)
            seen.append(label)
            label += f" {seen.count(label)}" if seen.count(label) > 1 else ""
            text = "".join(map(reader.text, xml.children(variant, "seg")))
            found.column(label, Role.IGNORE, file.title, language).add(key, text, line)
    if any(column.role == Role.IGNORE for column in found.found.values()):
        _assign(found, languages, stated, units)
    return found.columns()


def _properties(unit: xml.Element) -> dict[Role, str]:
    kinds = ((p.get("type", "").lower().removeprefix("x-"), p) for p in xml.children(unit, "prop"))
    return {PROPERTIES[kind]: (p.text or "").strip() for kind, p in kinds if kind in PROPERTIES}


@lru_cache
def _distance(language: str, source: str) -> int:
    """The source is read first, since it numbers the inline codes."""
    return 0 if spelling(language) == spelling(source) else 1 if same_language(language, source) else 2


def _assign(found: Collector, languages: Languages, stated: str, units: dict[Key, int]) -> None:
    """Gives the pair's columns their roles. The other languages stay ignored."""
    # A language has several columns where a unit has several texts in it.
    by_code: dict[str, list[Column]] = {}
    for column in found.found.values():
        if column.role == Role.IGNORE:
            by_code.setdefault(spelling(column.language), []).append(column)
    keys = {code: keys_of(columns[0]) for code, columns in by_code.items()}
    sources = variants_of(languages.source or stated, keys)
    if not sources and same_language(languages.source, stated):  # the header settles en-US beside en-GB
        sources = variants_of(stated, keys)
    others = {code: keys[code] for code in keys if code not in sources}
    targets = variants_of(languages.target, others)
    if not (sources and targets):
        listed = ", ".join(columns[0].language[:20] for columns in by_code.values())
        source_code = sources[0] if sources else next(iter(keys))
        whole = (min(variants_of(code, others) or [code], key=len) for code in others if code != source_code)
        pairs = (Languages(source_code, code) for code in whole)
        raise SeveralPairs(f"{found.file.name}: its languages are {listed}. Give the two to import.", pairs)

    source, *repeats = _as_one_language(sources, by_code, found, units)
    source.role = Role.SOURCE
    translations = _as_one_language(targets, by_code, found, units)
    for number, column in enumerate(translations, 1):
        if len(translations) > 1:
            column.role, column.name = Role.REFERENCE, f"ref{number}"
        else:
            column.role, column.unsure = Role.SYSTEM, True
    for column in (*repeats, *(by_code[code][0] for code in others if code not in targets)):
        found.notes.add(f"Texts in '{column.label[:20]}' are left out", *column.lines or ())
    if len(source.texts) < len(units):
        kept = set(keys_of(source))
        lines = (line for key, line in units.items() if key not in kept)
        found.notes.add(f"Units without a text in {source.language[:20]} are left out", *lines)
        for column in found.found.values():
            found.join([column], keys_of(source))


def _as_one_language(
    codes: list[str], by_code: dict[str, list[Column]], found: Collector, units: dict[Key, int]
) -> list[Column]:
    first, *others = (by_code[code] for code in codes)
    if not others:
        return first
    for column, *_ in others:
        found.notes.add(f"{column.language} is read as {first[0].language}", *column.lines or ())
    return [found.join(list(filter(None, alike)), units) for alike in zip_longest(first, *others)]
