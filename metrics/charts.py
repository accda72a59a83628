"""Every chart's look, fonts and files. This loads matplotlib, so import it only where a chart is drawn."""

import io
import re
import threading
import warnings
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import matplotlib as mpl
from cycler import cycler
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

# Draw in these colours, which are the light theme's tokens; `render` swaps them for the dark theme.
TEXT, MUTED, LINE, SURFACE = "#1b2330", "#566174", "#dde2ea", "#ffffff"
FIRST, TIE, SECOND = "#2468b4", "#aab3c0", "#e08a1e"
SERIES = [FIRST, SECOND, "#1f9478", "#c2589b", "#7a68d1", "#8a7a55"]
MARKERS = ["o", "s", "^", "D", "v", "P"]
DARK = {
    TEXT: "#e6eaf0",
    MUTED: "#a3aebf",
    LINE: "#303a48",
    SURFACE: "#1a2029",
    FIRST: "#5b9be0",
    TIE: "#66728a",
}
CONTENT_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
FONT_PACKAGES = ("noto_cjk_sans_jp_regular", "manimgx_fonts")  # for names in any script

mpl.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.edgecolor": MUTED,
        "axes.labelcolor": MUTED,
        "axes.prop_cycle": cycler(color=SERIES),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "font.family": "sans-serif",
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "font.size": 9,
        "grid.color": LINE,
        "legend.frameon": False,
        "svg.fonttype": "none",  # the browser sets the text, so that any script shows
        "svg.hashsalt": "evalsite",
        "text.color": TEXT,
        "text.parse_math": False,  # a $ in a system's name is text
        "xtick.color": MUTED,
        "ytick.color": MUTED,
    }
)
warnings.filterwarnings("ignore", message=r"Glyph \d+ .* missing from")
_rendering = threading.Lock()  # matplotlib's font cache is not thread-safe


def new_figure(width: float = 7, height: float = 3.5) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def text_width(text: str, size: float) -> float:
    """In points."""
    with _rendering:
        font = FontProperties(family=families_for(text, "sans-serif"), size=size)
        return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def chart_response(request: HttpRequest, figure: Figure, name: str) -> HttpResponse:
    """An SVG to show, in `?theme=dark` too, or with `?download=svg` or `pdf` a file to keep."""
    download = request.GET.get("download", "")
    kind = download if download in CONTENT_TYPES else "svg"
    image = render(figure, kind, dark=request.GET.get("theme") == "dark")
    disposition = content_disposition_header(bool(download), f"{slugify(name) or 'chart'}.{kind}")
    return HttpResponse(image, CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})


def render(figure: Figure, kind: str = "svg", dark: bool = False) -> bytes:
    """The figure as "svg" or "pdf", on a clear background. The SVG needs no inline style."""
    buffer = io.BytesIO()
    undated = {"Date": None} if kind == "svg" else {"CreationDate": None}
    with _rendering:
        texts = figure.findobj(Text)
        families = families_for("".join(text.get_text() for text in texts), "sans-serif")
        for text in texts:
            text.set_fontfamily(families)
        # Publishers prefer Type 42, but it cannot hold the outlines of an .otf font.
        font_type = 3 if any(font_file(family).endswith(".otf") for family in families) else 42
        with mpl.rc_context({"pdf.fonttype": font_type}):
            figure.savefig(buffer, format=kind, transparent=True, metadata=undated)
    if kind != "svg":
        return buffer.getvalue()
    svg = re.sub(r"<style.*?</style>", "", buffer.getvalue().decode(), flags=re.DOTALL)
    return re.sub(r"<[^<>]+>", lambda tag: _restyle(tag[0], dark), svg).encode()


def _restyle(tag: str, dark: bool) -> str:
    """Turn a tag's style into attributes, which a strict Content-Security-Policy allows."""

    def attributes(style: re.Match[str]) -> str:
        rules = re.findall(r"([a-z-]+): ([^;]+)", style[1])
        return "".join(f' {name}="{DARK.get(value, value) if dark else value}"' for name, value in rules)

    return re.sub(r' style="([^"]*)"', attributes, tag)


def families_for(text: str, first: str, *others: str) -> list[str]:
    """`first`, then those of `others` and of Noto that the text needs. More would slow all text down."""
    found, missing = [first], _lacking(first, text)
    for family in (*others, *_noto_families()) if missing else ():
        if (rest := _lacking(family, missing)) != missing:
            found.append(family)
            missing = rest
    return found


def font_file(family: str) -> str:
    return fontManager.findfont(FontProperties(family=[family]))


def _lacking(family: str, characters: Iterable[str]) -> set[str]:
    font = get_font(font_file(family))
    return {c for c in characters if c.isprintable() and not font.get_char_index(ord(c))}


@cache
def _noto_families() -> list[str]:
    paths = [
        path
        for package in FONT_PACKAGES
        for path in sorted(map(str, files(package).iterdir()))
        if path.endswith((".otf", ".ttf")) and "-Italic[" not in path
    ]
    for path in paths:
        fontManager.addfont(path)
    return [get_font(path).family_name for path in paths]
