"""A segment's XML as the text that people read: tracked changes accepted, and inline codes in view."""

import html
import re
import zlib
from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import groupby

from . import xml
from .collector import Notes
from .xml import Element


class Edge(StrEnum):
    """Which part of a pair a code is. The value is how it reads where only a name is known."""

    START = "<{}>"
    END = "</{}>"
    ALONE = "<{}/>"


# Native codes that a file keeps apart from the text, by id. Trados has one id for both sides of a pair.
Natives = Mapping[str | tuple[str, Edge], str]
Attributes = dict[str, str]

PAIRS = {"g", "pc"}
# A pair has dispStart and dispEnd where others have disp.
SUFFIXES = {Edge.START: "Start", Edge.END: "End"}
CODES = {
    **dict.fromkeys(("bpt", "bx", "sc"), Edge.START),
    **dict.fromkeys(("ept", "ex", "ec"), Edge.END),
    **dict.fromkeys(("ph", "x", "it", "ut"), Edge.ALONE),
}
POSITIONS = {"begin": Edge.START, "open": Edge.START, "end": Edge.END, "close": Edge.END}  # of an <it>
ANNOTATIONS = {"mrk", "sm", "em", "hi", "sub"}  # these say something about text, and are no part of it
# The types of code in TMX, XLIFF 1.2 and XLIFF 2 that everyone knows by an HTML tag.
FORMATTING = {
    **dict.fromkeys(("bold", "xlf:b"), "b"),
    **dict.fromkeys(("italic", "xlf:i"), "i"),
    **dict.fromkeys(("ulined", "underlined", "xlf:u"), "u"),
    **dict.fromkeys(("lb", "xlf:lb"), "br"),
}
LOCKED = "lockTU_"  # Trados moves locked words to a unit with such an id, anew for the source and the target
MEMOQ_CODE = re.compile(r'</?mq:(\w+)\s(?:[^"]*"[^"]*")*?\s*val="([^"]*)"')
MEMOQ_CHANGE = "{MQXliff}tctype"
DELETION = re.compile(r"(?:^|[-:])del(?:eted|etion)?$")  # del, x-sdl-deleted, x-sdl-feedback-deleted
SPACES = re.compile(r"[ \t\r\n]+")
CODE_CHARACTERS = 40


class Code(str):
    """A piece of a segment that stands for an element, and so is never whitespace to collapse."""


