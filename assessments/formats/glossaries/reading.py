"""From a file to a glossary: the one path behind the page, the API and the commands."""

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import only_file
from assessments.formats.files import MARKUP, File
from assessments.formats.languages import Languages
from assessments.formats.tables import grid

from .concepts import entries_of, is_tbx, read_tbx
from .sides import Texts
from .tables import read_entries
from .terms import Glossary, terms_of

TABLES = {"", ".txt", ".utf8", *grid.EXTENSIONS} - grid.JSON


def read_glossary(file: File, languages: Languages, texts: Texts | None = None) -> Glossary:
    """`texts` tell the columns apart where no heading does."""
    file = only_file(file)
    limits.check_size(len(file.data), limits.GLOSSARY_BYTES, file.name)
    notes: list[str] = []
    if is_tbx(file):
        entries, named = entries_of(file.name, read_tbx(file), languages)
    elif file.extension in {".tbx", *MARKUP}:
        raise InputError(
            f"{file.name}: not TBX, which starts with <martif> or <tbx>. Export it as TBX or CSV."
        )
    elif file.extension in TABLES:
        entries, named, notes = read_entries(file, languages, texts or Texts())
    else:
        raise InputError(f"{file.name}: this kind of file is not read. Save it as CSV, TSV, XLSX or TBX.")
    whole = [entry for entry in entries if entry.is_whole]
    if not (terms := terms_of(whole)):
        raise InputError(f"{file.name}: no term in it has a translation.")
    if partial := [entry for entry in entries if not entry.is_whole]:
        notes.append(
            f"Entries without a term or a translation are left out: {len(partial):,}, "
            f"the first at {partial[0].where}."
        )
    notes += [] if file.extension in grid.WORKBOOKS else file.encoding_notes()
    return Glossary(terms, named, notes, file.name)
