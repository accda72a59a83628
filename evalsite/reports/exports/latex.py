"""Tables that need only booktabs, and that every LaTeX engine prints whatever the names in them."""

import math
import string
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

import regex

from ..contents import Contents
from ..tables.table import Cell, Kind, Table, printable, printed_width

ROWS_PER_PAGE = 50
# In points: a line of the whole report, of LaTeX's plain article, and of one column of two.
PAGE, PAPER, COLUMN = 500, 345, 215
EM = {"footnotesize": 8.5, "scriptsize": 8}  # of the letters' widths below, in points
COLUMN_GAP = 6
# In ems. Any other letter takes a half, a capital three quarters, and a Chinese character a whole one.
WIDTHS = {
    **dict.fromkeys("ijl.,:;[]'!|", 0.28),
    **dict.fromkeys("frstI -()", 0.38),
    **dict.fromkeys("mw%+−<>=&#@_×", 0.8),
    **dict.fromkeys("MW—", 1.0),
}
BOLD = 1.15
# Widths are only estimated, and a paper may have other fonts and margins.
SHRINK = r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0"
# The whole report leaves out a table that is longer.
MOST_ROWS = 500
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
    "†": r"$^\dagger$",
    "…": r"\dots{}",
}
LETTERS = zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True)
MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
ACCENTS = dict(zip(MARKS, "`'^~=u.\"rHvc", strict=True))
SYMBOLS |= {letter: f"\\{name}{{}}" for letter, name in LETTERS}
SYMBOLS |= {
    accented: f"\\{name}{{{letter}}}"
    for letter in string.ascii_letters
    for mark, name in ACCENTS.items()
    if len(accented := unicodedata.normalize("NFC", letter + mark)) == 1
}
# `printable` leaves no NUL, so it can stand for a place to break.
ESCAPES = str.maketrans(SYMBOLS | {"\0": r"\allowbreak{}"})
# Words that must be able to break: in running text, and in a wrapped cell.
OVERLONG, WRAPPED = regex.compile(r"[^ |]{41,}"), regex.compile(r"[^ |]{13,}")
# A letter that LaTeX's own fonts lack, with its marks and the letters that they join to it.
FOREIGN = rf"[^\x00-\x7f{regex.escape(''.join(SYMBOLS))}]"
LETTER = rf"(?:{FOREIGN}|[A-Za-z](?=\p{{M}}))(?:[\p{{M}}\u200c\u200d]|(?<=\p{{ccc=Virama}}){FOREIGN})*"
LEFTWARD = r"(?:[\p{bc=R}\p{bc=AL}][\p{M}\u200c\u200d]*)"
# What is drawn in one piece: a word or, since LaTeX would reverse their order, a line of right-to-left words.
PHRASE = regex.compile(
    rf"({LEFTWARD}(?:{LEFTWARD}|[ \d.,:!?()/،-]){{0,36}}{LEFTWARD}(?!{LEFTWARD})|(?:{LETTER}){{1,16}})"
)


def document(contents: Contents) -> str:
    preamble = [
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
    ]
    lines = [r"\sloppy"]
    for report in contents.words():
        lines.append(rf"\section*{{Report: {escape(report.name)}}}")
        lines += [
            rf"\paragraph{{{escape(f['headline'])}}} {escape(f['detail'])}" "\n" for f in report.findings
        ]
        lines += [rf"\paragraph{{Note.}} {escape(note)}" "\n" for note in report.notes]
        lines.append(rf"\paragraph{{Methods.}} {escape(report.methods)}" "\n")
    for title, tables in contents.sections():
        lines += [r"\clearpage", rf"\section*{{{title}}}"]
        for part in tables:
            too_long = f"{escape(part.title)} has {len(part.rows):,} rows, and is exported on its own.\n"
            lines.append(_floats(part.without_widgets()) if len(part.rows) <= MOST_ROWS else too_long)
    body = _with_lettering("\n".join(lines))
    return "\n".join([*preamble, r"\begin{document}", body, r"\end{document}", ""])


def table(source: Table) -> str:
    needs = "% Needs \\usepackage{booktabs}. With graphicx too, it shrinks to fit a narrower page.\n"
    return needs + _with_lettering(_floats(source, may_span=source.for_paper))


def _with_lettering(latex: str) -> str:
    if not (phrases := dict.fromkeys(regex.findall(r"\\evalsitetext\{(.+?)\}", latex))):
        return latex
    from .lettering import definitions  # matplotlib would slow every command's start.

    return "\n".join([*definitions(phrases), latex])


def _floats(source: Table, may_span: bool = False) -> str:
    """One float, or several where the table is too long or too wide for a page.

    With `may_span`, a wide one takes both columns of a paper that has two.
    """
    pieces = list(_pieces(source))
    caption = escape(
        f"{source.title.rstrip('?')}{'?' if source.title.endswith('?') else '.'} {source.legend()}"
    )
    # A list of tables comes before the outlines that this file brings.
    entry = f"[{escape(PHRASE.sub('…', source.title))}]" if r"\evalsitetext" in caption else ""
    lines = []
    for at, piece in enumerate(pieces):
        size = "footnotesize" if sum(_room(piece, "footnotesize")) <= _line(source) else "scriptsize"
        kind = "table*" if may_span and sum(_room(piece, size)) > COLUMN else "table"
        lines += [
            rf"\begin{{{kind}}}[htbp]",
            rf"\centering\{size}\setlength{{\tabcolsep}}{{3pt}}",
            rf"\caption{entry}{{{escape(source.title) + ' (continued)' if at else caption}}}\smallskip",
            *_tabular(piece),
            SHRINK,
            *_footnotes(source.footnotes if at == len(pieces) - 1 else ()),
            rf"\end{{{kind}}}",
        ]
        if at % 4 == 3:  # LaTeX can hold back only so many floats.
            lines.append(r"\clearpage")
    return "\n".join(lines) + "\n"


