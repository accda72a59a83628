"""XLIFF 1.2 (<trans-unit>) and 2.0 (<unit> with <segment>). Each <file> is a document."""

from collections.abc import Iterator

from assessments.errors import InputError
from assessments.formats import markup
from assessments.formats.collecting import Collector
from assessments.formats.files import File
from assessments.formats.records import Column, Role

# These hold the original file's formatting. <g>, <pc> and <mrk> wrap real text.
CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}


def read_xliff(file: File) -> list[Column]:
    found = Collector(file)
    for unit in markup.elements(file, {"trans-unit", "unit"}):
        document = next(unit.iterancestors("{*}file"), unit)
        name = document.get("original") or document.get("id", "")
        source = found.column("source", Role.SOURCE, "", _language(unit, "source", "src"))
        target = found.column("target", Role.SYSTEM, file.title, _language(unit, "target", "trg"))
        target.unsure = True
        for identifier, segment in _segments(unit):
            line = markup.line_of(segment)
            if not markup.children(segment, "source"):
                raise InputError(f"{file.at(line)}: this unit has no <source>.")
            if _is_only_codes(segment):
                continue
            key = (name, identifier or str(len(source.texts) + 1))
            source.add(key, _text(segment, "source"), line)
            target.add(key, _text(segment, "target"), line)
    return [column for column in found.columns() if column.role == Role.SOURCE or any(column.texts)]


def _language(unit: markup.Element, long: str, short: str) -> str:
    return markup.inherited(unit, f"{long}-language", f"{short}Lang")


def _segments(unit: markup.Element) -> Iterator[tuple[str, markup.Element]]:
    if markup.inherited(unit, "translate") == "no":
        return
    identifier = unit.get("id", "")
    segments = [unit] if markup.name_of(unit) == "trans-unit" else markup.children(unit, "segment")
    for place, segment in enumerate(segments, 1):
        suffix = f"/{segment.get('id') or place}" if len(segments) > 1 else ""
        yield identifier + suffix, segment


def _is_only_codes(segment: markup.Element) -> bool:
    """CAT tools give images and page breaks units of their own."""
    return not _text(segment, "source").strip() and any(map(len, markup.children(segment, "source")))


def _text(segment: markup.Element, name: str) -> str:
    return "".join(markup.inner_text(part, CODES) for part in markup.children(segment, name))
