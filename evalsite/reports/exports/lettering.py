r"""Words that LaTeX's own fonts lack. The file brings their letters along, since it goes into papers whose
engine, packages and fonts are not ours to choose. `\evalsitetext{words}` sets them."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.backends.backend_pdf import PdfFile
from matplotlib.font_manager import get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from metrics.charts import families_for, font_file

# In hundredths of a point, in 10 pt type: the size that matches LaTeX's letters, and the space beside a word.
SIZE, BEARING = 850, 30
# Each glyph is a PDF form, since outlines in TeX's memory would fill it. Bold is the word twice.
# The two invisible stops span the drawing, so that a PDF reader can find and copy the word.
MACROS = r"""% \evalsitetext draws words from the outlines below, which are of the DejaVu and Noto fonts.
% To use a font of your own, define it in the preamble: \newcommand\evalsitetext[1]{#1}
\begingroup\makeatletter
\gdef\evalsite@box#1{\setbox0\hbox to60pt{\kern30pt\evalsite@pdf{#1}\hss}\ht0=20pt\dp0=20pt}
\ifdefined\saveboxresource % LuaTeX
  \gdef\evalsite@pdf{\pdfextension literal}\gdef\evalsite@mark{\pdfextension literal page}
  \gdef\evalsite@form#1#2{{\evalsite@box{#2}\immediate\saveboxresource0
    \expandafter\xdef\csname evalsite/#1\endcsname{\kern-30pt\useboxresource\the\lastsavedboxresourceindex}}}
\else\ifnum0\ifdefined\pdfoutput\the\pdfoutput\fi>0 % pdfTeX
  \gdef\evalsite@pdf{\pdfliteral}\gdef\evalsite@mark{\pdfliteral page}
  \gdef\evalsite@form#1#2{{\evalsite@box{#2}\immediate\pdfxform0
    \expandafter\xdef\csname evalsite/#1\endcsname{\kern-30pt\pdfrefxform\the\pdflastxform}}}
\else % XeTeX
  \gdef\evalsite@pdf#1{\special{pdf:literal #1}}\gdef\evalsite@mark#1{\special{pdf:code #1}}
  \gdef\evalsite@form#1#2{\special{pdf:bxobj @#1 bbox -30 -20 30 20}\evalsite@pdf{#2}\special{pdf:exobj}%
    \expandafter\gdef\csname evalsite/#1\endcsname{\special{pdf:uxobj @#1}}}
\fi\fi
\gdef\evalsiteglyph#1#2{\@ifundefined{evalsite/#1}{\evalsite@form{#1}{.01 0 0 .01 0 0 cm #2 f}}{}}
\gdef\evalsiteput#1#2#3{\raise#3pt\rlap{\kern#2pt\@nameuse{evalsite/#1}}}
\gdef\evalsiteword#1#2#3{\mbox{\dimen@\f@size pt\divide\dimen@10
  \evalsite@pdf{q \strip@pt\dimen@\space0 0 \strip@pt\dimen@\space0 0 cm}%
  \smash{#3\if b\expandafter\@car\f@series\@nil\rlap{\kern.3pt#3}\fi}\evalsite@pdf{Q}%
  \evalsite@mark{/Span<</ActualText<feff#2>>>BDC 3 Tr}\hbox to#1\dimen@{.\hss.}\evalsite@mark{0 Tr EMC}}}
\ifdefined\evalsitetext\else
  \protected\gdef\evalsitetext#1{\@ifundefined{evalsite:\detokenize{#1}}{#1}{\@nameuse{evalsite:\detokenize{#1}}}}
\fi\endgroup"""


def definitions(phrases: Iterable[str]) -> Iterator[str]:
    yield MACROS
    known: set[str] = set()
    for phrase in phrases:
        font = get_font([font_file(family) for family in families_for(phrase, "DejaVu Serif", "DejaVu Sans")])
        font.set_size(SIZE, 72)
        placed, outlines, _ = text_to_path.get_glyphs_with_font(font, phrase)
        inked = [(glyph, x, y) for glyph, x, y, _ in placed if len(outlines[glyph][0])]
        for glyph, _, _ in inked:
            if glyph not in known:
                known.add(glyph)
                yield rf"\evalsiteglyph{{{_name(glyph)}}}{{{_operators(Path(*outlines[glyph]))}}}"
        ink = np.concatenate([[0], *(outlines[glyph][0][:, 0] + x for glyph, x, _ in inked)])
        left, width = ink.min() - BEARING, np.ptp(ink) + 2 * BEARING
        glyphs = "".join(
            rf"\evalsiteput{{{_name(glyph)}}}{{{(x - left) / 100:.2f}}}{{{y / 100:.2f}}}"
            for glyph, x, y in inked
        )
        word = rf"\evalsiteword{{{width / 100:.2f}}}{{{phrase.encode('utf-16-be').hex()}}}{{{glyphs}}}"
        yield rf"\expandafter\gdef\csname evalsite:\detokenize{{{phrase}}}\endcsname{{{word}}}"


def _name(glyph: str) -> str:
    return re.sub(r"[^A-Za-z0-9-]", "", glyph)


def _operators(outline: Path) -> str:
    (drawn,) = PdfFile.pathOperations(outline, Affine2D(), simplify=False)
    return " ".join(re.sub(r"\.\d+", "", drawn.pdfRepr().decode()).split())