def _footnotes(notes: Sequence[str]) -> Iterator[str]:
    if notes:
        yield r"\par\smallskip{\scriptsize\raggedright"
        yield from (rf"{escape(note)}\par" for note in notes)
        yield "}"


def escape(text: str, overlong: "regex.Pattern[str]" = OVERLONG) -> str:
    if text.isascii():
        return _escape_plain(printable(text), overlong)
    pieces = PHRASE.split(regex.sub(" +", " ", printable(unicodedata.normalize("NFC", text))))
    latex = _escape_plain(pieces[0], overlong)
    for phrase, after, following in zip_longest(pieces[1::2], pieces[2::2], pieces[3::2], fillvalue=""):
        latex += rf"\evalsitetext{{{phrase}}}{_escape_plain(after, overlong)}"
        if (
            following
            and not after.strip(" .,:!?")
            and all(regex.match(LEFTWARD, p) for p in (phrase, following))
        ):
            latex += r"\hfil\break{}"
        elif following and not after:
            latex += r"\allowbreak{}"
    return latex


def _escape_plain(text: str, overlong: "regex.Pattern[str]") -> str:
    # A word that is longer than its column would run into the next.
    text = overlong.sub(lambda word: "\0".join(textwrap.wrap(word[0], 10)), text)
    return "-".join(piece.translate(ESCAPES) or "{}" for piece in text.split("-")) if text else ""


def _pieces(source: Table) -> Iterator[Table]:
    widths, labels = _room(source, "scriptsize"), list(range(source.labels))
    bands = [labels.copy()]
    for at in range(source.labels, len(widths)):
        group = [c for c in range(at, len(widths)) if source.columns[c].group == source.columns[at].group]
        # The three columns of a view stay together.
        needed = group if source.columns[at].group and len(group) <= 3 else [at]
        if len(bands[-1]) > len(labels) and sum(widths[c] for c in bands[-1] + needed) > _line(source):
            bands.append(labels.copy())
        bands[-1].append(at)
    lines_per_row = max(
        math.ceil(_width(source, at) * EM["footnotesize"] / (0.9 * wrap))
        if (wrap := _wrap(source, at))
        else 1
        for at in range(len(widths))
    )
    step = max(ROWS_PER_PAGE // lines_per_row, 1)
    for band in map(source.select, bands):
        for start in range(0, len(band.rows), step):
            yield replace(band, rows=band.rows[start : start + step])


def _line(source: Table) -> int:
    return PAPER if source.for_paper else PAGE


def _room(source: Table, size: str) -> list[float]:
    """Each column's points. A group's heading widens its last column if it has to."""
    room = [
        (_wrap(source, at) or _width(source, at) * EM[size]) + COLUMN_GAP for at in range(len(source.columns))
    ]
    for title, first, span in source.groups():
        room[first + span - 1] += max(
            _ems(title) * EM[size] + COLUMN_GAP - sum(room[first : first + span]), 0
        )
    return room


def _wrap(source: Table, at: int) -> int:
    """The points at which a column of long texts is wrapped, or 0."""
    most = _line(source) // 3
    return (
        most if source.columns[at].kind is Kind.TEXT and _width(source, at) * EM["scriptsize"] > most else 0
    )


def _width(source: Table, at: int) -> float:
    column, cells = source.columns[at], (row[at] for row in source.rows)
    return max([_ems(column.title), *(_ems(cell.text(column.kind)) * BOLD**cell.strong for cell in cells)])


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(
        WIDTHS.get(c) or (0.75 if c.isupper() else printed_width(c) * (0.5 if c.isascii() else 0.55))
        for c in text
    )


def _tabular(piece: Table) -> Iterator[str]:
    kinds = [column.kind for column in piece.columns]
    wraps = [_wrap(piece, at) for at in range(len(kinds))]
    layout = [
        f"p{{{wrap}pt}}" if wrap else "l" if kind is Kind.TEXT else "r"
        for kind, wrap in zip(kinds, wraps, strict=True)
    ]
    yield rf"\sbox0{{\begin{{tabular}}{{{''.join(layout)}}}"
    yield r"\toprule"
    if groups := piece.groups():
        yield _row(rf"\multicolumn{{{span}}}{{c}}{{{escape(title)}}}" for title, _, span in groups)
        yield from (rf"\cmidrule(lr){{{first + 1}-{first + span}}}" for title, first, span in groups if title)
    yield _row(escape(column.title) for column in piece.columns)
    yield r"\midrule"
    marks = [max((row[at].mark for row in piece.rows), default="") for at in range(len(kinds))]
    for row in piece.rows:
        # Stretchable space keeps the lines of a wrapped cell from having to fill it.
        cells = zip(map(_cell, row, kinds, wraps, marks), wraps, strict=True)
        yield _row(rf"\rightskip0pt plus1fil\relax {cell}" if wrap else cell for cell, wrap in cells)
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, kind: Kind, wrap: int, mark: str) -> str:
    """A raised mark is read with the number before it, so here it follows. Others leave room for it."""
    main, aside = (
        escape(text if kind is Kind.TEXT else text.replace("-", "−"), WRAPPED if wrap else OVERLONG)
        for text in (cell._replace(mark="").main(kind), cell.aside(kind))
    )
    main = rf"\textbf{{{main}}}" if cell.strong else main
    if mark:
        main += escape(cell.mark) or rf"\phantom{{{escape(mark)}}}"
    return f"{main} {aside}".rstrip()
