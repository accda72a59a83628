"""Gathers the segments of a marked-up file into columns."""

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.records import Column, Role


class Collector:
    def __init__(self, file: File) -> None:
        self.file = file
        self.found: dict[str, Column] = {}

    def column(self, label: str, role: Role, name: str = "", language: str = "") -> Column:
        """The column with this label, new if need be."""
        if label not in self.found:
            limits.check(len(self.found) + 1, limits.COLUMNS, self.file.name, "columns")
            self.found[label] = Column(self.file.name, label, role, name, [], language=language)
        column = self.found[label]
        limits.check(len(column.texts), limits.SEGMENTS, self.file.name, "segments")
        return column

    def columns(self) -> list[Column]:
        columns = [column for column in self.found.values() if column.texts]
        if not columns:
            raise InputError(f"{self.file.name}: there are no segments in it.")
        return columns
