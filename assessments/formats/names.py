"""Names of systems and evaluators, and finding the system that a file means."""

import unicodedata
from collections.abc import Collection
from pathlib import PurePosixPath

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.tables import shorten


def clean_name(name: str, what: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name:
        raise InputError(f"the {what} has no name.")
    if len(name) > limits.NAME_CHARACTERS or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(
            f"the {what}'s name {shorten(name)!r} must be printable, and at most "
            f"{limits.NAME_CHARACTERS} characters long."
        )
    return name


def match_system(name: str, systems: Collection[str]) -> str | None:
    """The system with this name, in any case, or named after a file of this name.

    WMT's rankings name a system by its whole file name, which an import cuts the extension off.
    """
    path = PurePosixPath(name.replace("\\", "/"))
    for spelling in (name, path.name, path.stem if path.suffix[1:2].isalpha() else name):
        if spelling in systems:
            return spelling
        alike = [system for system in systems if system.casefold() == spelling.casefold()]
        if len(alike) == 1:
            return alike[0]
    return None


def unknown_system(name: str, systems: Collection[str]) -> str:
    known = shorten(", ".join(sorted(systems)), 600) or "none"
    return f"the test set has no system '{shorten(name)}'. Its systems are: {known}."


def checked_name(name: str, what: str) -> str:
    """As `clean_name`, for a name that comes from no file."""
    try:
        return clean_name(name, what)
    except InputError as error:
        raise InputError(f"T{str(error)[1:]}") from None
