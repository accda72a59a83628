"""Gathers the segments of a marked-up file into columns, with notes on what was left out or changed."""

from collections.abc import Iterable

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Column, Key, Role
from assessments.formats.files import File


class Notes(dict[str, list[int]]):
    """What was left out or changed, and on which lines."""

    def add(self, what: str, *lines: int) -> None:
        if lines:
            self.setdefault(what, []).extend(lines)

    def __str__(self) -> str:
        return " ".join(
            f"{what} ({f'{len(lines):,} times, from ' if len(lines) > 1 else ''}line {min(lines)})."
            for what, lines in self.items()
        )


class Collector:
    def __init__(self, file: File) -> None:
        self.file = file
        self.found: dict[str, Column] = {}
        self.notes = Notes()
        self.uses: dict[Key, int] = {}

    def column(self, label: str, role: Role, name: str = "", language: str = "") -> Column:
        """The column with this label, new if need be."""
        if label not in self.found:
            limits.check(len(self.found) + 1, limits.COLUMNS, self.file.name, "columns")
            self.found[label] = Column(self.file.name, label, role, name, [], language=language)
        column = self.found[label]
        limits.check(len(column.texts), limits.SEGMENTS, self.file.name, "segments")
        return column

    def unique(self, key: Key, line: int) -> Key:
        """Numbers the repeats of an id, which CAT tools write, so that each still names one segment."""
        document, identifier = key
        numbered, self.uses[key] = key, self.uses.get(key, 0) + 1
        if self.uses[key] > 1:
            self.notes.add("Repeated ids are numbered (2), (3) and so on", line)
            while (numbered := (document, f"{identifier} ({self.uses[key]})")) in self.uses:
                self.uses[key] += 1
            self.uses[numbered] = 1
        return numbered

    def join(self, columns: list[Column], order: Iterable[Key]) -> Column:
        """Makes the first column hold the segments of all that are in `order`, and drops the others."""
        rows = dict(row for column in columns for row in rows_of(column))
        joined, *others = columns
        joined.texts, joined.keys, joined.lines = [], [], []
        for key in order:
            if key in rows:
                joined.add(key, *rows[key])
        for column in others:
            del self.found[column.label]
        return joined

    def columns(self) -> list[Column]:
        columns = [column for column in self.found.values() if column.texts]
        if not columns:
            raise InputError(f"{self.file.name}: there are no segments in it. {self.notes}".strip())
        if self.notes:
            columns[0].note = f"{self.file.name}: {self.notes}"
        return columns


def keys_of(column: Column) -> list[Key]:
    return column.keys or []


def rows_of(column: Column) -> Iterable[tuple[Key, tuple[str, int]]]:
    """Each segment's key, with its text and line."""
    return zip(keys_of(column), zip(column.texts, column.lines or [], strict=True), strict=True)
