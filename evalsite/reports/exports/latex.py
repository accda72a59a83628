"""Tables that need only booktabs, and that pdfLaTeX compiles whatever the names in them."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ..outline import sections
from ..report import Report
from ..tables.table import Cell, Kind, Table

ROWS_PER_PAGE = 50
# The characters that fit a line in \footnotesize, and in \scriptsize.
ROOMY, TIGHT = 105, 136
# The whole report leaves out a table that is longer.
MOST_ROWS = 500
LONGEST_UNBROKEN = 40
SYMBOLS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # These could otherwise join a neighbour as a ligature, or be read as an argument of \\.
    **{character: f"{{{character}}}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}\allowbreak{}",
    '"': r"\texttt{\char34}",
    "–": "--",
    "—": "---",
    "−": "$-$",
    "×": r"$\times$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "“": "``",
    "”": "''",
    "‘": "{`}",
    "’": "'",
    "…": r"\dots{}",
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip(
            "ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True
        )
    },
}
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def document(reports: Sequence[Report]) -> str:
    lines = [r"\documentclass{article}", r"\usepackage[margin=2cm]{geometry}", r"\usepackage{booktabs}"]
    lines += [r"\begin{document}", r"\sloppy"]
    for report in reports:
        lines.append(rf"\section*{{Report: {escape(report.campaign.name)}}}")
        lines += [
            rf"\paragraph{{{escape(f['headline'])}}} {escape(f['detail'])}" "\n"
            for f in report.data["findings"]
        ]
        lines += [rf"\paragraph{{Note.}} {escape(note)}" "\n" for note in report.data["notes"]]
        lines.append(rf"\paragraph{{Methods.}} {escape(report.data['methods'])}" "\n")
    for section in sections(reports):
        tables = [part for part in section.parts if isinstance(part, Table)]
        lines += [r"\clearpage", rf"\section*{{{section.title}}}"]
        for part in tables:
            too_long = f"{escape(part.title)} has {len(part.rows):,} rows, and is exported on its own.\n"
            lines.append(table(part.without_widgets()) if len(part.rows) <= MOST_ROWS else too_long)
    return "\n".join([*lines, r"\end{document}", ""])


def table(source: Table) -> str:
    """One float, or several where the table is too long or too wide for a page."""
    pieces = list(_pieces(source))
    caption = escape(
        f"{source.title.rstrip('?')}{'?' if source.title.endswith('?') else '.'} {source.legend()}"
    )
    lines = [r"% Needs \usepackage{booktabs}."]
    for at, piece in enumerate(pieces):
        size = "footnotesize" if sum(_room(piece)) <= ROOMY else "scriptsize"
        lines += [
            r"\begin{table}[htbp]",
            rf"\centering\{size}\setlength{{\tabcolsep}}{{3pt}}",
            rf"\caption{{{escape(source.title) + ' (continued)' if at else caption}}}\smallskip",
            *_tabular(piece),
            r"\end{table}",
        ]
        if at % 4 == 3:  # LaTeX can hold back only so many floats.
            lines.append(r"\clearpage")
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    pieces = unicodedata.normalize("NFC", text).split("-")
    return "-".join("".join(map(_escape_character, piece)) or "{}" for piece in pieces) if text else ""


@cache
def _escape_character(character: str) -> str:
    if character in SYMBOLS:
        return SYMBOLS[character]
    if character.isspace() or not character.isprintable():
        return " "
    if character.isascii():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it prints the code point.
    return rf"\ifdefined\Umathchar {character}\else{{[U+{ord(character):04X}]}}\fi{{}}"


def _pieces(source: Table) -> Iterator[Table]:
    widths, labels = _room(source), list(range(source.labels))
    bands = [labels.copy()]
    for at in range(source.labels, len(widths)):
        group = [c for c in range(at, len(widths)) if source.columns[c].group == source.columns[at].group]
        # The three columns of a view stay together.
        needed = group if source.columns[at].group and len(group) <= 3 else [at]
        if len(bands[-1]) > len(labels) and sum(widths[c] for c in bands[-1] + needed) > TIGHT:
            bands.append(labels.copy())
        bands[-1].append(at)
    lines_per_row = -(-max(_widths(source)) // LONGEST_UNBROKEN)
    step = max(ROWS_PER_PAGE // lines_per_row, 1)
    for band in map(source.select, bands):
        for start in range(0, len(band.rows), step):
            yield replace(band, rows=band.rows[start : start + step])


def _room(source: Table) -> list[int]:
    return [min(width, LONGEST_UNBROKEN) + 2 for width in _widths(source)]


def _widths(source: Table) -> list[int]:
    return [
        max(map(_length, [column.title, *(row[at].text(column.kind) for row in source.rows)]))
        for at, column in enumerate(source.columns)
    ]


def _length(text: str) -> int:
    """As pdfLaTeX prints it, where a character that it has no font for is as wide as ten digits."""
    return len(text) + (0 if text.isascii() else 9 * escape(text).count(r"\Umathchar"))


def _tabular(piece: Table) -> Iterator[str]:
    kinds = [column.kind for column in piece.columns]
    layout = [
        "r" if kind is not Kind.TEXT else "l" if width <= LONGEST_UNBROKEN else "p{6cm}"
        for kind, width in zip(kinds, _widths(piece), strict=True)
    ]
    yield rf"\begin{{tabular}}{{{''.join(layout)}}}"
    yield r"\toprule"
    if groups := piece.groups():
        yield (
            " & ".join(rf"\multicolumn{{{span}}}{{c}}{{{escape(title)}}}" for title, span in groups) + r" \\"
        )
        start = 1
        for title, span in groups:
            if title:
                yield rf"\cmidrule(lr){{{start}-{start + span - 1}}}"
            start += span
    yield " & ".join(escape(column.title) for column in piece.columns) + r" \\"
    yield r"\midrule"
    for row in piece.rows:
        yield " & ".join(_cell(cell, kind) for cell, kind in zip(row, kinds, strict=True)) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _cell(cell: Cell, kind: Kind) -> str:
    text = cell.text(kind)
    text = escape(text if kind is Kind.TEXT else text.replace("-", "−"))
    return rf"\textbf{{{text}}}" if cell.strong else text
