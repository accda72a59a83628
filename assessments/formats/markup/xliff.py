"""XLIFF 1.2 and 2: a source and its target, in the <file>s of one language pair. Each is a document."""

from typing import NamedTuple

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Column, Role
from assessments.formats.files import File
from assessments.formats.languages import Languages, SeveralPairs, spelling, variants_of

from . import xml
from .collector import Collector, Notes
from .inline import CODES, LOCKED, Edge, SegmentReader, has_words
from .xml import Element

# An engine returns a few texts as they are, such as "OK". More copies than this are work not yet done.
ENGINE_COPIES = 0.2
TRADOS = "http://sdl.com/FileTypes/SdlXliff/1.0"
XCODE = "{*}header/{*}tool[@tool-id='com.apple.dt.xcode']"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"
MEMOQ_STATUS = "{MQXliff}status"
UNTRANSLATED = {"new", "needs-translation", "needs-l10n", "initial", "NotStarted"}
MACHINE_TRANSLATED = {"mt-suggestion", "leveraged-mt"}
BETWEEN_SEGMENTS = "Text between segments is left out"


class XliffSegment(NamedTuple):
    id: str
    line: int
    source: str
    target: str
    pending: bool  # whether its state says that it is still to be translated


class Document:
    """A <file>, which is given each <trans-unit> (1.2) or <unit> (2) as it is parsed."""

    def __init__(self, file: File, element: Element) -> None:
        self.file, self.line = file, xml.line_of(element)
        self.name = element.get("original") or element.get("id", "")
        self.languages = Languages(
            xml.inherited(element, "source-language", "srcLang"),
            xml.inherited(element, "target-language", "trgLang"),
        )
        # Trados and older versions of Xcode mean all their whitespace without saying so.
        self.preserve = TRADOS in element.nsmap.values() or element.find(XCODE) is not None
        self.natives: dict[str | tuple[str, Edge], str] = {
            (tag.get("id", ""), CODES[name]): "".join(code.itertext())
            for tag in element.iterfind("{*}header/{*}tag-defs/{*}tag")
            for name, code in xml.parts(tag).items()
            if name in CODES
        }
        self.segments: list[XliffSegment] = []
        self.notes = Notes()

    def add(self, unit: Element) -> None:
        parts, name = xml.parts(unit), unit.get("id", "")
        if name.startswith(LOCKED):
            self.natives[name] = SegmentReader(self.notes).text(parts.get("source"))
            return
        if xml.inherited(unit, "translate") == "no":
            # Trados wraps each paragraph's structure in such a unit, which is no loss.
            if any(map(has_words, unit.iter("{*}source"))):
                self.notes.add('Units with translate="no" are left out', xml.line_of(unit))
            return
        if ("alt-trans" in parts or "matches" in parts) and _has_suggestion(unit):
            self.notes.add("Suggestions (alt-trans, matches) are left out", xml.line_of(unit))
        if "originalData" in parts:
            self.natives = {data.get("id", ""): "".join(data.itertext()) for data in parts["originalData"]}
        if xml.name_of(unit) == "unit":
            self._add_segments(unit, name)
        elif not self._add_sentences(unit, name, parts):
            self._add_whole(unit, name, parts)
        limits.check(len(self.segments), limits.SEGMENTS, self.file.name, "segments")

    def _add_segments(self, unit: Element, name: str) -> None:
        segments = xml.children(unit, "segment")
        for place, segment in enumerate(segments, 1):
            suffix = f"/{segment.get('id') or place}" if len(segments) > 1 else ""
            self._add_whole(segment, name + suffix, xml.parts(segment))
        if len(unit) > len(segments):
            for ignorable in xml.children(unit, "ignorable"):
                if any(map(has_words, ignorable)):
                    self.notes.add(BETWEEN_SEGMENTS, xml.line_of(ignorable))

    def _add_sentences(self, unit: Element, name: str, parts: dict[str, Element]) -> bool:
        """A segment for each sentence mark. False if there are none, or the target's do not match them."""
        source, target = parts.get("seg-source"), parts.get("target")
        if source is None or not (sources := _marks(source)):
            return False
        marks = [] if target is None else _marks(target)
        targets = {mark.get("mid"): mark for mark in marks}
        matched = len(targets) == len(marks) and targets.keys() <= {mark.get("mid") for mark in sources}
        if target is not None and not (marks and matched) and has_words(target):
            if len(sources) > 1:
                what = "Units whose target lacks the source's sentence marks are kept whole"
                self.notes.add(what, xml.line_of(unit))
            return False
        if any(has_words(text, in_sentences=False) for text in (source, target) if text is not None):
            self.notes.add(BETWEEN_SEGMENTS, xml.line_of(unit))
        pending = _is_pending(unit, target)
        copied = {seg.get("id") for seg in parts.get("seg-defs", ()) if _is_trados_copy(seg)}
        for place, mark in enumerate(sources, 1):
            mid = mark.get("mid")
            suffix = f"/{mid or place}" if len(sources) > 1 else ""
            if len(mark) or mark.text:  # merging two segments leaves an empty mark
                self._add(name + suffix, mark, mark, targets.get(mid), pending or mid in copied)
        return True

    def _add_whole(self, holder: Element, name: str, parts: dict[str, Element]) -> None:
        if "source" not in parts:
            raise InputError(f"{self.file.at(xml.line_of(holder))}: this unit has no <source>.")
        target = parts.get("target")
        self._add(name, holder, parts["source"], target, _is_pending(holder, target))

    def _add(
        self, name: str, holder: Element, source: Element, target: Element | None, pending: bool
    ) -> None:
        line = xml.line_of(holder)
        if len(source) and not has_words(source):  # an image, say, or a page break
            self.notes.add("Segments that hold only inline codes are left out", line)
            return
        if not all(self.languages):
            stated = ("" if text is None else text.get(xml.XML_LANG, "") for text in (source, target))
            self.languages = Languages(
                *(code or other for code, other in zip(self.languages, stated, strict=True))
            )
        reader = SegmentReader(self.notes, self.natives)
        texts = reader.text(source, preserve=self.preserve), reader.text(target, preserve=self.preserve)
        self.segments.append(XliffSegment(name, line, *texts, pending))


