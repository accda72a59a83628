"""The checks that there are, and what one gives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Span = tuple[int, int]  # as in a slice of the text


class Check(NamedTuple):
    key: str
    label: str
    explanation: str


# In the order of the stored columns.
CHECKS = (
    Check("empty", "Empty", "The source has text, but the translation has none."),
    Check("untranslated", "Untranslated", "The source's wording was copied instead of translated."),
    Check("looping", "Looping", "The translation repeats itself, and the source does not."),
    Check("length", "Length", "The translation is far too short or far too long for its source."),
    Check("numbers", "Numbers", "A number was changed, lost or added."),
    Check("placeholders", "Placeholders", "A placeholder such as %s or {name} was lost, added or altered."),
    Check("tags", "Tags", "A tag such as <b> was lost, added or altered."),
    Check("addresses", "Addresses", "A web address, e-mail address or handle was lost, added or altered."),
    Check("terms", "Terms", "A term of the glossary was not translated as the glossary says."),
)


class Finding(NamedTuple):
    """A failed check and its places. A fault of the whole text, such as its length, has none."""

    check: str
    source: Sequence[Span] = ()
    translation: Sequence[Span] = ()
    detail: str = ""  # what the two texts do not show


Rule = Callable[[str, str], Finding | None]
"""Takes a source and its translation, with their placeholders, tags and addresses blanked."""
