"""Picks the reader for a file. Each takes a file and returns columns."""

import re

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.file_roles import guess_name, language_of, may_be_reference
from assessments.formats.files import File
from assessments.formats.languages import Languages
from assessments.formats.lines import read_lines
from assessments.formats.records import TRANSLATIONS, Column, Role
from assessments.formats.table_columns import is_table, read_documents, read_table_columns
from assessments.formats.tags import read_tags
from assessments.formats.tmx import read_tmx
from assessments.formats.wmt_sgml import read_wmt_sgml
from assessments.formats.wmt_xml import read_wmt_xml
from assessments.formats.xliff import read_xliff

MARKUP = {".xml", ".sgm", ".sgml", ".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"}
ROOT = re.compile(r"(?i)<(?:\w+:)?(dataset|tmx|xliff|srcset|refset|tstset)[\s>]")
UNREAD = {".xls": "XLSX", ".ods": "XLSX", ".docx": "text", ".7z": "zip", ".rar": "zip"}
PACKED = {".zip", ".tar", ".bz2", ".xz", ".zst"}  # within an archive, or packed by itself


def read_columns(file: File, guess: Role | None, languages: Languages) -> list[Column]:
    """`guess` is what the file's name suggests; a role that the user gave goes before it."""
    role = Role(file.role) if file.role else guess
    if file.extension in UNREAD:
        raise InputError(f"{file.name}: this format is not read. Save it as {UNREAD[file.extension]}.")
    if file.extension in PACKED:
        raise InputError(f"{file.name}: this file is still packed. Unpack it first.")
    if role == Role.TAGS:
        return [Column(file.name, "", role, file.label, read_tags(file))]
    if file.extension in MARKUP:
        columns = _read_markup(file, languages)
    elif role == Role.DOCUMENT and (file.role or file.extension != ".xlsx"):
        columns = read_documents(file)
    elif is_table(file, role):
        columns = read_table_columns(file, languages)
    else:
        column = Column(file.name, "", role or Role.SYSTEM, guess_name(file), read_lines(file))
        column.language, column.unsure = language_of(file), not role and may_be_reference(file)
        return [column]
    for column in columns:
        _check_limits(column)
        if column.unsure and role in TRANSLATIONS:
            column.role, column.unsure = role, False
    if file.role in (Role.SOURCE, *TRANSLATIONS):
        _keep_role(columns, file)
    translations = [column for column in columns if column.role in TRANSLATIONS]
    if len(translations) == 1 and (file.label or file.role):
        translations[0].name = file.title
    return columns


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
    texts = [column for column in columns if column.role in (Role.SOURCE, *TRANSLATIONS)]
    translations = [column for column in texts if column.role != Role.SOURCE]
    wanted = [column for column in texts if column.role == file.role]
    if not wanted and len(translations) == 1:
        wanted = translations
    if not wanted:
        raise InputError(f"{file.name}: given as a {file.role}, but none was found in it.")
    for column in translations:
        column.role, column.unsure = Role(file.role) if column in wanted else Role.IGNORE, False
