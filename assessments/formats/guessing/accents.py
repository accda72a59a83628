"""Composed and decomposed accents look alike, but make equal words score as different."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

Form = Literal["NFC", "NFD"]
SAMPLE = 500


def accent_form(lines: Sequence[str]) -> Form | None:
    """How most accents are written, or None for text without any."""
    accented = [line for line in lines if not line.isascii()]
    text = "\n".join(accented[:: len(accented) // SAMPLE + 1])
    composed = len(unicodedata.normalize("NFD", text)) - len(text)
    decomposed = len(text) - len(unicodedata.normalize("NFC", text))
    if max(composed, decomposed) <= 0:
        return None
    return "NFD" if decomposed > composed else "NFC"


def mixed_accents(files: Iterable[tuple[str, Sequence[str]]]) -> str:
    """A sentence that names the cause if the (name, lines) files differ in form; otherwise ""."""
    forms = {name: accent_form(lines) for name, lines in files}
    decomposed = [name for name, form in forms.items() if form == "NFD"]
    composed = [name for name, form in forms.items() if form == "NFC"]
    if not (decomposed and composed):
        return ""
    others = f" and {len(composed) - 1} more" if len(composed) > 1 else ""
    return (
        f"Accents are decomposed (Unicode NFD) in {', '.join(decomposed)} but composed (NFC) in "
        f"{composed[0]}{others}, so equal words would score as different."
    )


def normalize(lines: Iterable[str], form: Form = "NFC") -> list[str]:
    return [unicodedata.normalize(form, line) for line in lines]
