"""What the import commands share: options that correct the reading, and notes on what was read."""

from argparse import Action, ArgumentParser, BooleanOptionalAction
from functools import partial
from typing import Any

from django.core.management.base import OutputWrapper

from assessments.errors import InputError
from assessments.formats.archives import load_all
from assessments.formats.columns import Corpus, Role
from assessments.formats.files import File
from assessments.formats.test_sets.preview import summarize
from assessments.formats.test_sets.reading import Choices, Reading, read_test_set
from assessments.formats.test_sets.releases import read_release, remarks
from assessments.management.base import Argument, argument


def files_argument(help: str) -> Argument:
    def add(parser: ArgumentParser) -> Action:
        # With nargs="*", argparse would refuse files that come after an option.
        files = parser.add_argument("files", nargs="+", default=[], metavar="FILE", help=help)
        files.required = False
        return files

    return add


def file_option(name: str, help: str) -> Argument:
    return argument(f"--{name}", nargs="+", action="extend", default=[], metavar="FILE", help=help)


_repeatable = partial(argument, action="append", default=[])
READING = [
    file_option("system", "a system's output, named after the file, or NAME=FILE"),
    file_option("tags", "PoS tags for the text file with the same stem, or NAME=FILE"),
    _repeatable("--role", metavar="PART=ROLE", help=f"for a column or file: {', '.join(Role)}"),
    _repeatable("--rename", metavar="PART=NAME", help="name a column's system"),
    _repeatable("--encoding", metavar="[FILE=]ENCODING", help="such as Shift_JIS"),
    _repeatable("--sheet", metavar="[FILE=]SHEET", help="again to join another to it"),
    _repeatable("--header-row", metavar="[FILE=]N", help="of a table; 0 if it has none"),
    argument("--normalize", action=BooleanOptionalAction, help="make all files write accents alike"),
    argument("--preview", action="store_true", help="show what would be imported, and store nothing"),
]


def read_arguments(
    files: list[File], options: dict[str, Any], notes: OutputWrapper, stored: Corpus
) -> Corpus:
    """Texts for a stored test set."""
    [reading] = read_all(files, options, notes, stored)
    return reading.result()


def read_all(
    files: list[File],
    options: dict[str, Any],
    notes: OutputWrapper,
    stored: Corpus | None = None,
    as_project: bool = False,
) -> list[Reading]:
    """`files` are read along with --system and --tags. Guesses and likely mistakes go to `notes`."""
    files = files + [
        file for role in (Role.SYSTEM, Role.TAGS) for path in options[role] for file in load_all(path, role)
    ]
    if not files:
        raise InputError("Give the files to import.")
    choices = Choices(
        languages=options.get("languages", ""),
        roles=_pairs(options["role"], "--role"),
        names=_pairs(options["rename"], "--rename"),
        encodings=dict(_by_file(options["encoding"])),
        header_rows={file: _row(text) for file, text in _by_file(options["header_row"])},
        normalize=options["normalize"],
        replace=options.get("replace", ""),
    )
    for file, sheet in _by_file(options["sheet"]):
        choices.sheets.setdefault(file, []).append(sheet)
    readings = (
        [read_test_set(files, choices, stored)] if stored else read_release(files, choices, always=as_project)
    )
    notes.style_func = None  # these are not errors, so not red
    parts = {text for reading in readings for column in reading.columns for text in column.aliases}
    mentioned = {*choices.roles, *choices.names, *choices.encodings, *choices.sheets, *choices.header_rows}
    if all(reading.corpus for reading in readings) and (unknown := mentioned - parts - {""}):
        raise InputError(f"No file or column is called '{min(unknown)}'.")
    for reading in readings:
        if len(readings) > 1:
            notes.write(f"{reading.languages}:")
        if options["preview"] or len(reading.columns) > len(files) or not all(file.role for file in files):
            for line in summarize(reading):
                notes.write(line)
    for warning in remarks(readings, "warnings"):
        notes.write(f"Warning: {warning}")
    return readings


def _by_file(arguments: list[str]) -> list[tuple[str, str]]:
    return [(part, value) for part, _, value in (text.rpartition("=") for text in arguments)]


def _row(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise InputError(f"--header-row needs the number of a row, or 0 for none, not '{text}'.")
    return int(text)


def _pairs(arguments: list[str], option: str) -> dict[str, str]:
    pairs = dict(_by_file(arguments))
    if "" in pairs:
        raise InputError(f"{option} needs a file or column, an equals sign and a value.")
    return pairs
