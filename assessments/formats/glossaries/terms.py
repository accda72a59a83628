"""A glossary for one language pair, and how entries as people write them become its terms."""

import hashlib
import html
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from assessments.formats import limits
from assessments.formats.languages import Languages

# TBX's values, such as deprecatedTerm-admn-sts, and those that people and CAT tools write, also among flags.
FORBIDDEN = re.compile(
    r"(?i)\s*(?:\w+;)*(deprecated|superseded|obsolete|outdated|forbidden|prohibited|banned|blocked|rejected"
    r"|avoid|(black|block).?list|non.?term|not.?(recommended|allowed|approved)|(do.?not|don.?t|never).?use"
    r"|verboten|veraltet|abgelehnt|interdit|obsolète|prohibido|obsoleto)"
)
YES = {"true", "yes", "y", "x", "1", "ja", "wahr", "oui", "vrai", "sí", "si"}
LISTED = re.compile(r"[;；|\n](?![^()]*\))")
# These also occur within terms, such as TCP/IP, Ein-/Ausgabe and 1,2-diol.
LOOSELY_LISTED = re.compile(
    r"(?:, |[，、]| / |(?<=\w{4})/(?=\w{4})|(?<=[\u3040-\ud7af])/(?=[\u3040-\ud7af]))(?![^()]*\))"
)
REMARK = re.compile(r"(?<=\S) ?[(（\[]([^()（）\[\]]*)[)）\]]$")
# As dictionaries write them: (sich) anmelden; Vertrag, der; Rechnung, -en; Datei f.; Haus {n}; Benutzer/in
GRAMMAR = re.compile(
    r"^\((?:sich|to|se)\) |(?<=\w{3})(?:, (?:der|die|das|[mfn]\.?|-\w{1,3})| [mfn]\."
    r"| ?\{(?:[mfn]|pl)\}|/-?in)+(?=$|, | \()"
)
ENTITY = re.compile(r"&#?\w{2,8};")  # Its semicolon parts nothing.
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


class Term(NamedTuple):
    source: str
    allowed: tuple[str, ...]
    forbidden: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Glossary:
    terms: Sequence[Term]
    languages: Languages = field(default_factory=Languages)  # as far as its file names them
    notes: Sequence[str] = ()  # what its reader guessed or left out
    file_name: str = ""

    @classmethod
    def of(cls, terms: Mapping[str, str | Iterable[str]]) -> "Glossary":
        """From each term's translation, or its several translations."""
        listed = ((source, [own] if isinstance(own, str) else list(own)) for source, own in terms.items())
        return cls(terms_of(Entry("The glossary", [source], own) for source, own in listed))

    @cached_property
    def digest(self) -> str:
        """The same for the same terms, in any order and from any kind of file."""
        ordered = sorted((source, sorted(allowed), sorted(others)) for source, allowed, others in self.terms)
        return hashlib.sha256(json.dumps(ordered).encode()).hexdigest()[:12]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glossary) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def containing(self, text: str) -> list[Term]:
        text = text.casefold()
        return [t for t in self.terms if text in "\n".join([t.source, *t.allowed, *t.forbidden]).casefold()]


@dataclass
class Entry:
    """A row or a concept, with its cells as they are written."""

    where: str
    sources: list[str] = field(default_factory=list)
    allowed: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return any(map(str.strip, self.sources)) and any(map(str.strip, self.allowed + self.forbidden))

    def add(self, other: "Entry") -> None:
        self.sources += other.sources
        self.allowed += other.allowed
        self.forbidden += other.forbidden


def terms_of(entries: Iterable[Entry]) -> list[Term]:
    """One for each source term, with the translations from all its entries."""
    found: dict[str, dict[str, bool]] = {}  # whether each translation is allowed
    pairs = 0
    for entry in entries:
        for cell in (*entry.sources, *entry.allowed, *entry.forbidden):
            limits.check(len(cell), limits.TERM_CHARACTERS, entry.where, "characters in a term")
        for source, _ in (each for cell in entry.sources for each in _listed(cell, loosely=False)):
            for cells, allowed in ((entry.allowed, True), (entry.forbidden, False)):
                loosely = not re.search("[,/，、]", source)
                for text, remark in (each for cell in cells for each in _listed(cell, loosely)):
                    own = found.setdefault(source, {})
                    # What one sense of a word forbids, another may need.
                    own[text] = own.get(text) or (allowed and not FORBIDDEN.match(remark))
                    pairs += 1
            limits.check(pairs, limits.TERMS, entry.where, "pairs of terms")
    return [
        Term(source, tuple(text for text in own if own[text]), tuple(text for text in own if not own[text]))
        for source, own in found.items()
    ]


def _listed(cell: str, loosely: bool) -> Iterator[tuple[str, str]]:
    """Each term in a cell, and any remark in brackets after it. An abbreviation there is a term too."""
    cell = ENTITY.sub(lambda match: html.unescape(match[0]), cell)
    cell = unicodedata.normalize("NFC", INVISIBLE.sub("", cell))
    pieces = [GRAMMAR.sub("", piece.strip()) for piece in LISTED.split(cell)]
    for piece in (part for whole in pieces for part in LOOSELY_LISTED.split(whole)) if loosely else pieces:
        text, remarks = " ".join(piece.split()), []
        while match := REMARK.search(text):
            text = text[: match.start()]
            remarks.append(match[1])
        remark = next(filter(FORBIDDEN.match, remarks), "")
        short = [each for each in remarks if _abbreviates(each, text)]
        yield from ((each, remark) for each in (text, *short) if any(map(str.isalnum, each)))


def _abbreviates(remark: str, text: str) -> bool:
    """As EU does in `European Union (EU)`, but not UK in `lift (UK)`."""
    return len(remark) > 1 and remark.isupper() and remark.isalnum() and remark[0] == text[0].upper()
