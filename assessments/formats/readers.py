"""Picks the reader for a file. Each takes a file and returns columns."""

import re

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import MARKUP, File
from assessments.formats.records import TEXTS, TRANSLATIONS, Column, Role

from .guessing.file_roles import guess_name, may_be_reference
from .guessing.table_columns import is_table, read_documents, read_tabbed_lines, read_table_columns
from .languages.codes import Languages
from .markup.tmx import read_tmx
from .markup.wmt_sgml import read_wmt_sgml
from .markup.wmt_xml import read_wmt_xml
from .markup.xliff import read_xliff
from .plain.fairseq import is_fairseq, read_fairseq
from .plain.lines import read_lines, tab_columns
from .plain.tags import read_tags

ROOT = re.compile(r"(?i)<(?:\w+:)?(dataset|tmx|xliff|srcset|refset|tstset)[\s>]")
# Formats that people bring and that are not read, with what to do about each.
UNREAD = {
    (".xls", ".xlsb", ".ods", ".numbers"): "this kind of workbook is not read. Save it as XLSX.",
    (".doc", ".docx", ".odt", ".rtf"): "a word processor's file is not read. Save it as plain text.",
    (".po", ".pot", ".mo"): "gettext PO files are not read. Convert it to XLIFF or TMX.",
    (".resx", ".strings", ".properties"): "string resources are not read. Export them as XLIFF.",
    (".srt", ".vtt"): "subtitle files are not read. Save their text with a line for each segment.",
    (".sdlppx", ".sdlrpx", ".sdltm"): "Trados's packages and memories are not read. Give SDLXLIFF or TMX.",
    (".parquet", ".arrow", ".pkl"): "Parquet, Arrow and pickle files are not read. Save it as JSON Lines.",
    (".7z", ".rar"): "this kind of archive is not read. Pack the files as zip.",
    # Within an archive, or packed by itself.
    (".zip", ".tar", ".bz2", ".xz", ".zst", ".mqxlz", ".xlz"): "this file is still packed. Unpack it first.",
}


def read_columns(file: File, guess: Role | None, languages: Languages, named_language: str) -> list[Column]:
    """`guess` and `named_language` are what its name suggests. A role that the user gave goes first."""
    role = Role(file.role) if file.role else guess
    for extensions, advice in UNREAD.items():
        if file.extension in extensions:
            raise InputError(f"{file.name}: {advice}")
    if role == Role.TAGS:
        return [Column(file.name, "", role, file.label, read_tags(file))]
    if file.extension in MARKUP:
        columns = _read_markup(file, languages)
    elif role == Role.DOCUMENT and (file.role or file.extension != ".xlsx"):
        columns = read_documents(file)
    elif is_table(file, role):
        columns = read_table_columns(file, languages)
    elif is_fairseq(lines := read_lines(file)):
        columns = read_fairseq(file, lines, guess_name(file))
    elif (width := tab_columns(lines)) > 1:
        columns = read_tabbed_lines(file, lines, width, languages)
    else:
        column = Column(file.name, "", role or Role.SYSTEM, guess_name(file), lines)
        column.language, column.hinted, column.unsure = (
            named_language,
            True,
            not role and may_be_reference(file),
        )
        return [column]
    if role in TEXTS and columns and columns[0].layout and columns[0].layout.header_row == 0:
        _name_after_file(columns, file, role)
    for column in columns:
        _check_limits(column)
        if column.unsure and role in TRANSLATIONS:
            column.role, column.unsure = role, False
    if file.role in TEXTS:
        _keep_role(columns, file)
    translations = [column for column in columns if column.role in TRANSLATIONS]
    if len(translations) == 1 and (file.label or file.role):
        translations[0].name = file.title
    return columns


def _name_after_file(columns: list[Column], file: File, role: Role) -> None:
    """Without a header, the columns are what the file is, such as several references."""
    texts = [column for column in columns if column.role == Role.SYSTEM]
    if len(texts) == 1 or role == Role.REFERENCE:
        for number, column in enumerate(texts, 1):
            column.role, column.name = (
                role,
                f"{guess_name(file)} {number}" if len(texts) > 1 else guess_name(file),
            )


def _read_markup(file: File, languages: Languages) -> list[Column]:
    root = ROOT.search(file.text()[:100_000])
    match root[1].lower() if root else None:
        case None:
            raise InputError(f"{file.name}: not WMT XML, WMT SGML, TMX or XLIFF.")
        case "dataset":
            return read_wmt_xml(file)
        case "tmx":
            return read_tmx(file, languages)
        case "xliff":
            return read_xliff(file, languages)
    return read_wmt_sgml(file)


def _check_limits(column: Column) -> None:
    longest = max(column.texts, key=len, default="")
    if len(longest) > limits.SEGMENT_CHARACTERS:
        where = column.at(column.texts.index(longest))
        limits.check(len(longest), limits.SEGMENT_CHARACTERS, where, "characters in a segment")


def _keep_role(columns: list[Column], file: File) -> None:
    """A file given as a system, say, contributes systems only. Its source stays, to align by."""
    texts = [column for column in columns if column.role in TEXTS]
    translations = [column for column in texts if column.role != Role.SOURCE]
    wanted = [column for column in texts if column.role == file.role]
    if not wanted and len(translations) == 1:
        wanted = translations
    if not wanted:
        raise InputError(f"{file.name}: given as a {file.role}, but none was found in it.")
    for column in translations:
        column.role, column.unsure = Role(file.role) if column in wanted else Role.IGNORE, False
