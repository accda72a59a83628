"""Whether a file that came with a test set's texts is its glossary."""

import re
from dataclasses import replace
from statistics import median

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.glossaries.concepts import is_tbx
from assessments.formats.glossaries.reading import TABLES
from assessments.formats.tables.reading import read_table

NAME = re.compile(r"(?i)glos+a[ir]|term.?base|terminolog|(?<![a-z])(terms|lexicon|dictionary)(?![a-z])")
TYPICAL_WORDS = 3
TYPICAL_CHARACTERS = 30


def is_glossary(file: File, alone: bool) -> bool:
    """A name is not enough: `deepl-glossary.txt` is a system, and `terminology.csv` may be a test set."""
    if file.extension == ".tbx" or (file.extension == ".xml" and is_tbx(file)):
        return True
    if alone or file.extension not in TABLES or not NAME.search(file.stem):
        return False
    try:
        table = read_table(replace(file, header_row=0), lambda heading: False)
    except InputError:
        return False
    return sum(map(_holds_terms, table.columns)) > 1


def _holds_terms(column: list[str]) -> bool:
    cells = [cell for cell in column if any(map(str.isalpha, cell))]
    if (
        len(set(cells)) <= len(column) / 3
        or sum(cell.endswith((*".!?。",)) for cell in cells) > len(cells) / 3
    ):
        return False
    return (
        median(len(c.split()) for c in cells) <= TYPICAL_WORDS
        and median(map(len, cells)) <= TYPICAL_CHARACTERS
    )