def read_xliff(file: File, languages: Languages) -> list[Column]:
    found, documents = Collector(file), _read_documents(file)
    chosen = _in_pair(documents, languages, file)
    source = found.column("source", Role.SOURCE, "", next(iter(_codes(chosen, 0)), ""))
    target = found.column("target", Role.SYSTEM, file.title, next(iter(_codes(chosen, 1)), ""))
    target.unsure = True
    for document in sorted(set(documents) - set(chosen), key=lambda document: document.line):
        found.notes.add(f"Files in {_pair_of(document)} are left out", document.line)
    for document in chosen:
        for what, lines in document.notes.items():
            found.notes.add(what, *lines)
        for segment in document.segments:
            key = found.unique((document.name, segment.id or str(len(source.texts) + 1)), segment.line)
            source.add(key, segment.source, segment.line)
            target.add(key, segment.target, segment.line)
    segments = [segment for document in chosen for segment in document.segments]
    for index in _untranslated(segments):
        target.texts[index] = ""
        found.notes.add(
            "Targets that only copy the source, untranslated, count as empty", segments[index].line
        )
    return [column for column in found.columns() if column is source or any(column.texts)]


def _read_documents(file: File) -> list[Document]:
    documents: dict[xml.Element, Document] = {}
    for unit in xml.elements(file, {"trans-unit", "unit"}):
        holder = next(unit.iterancestors("{*}file"), unit)
        if holder not in documents:
            documents[holder] = Document(file, holder)
        documents[holder].add(unit)
    return list(documents.values())


def _untranslated(segments: list[XliffSegment]) -> list[int]:
    """Where the target is a copy that waits for a translator. Tools leave MT output in the same states."""
    pending = {index: segment for index, segment in enumerate(segments) if segment.pending and segment.target}
    copies = [index for index, segment in pending.items() if segment.target.split() == segment.source.split()]
    return copies if len(copies) > ENGINE_COPIES * len(pending) else []


def _in_pair(documents: list[Document], languages: Languages, file: File) -> list[Document]:
    """The files of the user's pair, in either direction. One pair alone is no choice, and is taken."""
    for source, target in (languages, languages[::-1]):
        chosen = _in_language(_in_language(documents, 1, target), 0, source)
        if chosen or not documents:
            return chosen
    listed = ", ".join(dict.fromkeys(map(_pair_of, documents)))
    message = f"{file.name}: it holds several language pairs: {listed}. Give the one to import."
    raise SeveralPairs(message, (document.languages for document in documents))


def _in_language(documents: list[Document], side: int, wanted: str) -> list[Document]:
    names = _codes(documents, side)
    if len(names) < 2:
        return documents
    codes = {spelling(code) for code in variants_of(wanted, names)}
    return [each for each in documents if codes and spelling(each.languages[side]) in codes | {""}]


def _codes(documents: list[Document], side: int) -> dict[str, list[str]]:
    """The languages stated for the source (0) or the target (1), each with its documents' names."""
    codes: dict[str, str] = {}
    names: dict[str, list[str]] = {}
    for document in documents:
        if code := document.languages[side]:
            names.setdefault(codes.setdefault(spelling(code), code), []).append(document.name)
    return names


def _pair_of(document: Document) -> str:
    return ":".join(code[:20] or "?" for code in document.languages)


def _marks(text: Element) -> list[Element]:
    return [mark for mark in text.iter("{*}mrk") if mark.get("mtype") == "seg"]


def _has_suggestion(unit: Element) -> bool:
    suggestions = unit.iter("{*}alt-trans", "{*}match")
    return any(has_words(target) for each in suggestions for target in xml.children(each, "target"))


def _is_pending(holder: Element, target: Element | None) -> bool:
    if target is None or target.get("state-qualifier") in MACHINE_TRANSLATED:
        return False
    if holder.get(f"{PHRASE}confirmed") == "0":
        return holder.get(f"{PHRASE}trans-origin", "null") == "null"
    return (target.get("state") or holder.get("state") or holder.get(MEMOQ_STATUS)) in UNTRANSLATED


def _is_trados_copy(definition: Element) -> bool:
    return definition.get("origin") == "source" and definition.get("conf", "Draft") == "Draft"
