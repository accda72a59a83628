"""A report, or one of its tables or charts, as a file."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from assessments.errors import InputError

from ..charts import Drawing
from ..contents import Contents, Words
from ..layout.sections import html_file
from ..outline import all_charts, all_tables, table_sections
from ..report import Report, side_by_side
from ..tables.table import Table
from . import latex, sheets, text

CONTENT_TYPES = {
    "text": "text/plain; charset=utf-8",
    "json": "application/json",
    "html": "text/html; charset=utf-8",
    "latex": "application/x-tex; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}
EXTENSIONS = {name: name for name in CONTENT_TYPES} | {"text": "txt", "latex": "tex"}


@dataclass(frozen=True)
class Campaigns(Contents):
    """One campaign's report, or several side by side."""

    reports: Sequence[Report]

    @classmethod
    def for_file(cls, reports: Sequence[Report]) -> "Campaigns":
        """A file travels on, so it links to no page: a share link's address is its secret."""
        return cls(side_by_side(replace(report, home="") for report in reports))

    def words(self) -> list[Words]:
        return [
            Words(r.campaign_name, r.data["findings"], r.data["notes"], r.data["methods"])
            for r in self.reports
        ]

    def sections(self) -> Iterator[tuple[str, list[Table]]]:
        return table_sections(self.reports)

    def tables(self) -> Iterator[Table]:
        return all_tables(self.reports)

    def charts(self) -> list[Drawing]:
        return [*all_charts(self.reports)]

    def json(self) -> Mapping[str, Any]:
        data = [report.data for report in self.reports]
        return data[0] if len(data) == 1 else {"campaigns": data}

    def html(self) -> str:
        return html_file(self.reports)


def export(reports: Sequence[Report], file_format: str, part: str = "") -> bytes:
    return write(Campaigns.for_file(reports), file_format, part)


def write(contents: Contents, file_format: str, part: str = "") -> bytes:
    """The whole report, or the table or chart whose key is `part`."""
    content = _write_part(contents, file_format, part) if part else _write_whole(contents, file_format)
    return content.encode() if isinstance(content, str) else content


def _write_whole(contents: Contents, file_format: str) -> str | bytes:
    writers: dict[str, Callable[[Contents], str | bytes]] = {
        "json": lambda contents: json.dumps(contents.json(), ensure_ascii=False) + "\n",
        "text": text.document,
        "html": lambda contents: contents.html(),
        "latex": latex.document,
        "xlsx": sheets.workbook,
    }
    if file_format not in writers:
        raise InputError(f"The whole report comes as {', '.join(writers)}. {_choices(contents)}")
    return writers[file_format](contents)


def _write_part(contents: Contents, file_format: str, key: str) -> str | bytes:
    writers = {"text": text.table, "csv": sheets.csv, "latex": latex.table}
    if file_format in writers and (table := contents.find_table(key)):
        return writers[file_format](table.without_widgets())
    if file_format in ("svg", "pdf") and (chart := contents.find_chart(key)):
        return chart.render(file_format)
    raise InputError(f"This report has no “{key}” as {file_format}. {_choices(contents)}")


def _choices(contents: Contents) -> str:
    tables = ", ".join(table.key for table in contents.tables()) or "none"
    charts = ", ".join(chart.key for chart in contents.charts()) or "none"
    return f"Its tables (text, csv, latex): {tables}. Its charts (svg, pdf): {charts}."
