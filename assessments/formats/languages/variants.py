"""Which of a file's language codes, such as de, de-DE and de-AT, make up the language asked for."""

from collections.abc import Collection, Hashable, Mapping

from .codes import closest, is_code, same_language, variant


def spelling(code: str) -> str:
    """Tools write de-DE, de-de and de_DE."""
    return code.lower().replace("_", "-")


def variants_of(wanted: str, contents: Mapping[str, Collection[Hashable]]) -> list[str]:
    """The codes to read as one text, given what the file holds in each. Empty if that is unclear.

    Variants complete each other, unless they differ in script or translate the same thing.
    With no language asked for, the file must hold just one.
    """
    if not wanted:
        codes = variants_of(min(contents, key=len), contents) if contents and all(contents) else []
        return codes if len(codes) == len(contents) else []
    exact = [code for code in contents if spelling(code) == spelling(wanted)]
    alike = [code for code in contents if code in exact or same_language(code, wanted)]
    if len(alike) > 1 and is_code(wanted):
        fitting = closest(alike, wanted)
        alike = [code for code in alike if code in fitting]
        scripts = {variant(code)[0] for code in alike}
        held = [item for code in alike for item in set(contents[code])]
        if len(scripts) > 1 or len(set(held)) < len(held):
            return exact
    return alike
