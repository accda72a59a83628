"""Settles each column's role and name: guesses that need all the files, then the user's corrections."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import TypeVar

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import TRANSLATIONS, Column, Role, with_role
from assessments.formats.files import File
from assessments.formats.plain.tags import find_owner

from .long_tables import apply_ids

Chosen = TypeVar("Chosen")


@dataclass
class Choices:
    """The user's corrections. Keys are a `Column.key`, a file's name or a column's header."""

    languages: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    encodings: dict[str, str] = field(default_factory=dict)  # by file, or under "" for all
    sheets: dict[str, list[str]] = field(default_factory=dict)  # likewise
    header_rows: dict[str, int] = field(default_factory=dict)  # likewise; 0 for no header
    normalize: bool | None = None  # None until the user has been asked about mixed accents
    texts_only: bool = False  # whether ratings that come with the texts are left out
    replace: str = ""  # the stored system or reference whose new texts the files hold
    judgments: int = 0  # how many the user agrees to lose by that


def keys_for(file: str) -> tuple[str, str, str]:
    """Those under which a choice for this file may stand, the closest first."""
    return file, PurePosixPath(file).name, ""


def correct_file(file: File, choices: Choices) -> File:
    def chosen(options: Mapping[str, Chosen]) -> Chosen | None:
        return next((options[key] for key in keys_for(file.name) if key in options), None)

    role = chosen(choices.roles) or file.role
    return replace(
        file,
        role=role and _role(role),
        encoding=chosen(choices.encodings) or file.encoding,
        sheets=tuple(chosen(choices.sheets) or ()),
        header_row=chosen(choices.header_rows),
    )


def _role(text: str) -> Role:
    try:
        return Role(text.lower())
    except ValueError:
        raise InputError(f"'{text}' is not a role. The roles are: {', '.join(Role)}.") from None


def tell_names_apart(columns: list[Column]) -> Iterator[str]:
    """For `a/output.txt` and `b/output.txt`, or SGML files that all have one sysid. Yields notes."""
    groups: dict[tuple[Role, str], list[Column]] = {}
    for column in columns:
        if column.role in TRANSLATIONS:
            groups.setdefault((column.role, column.name), []).append(column)
    for (role, name), alike in groups.items():
        repeated = role == Role.REFERENCE and all(column.texts == alike[0].texts for column in alike)
        paths = [PurePosixPath(column.file) for column in alike]
        options = ([p.stem for p in paths], [p.name for p in paths], [p.parent.name for p in paths])
        names = next((names for names in options if len(set(names) - {""}) == len(alike)), None)
        if names and len(alike) > 1 and not repeated:
            for column, other in zip(alike, names, strict=True):
                column.name = other
            yield f"Several {role}s would be named '{name}', so they are: {', '.join(names)}."


def correct_roles(columns: list[Column], choices: Choices) -> set[Column]:
    """Returns those that the user gave a role."""
    corrected = set()
    for column in columns:
        if column.label and (role := choices.roles.get(column.key) or choices.roles.get(column.label)):
            column.role, column.chosen = _role(role), True
            if column.role == Role.GLOSSARY:
                raise InputError(f"{column.title}: only a whole file can be a glossary.")
            corrected.add(column)
    return corrected


def settle(columns: list[Column], choices: Choices, adding: bool) -> list[Column]:
    """The columns to import. `columns` is updated too, and gains the systems of long tables."""
    unsure = [column for column in columns if column.unsure]
    referenced = any(column.role == Role.REFERENCE for column in columns)
    if len(unsure) == 1 and not (adding or referenced or correct_roles(unsure, choices)):
        unsure[0].role, unsure[0].name = Role.REFERENCE, "reference"
    _correct(columns, choices)
    by_file: dict[str, list[Column]] = {}
    for column in columns:
        by_file.setdefault(column.file, []).append(column)
    used = [column for group in by_file.values() for column in apply_ids(group)]
    known = {column.key for column in columns}
    widened = [column for column in used if column.key not in known]
    _correct(widened, choices)
    columns += widened
    limits.check(len(used), limits.COLUMNS, "The files together", "texts")
    for column in columns + used:
        if column.role == Role.TAGS and column.key not in choices.names:
            _name_after_text(column, columns)
    return [column for column in used if column.role not in (Role.IGNORE, Role.GLOSSARY)]


def _correct(columns: list[Column], choices: Choices) -> None:
    for column in columns:
        column.name = next(filter(None, map(choices.names.get, column.aliases)), column.name)
    correct_roles(columns, choices)


def _name_after_text(tags: Column, columns: list[Column]) -> None:
    """Tags take the name of their reference or system, and are left out with any other text."""
    owner = next((c for c in columns if c.file == tags.file and c.label == tags.name != ""), None)
    if not tags.label:
        file = File(tags.file, b"", label=tags.name)
        tags.name = file.title  # Unless its text came along, a stored one may have that name.
        for roles in (TRANSLATIONS, (Role.SOURCE, Role.IGNORE)):
            texts = with_role(columns, *roles)
            with suppress(InputError):
                owner = owner or texts[find_owner(file, [(c.file, c.name) for c in texts])]
    if owner and owner.role in TRANSLATIONS:
        tags.name = owner.name
    elif owner:
        tags.role = Role.IGNORE
