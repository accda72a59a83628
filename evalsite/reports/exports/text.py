"""The report for a terminal."""

import textwrap
import unicodedata

from ..contents import Contents
from ..tables.table import Cell, Kind, Table, printed_width

WIDTH = 100
MOST_ROWS = 500


def document(contents: Contents) -> str:
    blocks = []
    for report in contents.words():
        blocks.append(_heading(f"Report: {report.name}", "="))
        blocks += [_wrap(f"{row['headline']} {row['detail']}", "* ") for row in report.findings]
        blocks += [_wrap(note, "Note: ") for note in report.notes]
    for title, tables in contents.sections():
        blocks.append(_heading(title, "="))
        for part in tables:
            advice = f"{part.title}: {len(part.rows):,} rows. Ask for the part “{part.key}” alone."
            blocks.append(table(part.without_widgets()).rstrip() if len(part.rows) <= MOST_ROWS else advice)
    blocks += [_heading("Methods", "="), *(_wrap(report.methods) for report in contents.words())]
    return "\n\n".join(blocks) + "\n"


def table(source: Table) -> str:
    kinds = [column.kind for column in source.columns]
    lines = [[_plain(column.title) for column in source.columns]]
    star = "*" if source.emphasis else ""
    lines += [[_cell(cell, kind, star) for cell, kind in zip(row, kinds, strict=True)] for row in source.rows]
    widths = [max(map(printed_width, column)) for column in zip(*lines, strict=True)]
    spans = []
    for title, start, length in source.groups():
        room = sum(widths[start : start + length]) + 2 * (length - 1)
        widths[start] += max(len(title) - room, 0)
        spans.append(f"{title} ".ljust(room, "-")[: max(room, len(title))] if title else " " * room)
    body = [
        "  ".join(_pad(text, width, kind) for text, width, kind in zip(line, widths, kinds, strict=True))
        for line in lines
    ]
    explanation = _wrap(source.legend("A star"))
    rows = [*(["  ".join(spans)] if spans else []), *body]
    rows += map(_wrap, source.footnotes)
    return "\n".join([_heading(source.title, "-"), explanation, "", *(row.rstrip() for row in rows)]) + "\n"


def _cell(cell: Cell, kind: Kind, star: str) -> str:
    text, star = _plain(cell.text(kind)), star if cell.strong else ""
    return f"{text} {star}".rstrip() if kind is Kind.TEXT else star + text


def _heading(title: str, line: str) -> str:
    return f"{_plain(title)}\n{line * printed_width(title)}"


def _wrap(text: str, lead: str = "") -> str:
    whole_words = textwrap.TextWrapper(WIDTH, break_long_words=False, break_on_hyphens=False)
    whole_words.initial_indent, whole_words.subsequent_indent = lead, " " * len(lead)
    return whole_words.fill(_plain(text))


def _plain(text: str) -> str:
    """Without line breaks or the control characters that would steer a terminal."""
    return (
        text if text.isprintable() else "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
    )


def _pad(text: str, width: int, kind: Kind) -> str:
    space = " " * (width - printed_width(text))
    return text + space if kind is Kind.TEXT else space + text
