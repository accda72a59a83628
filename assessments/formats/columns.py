"""What the readers return (columns), and what those add up to (a corpus)."""

from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count, repeat
from typing import TYPE_CHECKING

from assessments.formats import limits
from assessments.formats.languages import Languages

if TYPE_CHECKING:
    from assessments.formats.glossaries.terms import Glossary

Key = tuple[str, str]  # a segment's document, or "", and its id


class Role(StrEnum):
    SOURCE = "source"
    REFERENCE = "reference"
    SYSTEM = "system"
    TAGS = "tags"
    DOCUMENT = "document"
    DOMAIN = "domain"
    ID = "id"
    SYSTEM_NAME = "system_name"  # says, in a long table, whose translation each row holds
    GLOSSARY = "glossary"
    IGNORE = "ignore"


TRANSLATIONS = (Role.REFERENCE, Role.SYSTEM)
TEXTS = (Role.SOURCE, *TRANSLATIONS)


@dataclass
class Layout:
    """Where in its file a table was found."""

    header_row: int | None = None  # 0 if it has none, and None where a file has no rows to choose from
    sheets: list[str] = field(default_factory=list)  # all of a workbook's
    read: list[str] = field(default_factory=list)  # those of them that the table came from


@dataclass(eq=False)
class Column:
    """One text for each segment: a whole text file, or a part of a richer one."""

    file: str
    label: str  # which part of the file; "" for all of it
    role: Role
    name: str  # of the reference or system; for tags, of the one that they belong to
    texts: list[str]
    keys: list[Key] | None = None  # where segments have ids
    lines: MutableSequence[int] | None = None  # where texts are not simply on lines 1, 2, 3...
    language: str = ""
    hinted: bool = False  # the language comes from a name, which may mean something else
    unsure: bool = False  # a translation that could as well be a reference
    chosen: bool = False  # its role is the user's word, and no guess
    left_out: bool = False  # its role stands, but the test set that it would join has no use for it
    note: str = ""  # what its reader left out, for the preview
    error: str = ""  # why it cannot be imported, though a preview can show it
    layout: Layout | None = None
    ratings: int = 0  # how many its file has of it
    pairs: Sequence[Languages] = ()  # those of its file, if it cannot be read without a choice between them

    @property
    def key(self) -> str:
        return f"{self.file}#{self.label}" if self.label else self.file

    @property
    def title(self) -> str:
        return f"{self.file} ({self.label[:80]})" if self.label else self.file

    @property
    def aliases(self) -> list[str]:
        """What a user may call it, from the most exact on."""
        return [self.key, self.label, self.file, self.file.rpartition("/")[2]]

    def at(self, index: int) -> str:
        return f"{self.title}, line {self.lines[index] if self.lines else index + 1}"

    def check_lengths(self, limit: int, what: str) -> None:
        longest = max(self.texts, key=len, default="")
        if len(longest) > limit:
            limits.check(len(longest), limit, self.at(self.texts.index(longest)), f"characters in a {what}")

    def add(self, key: Key, text: str, line: int) -> None:
        if self.keys is None or self.lines is None:
            self.keys, self.lines = [], []
        self.keys.append(key)
        self.lines.append(line)
        self.texts.append(text)


def with_role(columns: Iterable[Column], *roles: str) -> list[Column]:
    return [column for column in columns if column.role in roles]


def first_with_role(columns: Iterable[Column], role: Role) -> Column | None:
    return next((column for column in columns if column.role == role), None)


@dataclass
class Text:
    """A reference or a system."""

    name: str
    lines: list[str]
    tags: list[str] | None = None

    def rows(self, owner: int) -> Iterator[tuple[int, int, str, str]]:
        """The owner, number, text and tags of each line."""
        return zip(repeat(owner), count(1), self.lines, self.tags or repeat(""))


@dataclass
class Corpus:
    """A test set. Each list has an entry a segment; documents, domains and ids may be empty."""

    source: list[str]
    references: list[Text] = field(default_factory=list)
    systems: list[Text] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    domains: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    source_language: str = ""
    target_language: str = ""
    glossary: "Glossary | None" = None
    tagged: list[Text] = field(default_factory=list)  # stored translations that are getting tags
    whole: Callable[[Text], Text] = lambda text: text  # loads one that is only a sample

    @property
    def translations(self) -> list[Text]:
        return self.references + self.systems
