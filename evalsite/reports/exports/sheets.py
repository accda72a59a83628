"""Tables for spreadsheets: each number unrounded in a cell of its own, and text never a formula."""

import io
from collections.abc import Callable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from assessments.formats.tables.writing import guard

from ..outline import all_tables
from ..report import Report
from ..tables.table import MISSING, Cell, Kind, Table

if TYPE_CHECKING:
    from pandas import DataFrame


def csv(table: Table) -> str:
    return _frame(table, guard).to_csv(index=False, lineterminator="\n")


def workbook(reports: Sequence[Report]) -> bytes:
    import xlsxwriter  # It would slow every command's start.

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        styles = {
            "heading": book.add_format({"bold": True, "text_wrap": True, "valign": "top"}),
            "prose": book.add_format({"text_wrap": True, "valign": "top"}),
            "number": book.add_format({"num_format": "0.000"}),
        }
        tables = list(all_tables(reports))
        captions = [["", f"Sheet {table.key}", f"{table.title}: {table.explanation}"] for table in tables]
        _fill(book.add_worksheet("findings"), _findings(reports) + captions, styles, widest=110)
        for table in tables:
            frame = _frame(table.without_widgets())
            rows = [list(frame.columns), *frame.to_numpy(na_value="").tolist()]
            _fill(book.add_worksheet(table.key), rows, styles, widest=50)
    return file.getvalue()


def _frame(table: Table, text: Callable[[str], str] = str) -> "DataFrame":
    """Shares, the ends of intervals and coverage have columns of their own, wherever there are any."""
    from pandas import DataFrame  # It would slow every command's start, and the first report.

    def spread(cell: Cell, factor: int) -> list[Any]:
        value = cell.absent.replace(MISSING, "") if cell.value is None else cell.value * factor
        low, high = [end * factor for end in cell.interval] if cell.interval else (None, None)
        main = text(value) if isinstance(value, str) else value
        return [main, cell.share and 100 * cell.share, low, high, cell.segments]

    factors = [column.kind.value[1] for column in table.columns]
    titles = [c.full_title + " (%)" * (c.kind in (Kind.PERCENT, Kind.WHOLE_PERCENT)) for c in table.columns]
    parts = "", " (%)", " 95% low", " 95% high", " on segments"
    header = [text(title + part) for title in titles for part in parts]
    rows = [
        [*chain(*map(spread, row, factors)), float(options.percent), text(options.domain or "(all)")]
        for row, options in zip(table.rows, table.options, strict=True)
    ]
    frame = DataFrame(rows, columns=[*header, "Tie margin (%)", "Domain"], dtype=object)
    return frame.dropna(axis="columns", how="all")


def _findings(reports: Sequence[Report]) -> list[list[str]]:
    rows = [["Campaign", "Kind", "Text"]]
    for report in reports:
        name, data = report.campaign_name, report.data
        rows += [[name, "Finding", f"{row['headline']} {row['detail']}"] for row in data["findings"]]
        rows += [[name, "Note", note] for note in data["notes"]]
        rows.append([name, "Methods", data["methods"]])
    return rows


def _fill(sheet: Any, rows: list[list[Any]], styles: dict[str, Any], widest: int) -> None:
    """Only `write_string` never takes text for a formula or a link, so this is not `to_excel`."""
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            if not isinstance(value, str):
                sheet.write_number(y, x, value, styles["number"] if isinstance(value, float) else None)
            elif value:
                sheet.write_string(y, x, value, styles["prose" if y else "heading"])
    for x, column in enumerate(zip(*rows[1:], strict=True)):
        longest = max(len(value) if isinstance(value, str) else 0 for value in column)
        sheet.set_column(x, x, min(max(longest + 2, 14), widest))
    sheet.freeze_panes(1, 0)
