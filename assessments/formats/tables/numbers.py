"""Numbers in table cells. The errors say what is wrong; callers add the file and line."""

import math
import re

from assessments.errors import InputError

from .grid import shorten

WHOLE = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?")
DECIMAL = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
MISSING = {"", "none", "nan", "na", "n/a", "#n/a", "null", "-"}


def whole_number(cell: str, what: str) -> int:
    """`12`, or `12.0` as data frames write it. `1,200` and `1.200` are ambiguous, so refused."""
    match = WHOLE.fullmatch(cell.strip().replace("\u2212", "-"))
    if not match:
        raise InputError(f"the {what} must be a plain whole number, not '{shorten(cell)}'.")
    return int(match[1])


def decimal_number(cell: str, what: str) -> float | None:
    """A number with a decimal point or comma, or None where the cell says there is none."""
    text = cell.strip().replace("\u2212", "-")
    if text.casefold() in MISSING:
        return None
    if len(text) < 100 and DECIMAL.fullmatch(text):
        number = float(text.replace(",", "."))
        if math.isfinite(number):
            return number
    raise InputError(f"the {what} must be a number such as 0.85, not '{shorten(cell)}'.")


def segment_number(cell: str) -> int:
    number = whole_number(cell, "segment")
    if number < 1:
        raise InputError(f"there is no segment {number}: segments count from 1.")
    return number
