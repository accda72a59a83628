"""A table as HTML. A template would take ten times as long over thousands of cells."""

from collections.abc import Callable
from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from ..tables.table import Cell, Heading, Kind, Table


def table_markup(table: Table) -> SafeString:
    rows, above = [], [Cell(None)] * len(table.columns)
    for row in table.rows:
        # In a run of rows with the same first labels, only the first shows them.
        repeated = max(n for n in table.runs if [c.value for c in row[:n]] == [c.value for c in above[:n]])
        cells = [
            _cell(cell, column, "th" if at < table.labels else "td", at < repeated)
            for at, (cell, column) in enumerate(zip(row, table.columns, strict=True))
        ]
        rows.append(f"<tr>{''.join(cells)}</tr>")
        above = row
    return mark_safe(f"<table><thead>{_head(table)}</thead><tbody>{''.join(rows)}</tbody></table>")


def _head(table: Table) -> str:
    groups = "".join(
        f'<th colspan="{span}" class="group">{escape(title)}</th>' if title else f'<td colspan="{span}"></td>'
        for title, _, span in table.groups()
    )
    titles = "".join(
        f'<th scope="col" class="{column.widget or _alignment(column)}">{escape(column.title)}</th>'
        for column in table.columns
    )
    return f"<tr>{groups}</tr><tr>{titles}</tr>" if groups else f"<tr>{titles}</tr>"


def _alignment(column: Heading) -> str:
    return "words" if column.kind is Kind.TEXT else "number"


def _cell(cell: Cell, column: Heading, tag: str, repeated: bool) -> str:
    if column.widget:
        return f'<td class="{column.widget}">{WIDGETS[column.widget](*cell.value) if cell.value else ""}</td>'
    content = escape(cell.main(column.kind))
    if column.kind is not Kind.TEXT:
        content = content.replace("-", "−")
    if not content:
        return "<td></td>"
    if cell.mark:  # Set apart, or a dagger would read as a 1.
        content = f'<sup class="sign">{escape(cell.mark)}</sup>{content.removeprefix(escape(cell.mark))}'
    if cell.strong and cell.value is not None:
        content = f"<strong>{content}</strong>"
    if cell.link and (cell.value or cell.shade):
        content = f'<a href="{escape(cell.link.url)}">{content}</a>'
    if aside := cell.aside(column.kind).replace("-", "−"):
        content += f' <small class="{"interval" if cell.interval else "share"}">{aside}</small>'
    if repeated:
        content = f'<span class="visually-hidden">{content}</span>'
    classes = " ".join(filter(None, [_alignment(column), cell.shade, "repeated" * repeated]))
    hint = f' title="{escape(cell.hint)}"' if cell.hint else ""
    return f'<{tag} class="{classes}"{hint}>{content}</{tag}>'


def _bars(first: int, tied: int, second: int) -> str:
    """Ties straddle the middle, so that the longer wing shows the preferred system."""
    total = first + tied + second
    if not total:
        return '<span class="muted small">not judged yet</span>'
    start, pieces = 50 - 50 * (first + tied / 2) / total, []
    for name, votes in (("first", first), ("tie", tied), ("second", second)):
        pieces.append(
            f'<rect class="{name}" x="{start:.1f}" y="1" width="{50 * votes / total:.1f}" height="8"/>'
        )
        start += 50 * votes / total
    return _drawing(f'{"".join(pieces)}<path d="M50 0v10"/>')


def _ranks(best: int, worst: int, systems: int, cluster: int) -> str:
    step = 100 / systems
    return _drawing(
        '<rect class="track" y="4" width="100" height="2"/>'
        f'<rect class="{"first" if cluster % 2 else "second"}" x="{(best - 1) * step:.1f}" y="2" '
        f'width="{(worst - best + 1) * step:.1f}" height="6"/>'
    )


def _drawing(shapes: str) -> str:
    """The figures stand in the same row, so a screen reader loses nothing."""
    return f'<svg viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">{shapes}</svg>'


def _leave_out(evaluator: int, name: str, left_out: bool) -> str:
    action = "Count again" if left_out else "Leave out"
    return (
        f'<button class="small" form="leave-out" formaction="{reverse("leave_out", args=[evaluator])}" '
        f'name="left_out" value="{int(not left_out)}" aria-label="{action}: {escape(name)}">{action}</button>'
    )


WIDGETS: dict[str, Callable[..., str]] = {"bars": _bars, "ranks": _ranks, "leave_out": _leave_out}
