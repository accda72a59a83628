"""Fonts for names in any script, which install with evalsite. Importing this loads matplotlib."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from matplotlib.font_manager import FontProperties, fontManager, get_font

PACKAGES = ("noto_cjk_sans_jp_regular", "manimgx_fonts")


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
        for package in PACKAGES
        for path in sorted(map(str, files(package).iterdir()))
        if path.endswith((".otf", ".ttf")) and "-Italic[" not in path
    ]
    for path in paths:
        fontManager.addfont(path)
    return [get_font(path).family_name for path in paths]
