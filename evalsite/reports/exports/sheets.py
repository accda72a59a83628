"""Tables for spreadsheets: each number unrounded in a cell of its own, and text never a formula."""

import io
from collections.abc import Sequence
from typing import Any

from assessments.formats.tables.writing import guard, write_csv

from ..outline import all_tables
from ..report import Report
from ..tables.table import MISSING, Cell, Column, Kind, Table


def csv(table: Table) -> str:
    header, *rows = ([guard(v) if isinstance(v, str) else v for v in row] for row in flatten(table))
    return "".join(write_csv(header, rows))


def workbook(reports: Sequence[Report]) -> bytes:
    import xlsxwriter  # It would slow every command's start.

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        styles = {
            "heading": book.add_format({"bold": True, "text_wrap": True, "valign": "top"}),
            "prose": book.add_format({"text_wrap": True, "valign": "top"}),
            "number": book.add_format({"num_format": "0.000"}),
        }
        _fill(book.add_worksheet("findings"), _findings(reports), styles, widest=110)
        for table in all_tables(reports):
            _fill(book.add_worksheet(table.key), flatten(table.without_widgets()), styles, widest=50)
    return file.getvalue()


def flatten(table: Table) -> list[list[Any]]:
    """A header and rows, with shares and the ends of intervals in columns of their own."""
    columns = [
        values
        for at, column in enumerate(table.columns)
        for values in _split(column, [row[at] for row in table.rows])
    ]
    columns.append(["Tie margin (%)", *(float(options.percent) for options in table.options)])
    columns.append(["Domain", *(options.domain or "(all)" for options in table.options)])
    return [list(row) for row in zip(*columns, strict=True)]


def _split(column: Column, cells: list[Cell]) -> list[list[Any]]:
    factor = column.kind.value[1]

    def scaled(value: Any) -> Any:
        return value if column.kind is Kind.TEXT else value * factor

    title = column.full_title + (" (%)" if column.kind in (Kind.PERCENT, Kind.WHOLE_PERCENT) else "")
    found = [[title, *(c.absent.replace(MISSING, "") if c.value is None else scaled(c.value) for c in cells)]]
    if any(cell.share is not None for cell in cells):
        found.append([f"{title} (%)", *("" if c.share is None else 100 * c.share for c in cells)])
    if any(cell.interval for cell in cells):
        for end, name in enumerate(("low", "high")):
            found.append(
                [f"{title} 95% {name}", *(scaled(c.interval[end]) if c.interval else "" for c in cells)]
            )
    return found


def _findings(reports: Sequence[Report]) -> list[list[Any]]:
    rows = [["Campaign", "Kind", "Text"]]
    for report in reports:
        name, data = report.campaign_name, report.data
        rows += [[name, "Finding", f"{row['headline']} {row['detail']}"] for row in data["findings"]]
        rows += [[name, "Note", note] for note in data["notes"]]
        rows.append([name, "Methods", data["methods"]])
    return rows


def _fill(sheet: Any, rows: list[list[Any]], styles: dict[str, Any], widest: int) -> None:
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            if not isinstance(value, str):
                sheet.write_number(y, x, value, styles["number"] if isinstance(value, float) else None)
            elif value:  # Only write_string never takes text for a formula or a link.
                sheet.write_string(y, x, value, styles["prose" if y else "heading"])
    for x, column in enumerate(zip(*rows[1:], strict=True)):
        longest = max(len(value) if isinstance(value, str) else 0 for value in column)
        sheet.set_column(x, x, min(max(longest + 2, 14), widest))
    sheet.freeze_panes(1, 0)