class SegmentReader:
    """Reads one segment's source and then its translations, so that a code reads alike in them all."""

    def __init__(self, notes: Notes, natives: Natives | None = None) -> None:
        self.notes, self.natives = notes, natives or {}
        self.source_read = False
        self.numbers: dict[str, int] = {}  # of the source's codes, in its order
        self.forms: dict[tuple[str, Edge, str], str] = {}  # how the source's codes read
        self.started: dict[str, list[tuple[str, str]]] = {}  # the open pairs of the present text
        self.nameless = 0

    def text(self, element: Element | None, *, preserve: bool = True) -> str:
        """`preserve` holds where no xml:space says otherwise."""
        if element is None:
            return ""
        pieces = [element.text or ""]
        if len(element):
            self.started, self.nameless = {}, 0
            pieces = list(self._pieces(element))
        self.source_read = True
        text = "".join(pieces)
        if preserve or not _has_spare_space(text) or xml.inherited(element, xml.XML_SPACE) == "preserve":
            return text
        collapsed = _collapse(pieces)
        if collapsed != text:
            self.notes.add('Whitespace without xml:space="preserve" is collapsed', xml.line_of(element))
        return collapsed

    def _pieces(self, element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            name = xml.name_of(child)
            if name in CODES:
                attributes = dict(child.items())
                side = POSITIONS.get(attributes.get("pos", ""), CODES[name])
                form = self._content(child) or self._described(child, attributes, side)
                yield self._code(form, side, *self._identify(attributes, side))
            elif name in PAIRS:
                attributes = dict(child.items())
                identity = self._identify(attributes, Edge.ALONE)
                start, end = (self._described(child, attributes, *each) for each in SUFFIXES.items())
                yield self._code(start, Edge.START, *identity)
                yield from self._pieces(child)
                yield self._code(end, Edge.END, *identity)
            elif name == "cp":  # XLIFF 2's way to write a character that XML forbids
                yield Code(_character(child.get("hex", "")))
            elif _is_deletion(child):
                self.notes.add("Tracked deletions are left out", xml.line_of(child))
            elif name in ANNOTATIONS or name == "ins":
                yield from self._pieces(child)
            else:
                yield from self._foreign(child, name)
            yield child.tail or ""

    def _foreign(self, element: Element, name: str) -> Iterator[str]:
        """HTML that was put in unescaped reads as it would have if escaped."""
        start = name + "".join(f' {key!s}="{value!s}"' for key, value in element.items())
        if element.text is None and not len(element):
            yield Code(Edge.ALONE.format(start))
        else:
            yield Code(Edge.START.format(start))
            yield from self._pieces(element)
            yield Code(Edge.END.format(name))

    def _code(self, form: str, side: Edge, identity: str, tag: str) -> Code:
        """The form that the file gives it, else how it read in the source, else a marker."""
        if not self.source_read:
            self.numbers.setdefault(identity, len(self.numbers) + 1)
        form = (
            form
            or self.forms.get((identity, side, tag))
            or side.format(tag or self.numbers.get(identity) or f"+{identity}")
        )
        if not self.source_read:  # a translation may leave the type out, but another type is another code
            self.forms[identity, side, tag] = self.forms[identity, side, ""] = form
        return Code(form)

    def _identify(self, attributes: Attributes, side: Edge) -> tuple[str, str]:
        """What matches a code with its twin in another language, and its HTML tag if it has one."""
        get = attributes.get
        link = get("startRef") or get("rid") or get("i") or get("id") or ""
        if side is Edge.END and self.started.get(link):
            return self.started[link].pop()
        identity = get("copyOf") or get("x") or get("id") or link
        if not identity or get("xid", "").startswith(LOCKED):
            self.nameless += 1
            identity = f"#{self.nameless}"
        tag = FORMATTING.get(get("ctype") or get("subType") or get("type") or "", "")
        if side is Edge.START:
            self.started.setdefault(link, []).append((identity, tag))
        return identity, tag

    def _content(self, code: Element) -> str:
        if len(code):  # a sub-flow, such as a link's title, is translated text and must not be cut
            return _set_off("".join(self._pieces(code)))
        if not (native := code.text):
            return ""
        if wrapped := MEMOQ_CODE.match(native):
            native = html.unescape(wrapped[2])
            if wrapped[1] == "ch":  # a tab, say, which memoQ makes a code of
                return native
        return self._readable(native, code)

    def _described(self, code: Element, attributes: Attributes, side: Edge, suffix: str = "") -> str:
        get = attributes.get
        native = get("disp" + suffix) or get("equiv" + suffix) or get("equiv-text" + suffix)
        if self.natives:
            original = self.natives.get(get("dataRef" + suffix) or get("xid", ""))
            native = original or self.natives.get((get("id", ""), side)) or native
        return self._readable(native, code) if native else ""

    def _readable(self, native: str, code: Element) -> str:
        if native.strip() in ("", "{}"):  # memoQ fills codes that have no native form with {}
            return ""
        if len(native) <= CODE_CHARACTERS:
            return _set_off(native)
        # A long code would outweigh the words. Its checksum keeps it distinct from others.
        self.notes.add("Long inline codes are shortened", xml.line_of(code))
        checksum = f"…{zlib.crc32(native.encode()) % 16**6:06x}"
        tag = re.match(r"</?[\w:.-]{1,20}", native)
        return f"{tag[0]} {checksum}>" if tag else f"{{{native[:20]}{checksum}}}"


def has_words(element: Element, *, in_sentences: bool = True) -> bool:
    """Whether there is any text beside the codes, counting what lies within sentence marks or not."""
    if (element.text or "").strip():
        return True
    for child in element:
        if (child.tail or "").strip():
            return True
        if in_sentences or child.get("mtype") != "seg":
            texts = list(child) if xml.name_of(child) in CODES else [child]  # a code's are sub-flows
            if any(has_words(text, in_sentences=in_sentences) for text in texts):
                return True
    return False


def _set_off(native: str) -> str:
    """Braces keep a code from passing for a word, or running into one. `%s` and `$name` need none."""
    wordlike = native[:1].isalnum() or (native[-1:].isalnum() and native[0] not in "%$")
    return f"{{{native}}}" if wordlike else native


def _is_deletion(element: Element) -> bool:
    kind = element.get(MEMOQ_CHANGE) or element.get("mtype") or element.get("type")
    return bool(DELETION.search(kind or xml.name_of(element)))


def _has_spare_space(text: str) -> bool:
    return "  " in text or "\n" in text or "\t" in text or text != text.strip(" ")


def _collapse(pieces: list[str]) -> str:
    """The first piece and the last are always plain text, if empty."""
    runs = [
        "".join(run) if kind is Code else SPACES.sub(" ", "".join(run)) for kind, run in groupby(pieces, type)
    ]
    runs[0] = runs[0].lstrip(" ")
    runs[-1] = runs[-1].rstrip(" ")
    return "".join(runs)


def _character(code: str) -> str:
    number = int(code, 16) if re.fullmatch(r"[0-9A-Fa-f]{1,6}", code) else 0
    return chr(number) if 0 < number < 0xD800 or 0xDFFF < number <= 0x10FFFF else "\ufffd"
