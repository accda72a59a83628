"""What the exports need of any report, be it of campaigns or of a project."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .charts import Drawing
from .figures import Finding
from .tables.table import Table


class Words(NamedTuple):
    name: str
    findings: list[Finding]
    notes: list[str]
    methods: str


class Contents(ABC):
    @abstractmethod
    def words(self) -> list[Words]:
        """For each of the reports that stand side by side."""

    @abstractmethod
    def sections(self) -> Iterator[tuple[str, list[Table]]]:
        """Each title with its tables. Only those that have something to show."""

    @abstractmethod
    def charts(self) -> list[Drawing]: ...

    @abstractmethod
    def json(self) -> Mapping[str, Any]: ...

    @abstractmethod
    def html(self) -> str:
        """One file that needs no server, script or network."""

    def tables(self) -> Iterator[Table]:
        return (table for _, tables in self.sections() for table in tables)

    def find_table(self, key: str) -> Table | None:
        return next((table for table in self.tables() if table.key == key), None)

    def find_chart(self, key: str) -> Drawing | None:
        return next((chart for chart in self.charts() if chart.key == key), None)
