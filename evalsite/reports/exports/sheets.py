"""Tables for spreadsheets: each number unrounded in a cell of its own, and text never a formula."""

import io
from collections.abc import Callable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from assessments.formats.tables.writing import guard

from ..contents import Contents
from ..tables.table import MISSING, Cell, Kind, Table

if TYPE_CHECKING:
    from pandas import DataFrame


def csv(table: Table) -> str:
    return _frame(table, guard).to_csv(index=False, lineterminator="\n")


def workbook(contents: Contents) -> bytes:
    import xlsxwriter  # It would slow every command's start.

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        styles = {
            "heading": book.add_format({"bold": True, "text_wrap": True, "valign": "top"}),
            "prose": book.add_format({"text_wrap": True, "valign": "top"}),
            "number": book.add_format({"num_format": "0.000"}),
        }
        tables = list(contents.tables())
        captions = [["", f"Sheet {table.key}", _caption(table)] for table in tables]
        _fill(book.add_worksheet("findings"), _findings(contents) + captions, styles, widest=110)
        for table in tables:
            frame = _frame(table.without_widgets())
            rows = [list(frame.columns), *frame.to_numpy(na_value="").tolist()]
            _fill(book.add_worksheet(table.key), rows, styles, widest=50)
    return file.getvalue()


def _caption(table: Table) -> str:
    return " ".join([f"{table.title}: {table.explanation}", *(f"{note}." for note in table.footnotes)])


def _frame(table: Table, text: Callable[[str], str] = str) -> "DataFrame":
    """Shares, the ends of intervals and coverage have columns of their own, wherever there are any."""
    from pandas import DataFrame  # It would slow every command's start, and the first report.

    def spread(cell: Cell, factor: int) -> list[Any]:
        value = cell.absent.replace(MISSING, "") if cell.value is None else cell.value * factor
        low, high = [end * factor for end in cell.interval] if cell.interval else (None, None)
        main = text(value) if isinstance(value, str) else value
        mark = table.marks[cell.strong] if table.marks and (cell.strong or cell.mark) else None
        return [main, cell.share and 100 * cell.share, low, high, cell.segments, mark]

    factors = [column.kind.value[1] for column in table.columns]
    titles = [c.full_title + " (%)" * (c.kind in (Kind.PERCENT, Kind.WHOLE_PERCENT)) for c in table.columns]
    parts = "", " (%)", " 95% low", " 95% high", " on segments", " mark"
    header = [text(title + part) for title in titles for part in parts]
    conditions: Sequence[tuple[Any, Any]] = [
        (float(chosen.percent), text(chosen.domain or "(all)")) for chosen in table.options
    ] or [(None, None)] * len(table.rows)
    rows = [
        [*chain(*map(spread, row, factors)), *under]
        for row, under in zip(table.rows, conditions, strict=True)
    ]
    frame = DataFrame(rows, columns=[*header, "Tie margin (%)", "Domain"], dtype=object)
    return frame.dropna(axis="columns", how="all")


def _findings(contents: Contents) -> list[list[str]]:
    rows = [["Campaign", "Kind", "Text"]]
    for name, findings, notes, methods in contents.words():
        rows += [[name, "Finding", f"{row['headline']} {row['detail']}"] for row in findings]
        rows += [[name, "Note", note] for note in notes]
        rows.append([name, "Methods", methods])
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
