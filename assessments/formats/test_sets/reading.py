"""From a pile of files to a corpus: the one path behind the page, the API and the commands."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import unpack
from assessments.formats.columns import TEXTS, TRANSLATIONS, Column, Corpus, Layout, Role, with_role
from assessments.formats.files import MARKUP, File
from assessments.formats.glossaries.reading import read_glossary
from assessments.formats.glossaries.sides import Texts
from assessments.formats.guessing import accents
from assessments.formats.guessing.file_languages import OtherLanguages, stated_languages
from assessments.formats.guessing.file_roles import (
    NamedLanguages,
    guess_name,
    guess_role,
    may_be_reference,
    select_files,
)
from assessments.formats.guessing.glossaries import is_glossary
from assessments.formats.guessing.mistakes import find_mistakes
from assessments.formats.guessing.table_columns import (
    columns_of,
    is_known,
    is_table,
    is_test_set,
    read_documents,
    read_tabbed_lines,
)
from assessments.formats.guessing.table_languages import keep_language_pair, own_sheets
from assessments.formats.judgments.ratings import appraise, mqm, wmt25
from assessments.formats.judgments.reading import is_row
from assessments.formats.languages import UNKNOWN, Languages, parse_languages
from assessments.formats.markup.tmx import read_tmx
from assessments.formats.markup.wmt_sgml import read_wmt_sgml
from assessments.formats.markup.wmt_xml import read_wmt_xml
from assessments.formats.markup.xliff import read_xliff
from assessments.formats.names import tidy
from assessments.formats.plain.fairseq import is_fairseq, read_fairseq
from assessments.formats.plain.lines import read_lines, tab_columns
from assessments.formats.plain.tags import read_tags
from assessments.formats.tables import grid
from assessments.formats.tables.reading import read_table
from assessments.formats.tables.workbook import sheet_names, sheets_note

from .additions import choose_replacement, keep_new
from .assembly import assemble
from .choices import Choices, correct_file, correct_roles, settle, tell_names_apart

# Thai to Myanmar, Khmer, kana, Chinese characters and Hangul: scoring must know the language.
OWN_TOKENIZER = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")

Progress = Callable[[int, int], object]  # called with the steps done and the steps in all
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


@dataclass
class Reading:
    """What was found, as far as reading got. It has a corpus or errors."""

    columns: list[Column] = field(default_factory=list)  # ignored and unreadable ones too
    encodings: dict[str, str] = field(default_factory=dict)
    languages: Languages = field(default_factory=Languages)
    corpus: Corpus | None = None
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    mixed_accents: str = ""
    command_hint: str = ""
    rated: list[File] = field(default_factory=list)  # those that hold ratings of its texts
    pairs: Sequence[Languages] = ()  # those that the files' names leave to choose between
    in_release: bool = False  # whether the files serve other pairs too, and have been unpacked

    @property
    def rated_columns(self) -> list[Column]:
        """A release also takes a file of ratings that has no texts."""
        apart = [column for column in self.columns if self.in_release and not column.texts]
        return [column for column in with_role(self.columns, *TRANSLATIONS) + apart if column.ratings]

    @property
    def ratings(self) -> int:
        return sum(column.ratings for column in self.rated_columns) if self.rated else 0

    def taken_as(self, file: File) -> dict[str, str]:
        """The test set's name for each system in a rated file, or "" for one that is left out."""
        own = {c.label: c for c in self.columns if c.file == file.name and c.ratings and c.texts}
        own = own or {guess_name(File(c.file, b"")): c for c in self.columns if not c.label}
        return {name: tidy(c.name) if c.role in TRANSLATIONS else "" for name, c in own.items()}

    def result(self) -> Corpus:
        if self.corpus is None:
            raise InputError("\n".join(self.errors), self.command_hint)
        return self.corpus


def read_test_set(
    files: list[File],
    choices: Choices | None = None,
    stored: Corpus | None = None,
    progress: Progress = lambda done, total: None,
    in_release: bool = False,
) -> Reading:
    """Never raises InputError, so that a preview can show what needs correcting.

    With `stored`, the files hold texts or tags to add to that test set, or one text to replace.
    """
    choices, reading = choices or Choices(), Reading(in_release=in_release)
    try:
        reading.languages = parse_languages(choices.languages)
        if stored:
            reading.languages = Languages(stored.source_language, stored.target_language)
        files = _select([correct_file(f, choices) for f in (files if in_release else unpack(files))], reading)
        files, glossaries = _set_glossaries_aside(files, reading, adding=stored is not None)
        named = NamedLanguages(files, reading.languages)
        for done, file in enumerate(files, 1):
            _read_file(file, files, named, reading)
            progress(done, len(files))
        columns = _settle(files, reading, choices, adding=stored is not None)
        if stored and choices.replace:
            choose_replacement(columns, stored, choices.replace)
        reading.errors += dict.fromkeys(c.error for c in columns if c.error and c.role != Role.IGNORE)
        if not reading.errors:
            corpus = assemble([c for c in columns if c.role != Role.IGNORE], stored, reading.warnings)
            if stored and not choices.replace:
                keep_new(corpus, stored, columns, reading.warnings)
            rated = {column.file for column in reading.rated_columns}
            reading.rated = [] if stored else [file for file in files if file.name in rated]
            _add_glossary(corpus, glossaries, reading)
            reading.corpus = _finish(corpus, reading, choices, stored)
    except InputError as error:
        # What could not be read is the likelier cause.
        unread = [column.error for column in reading.columns if column.error and column.role != Role.IGNORE]
        reading.errors += dict.fromkeys(unread or [str(error)])
        reading.command_hint = "" if unread else error.command_hint
    return reading


def _select(files: list[File], reading: Reading) -> list[File]:
    try:
        files = select_files(files, reading.languages)
        limits.check(len(files), limits.COLUMNS, "The files together", "texts")
    except InputError as error:
        reading.pairs = getattr(error, "pairs", ())
        named = NamedLanguages(shown := files[: limits.COLUMNS], reading.languages)
        reading.columns = [_unread(file, guess_role(file)) for file in shown]
        for file, column in zip(shown, reading.columns, strict=True):
            column.language = named.of(file, column.role)
        raise
    return files


def _set_glossaries_aside(files: list[File], reading: Reading, adding: bool) -> tuple[list[File], list[File]]:
    """The files with texts, and the glossaries, which can be read only once the languages are known."""
    found = [f for f in files if (f.role == Role.GLOSSARY if f.role else is_glossary(f, len(files) == 1))]
    reading.columns += [_unread(replace(file, role=Role.GLOSSARY), None) for file in found]
    if found and (adding or len(found) == len(files)):
        raise InputError(
            f"{found[0].name} is a glossary. Give it with the texts of a new test set, or on a test set's "
            "Glossary page.",
            "Use the command glossary.",
        )
    if len(found) > 1:
        raise InputError(f"{found[0].name} and {found[1].name} are both glossaries. Leave one out.")
    return [file for file in files if file not in found], found


def _add_glossary(corpus: Corpus, files: list[File], reading: Reading) -> None:
    for file in files:
        texts = Texts(corpus.source, (line for text in corpus.translations for line in text.lines))
        corpus.glossary = read_glossary(file, reading.languages, texts)
        reading.warnings += corpus.glossary.notes
        with_role(reading.columns, Role.GLOSSARY)[0].texts = [term.source for term in corpus.glossary.terms]


def _unread(file: File, guess: Role | None) -> Column:
    """Stands for a file in the preview, where its role can be corrected."""
    return Column(file.name, "", Role(file.role or guess or Role.SYSTEM), file.title, [])


def _read_file(file: File, files: list[File], named: NamedLanguages, reading: Reading) -> None:
    guess = guess_role(file)
    if guess is None and not any(f.role == Role.SOURCE for f in files):
        guess = named.role(file)
    unread = _unread(file, guess)
    # A folder of texts often holds other tables too, such as judgments or results.
    bystander = len(files) > 1 and not (file.role or guess) and file.extension in grid.EXTENSIONS
    if unread.role == Role.IGNORE:
        reading.columns.append(unread)
        return
    is_workbook = file.extension in grid.WORKBOOKS
    try:
        if not is_workbook:
            reading.encodings[file.name] = file.encoding_name
        columns = read_columns(file, guess, reading.languages, named.of(file, unread.role))
        reading.warnings += [] if is_workbook else file.encoding_notes()
    except InputError as error:
        columns, unread.error = [unread], str(error)
        unread.pairs = getattr(error, "pairs", ())
        bystander = bystander and file.extension == ".json"
        if file.extension in grid.EXTENSIONS - grid.JSON or file.header_row is not None:
            unread.layout = Layout(file.header_row or 0, read=list(file.sheets))
            with suppress(InputError):
                unread.layout.sheets = sheet_names(file) if is_workbook else []
    explained = len(columns) == 1 and columns[0].role == Role.IGNORE and columns[0].note
    if bystander and not (explained or is_test_set(columns)):
        reading.warnings.append(f"{file.name} is left out: no source or translation was found in it.")
        for column in columns:
            column.role, column.note = Role.IGNORE, ""
    if not (explained and reading.in_release):
        reading.warnings += dict.fromkeys(column.note for column in columns if column.note)
    for column in columns:
        column.chosen = column.role == file.role
    reading.columns += columns


def _settle(files: list[File], reading: Reading, choices: Choices, adding: bool) -> list[Column]:
    """The columns to import, with their languages, roles and names settled."""
    corrected = correct_roles(reading.columns, choices)
    if not reading.languages.target:
        reading.languages = stated_languages(reading.columns)
    # A role in a release is meant for the pair that the text is in.
    given = {file.name for file in files if file.role and not reading.in_release}
    others = OtherLanguages(reading.columns, reading.languages, given)
    others.leave_out(() if reading.in_release else corrected)
    if reading.in_release:
        foreign = {name for column in others.left_out for name in (column.key, column.label)}
        choices = replace(
            choices, roles={key: role for key, role in choices.roles.items() if key not in foreign}
        )
    others.check(adding)
    _check_rated_files(reading.columns)
    named = {file.name for file in files if file.label}
    reading.warnings += others.notes
    reading.warnings += tell_names_apart([column for column in reading.columns if column.file not in named])
    return settle(reading.columns, choices, adding)


def _check_rated_files(columns: list[Column]) -> None:
    """Files of ratings with their texts, such as Google's, can be put side by side but not end to end."""
    holders: dict[str, str] = {}
    shared: Counter[tuple[str, str]] = Counter()
    for column in with_role(columns, *TRANSLATIONS):
        if column.ratings and (first := holders.setdefault(column.label, column.file)) != column.file:
            shared[first, column.file] += 1
    for (first, second), systems in shared.items():
        if systems > 1:  # One may be the reference, or each file's name for its only system.
            raise InputError(
                f"{first} and {second} rate the same systems. If they are for different language pairs, name "
                "them like mqm.en-de.tsv. Otherwise join their rows in one file, or import each by itself."
            )


def _finish(corpus: Corpus, reading: Reading, choices: Choices, stored: Corpus | None) -> Corpus:
    corpus.source_language, corpus.target_language = (c or UNKNOWN for c in reading.languages)
    _settle_accents(corpus, reading, choices.normalize, stored)
    others = [text for text in stored.translations if text.name != choices.replace] if stored else []
    reading.warnings += find_mistakes(corpus, others)
    if not (stored or corpus.references):
        reading.warnings.append(
            "There is no reference, which BLEU, chrF and TER need. The checks, some learned metrics and "
            "people do without, and you can add one later."
        )
    if not reading.languages.target:
        text = "".join(line for each in corpus.translations for line in each.lines[:20])
        if len(OWN_TOKENIZER.findall(text)) > len(text) / 5:
            raise InputError("Give the languages: these translations cannot be scored without.")
        reading.warnings.append(
            "The files do not say their languages. Give them, so that the right tagger is used."
        )
    return corpus


def _settle_accents(corpus: Corpus, reading: Reading, normalize: bool | None, stored: Corpus | None) -> None:
    kept = stored.translations if stored else []
    texts = [(text.name, text.lines) for text in kept + corpus.translations]
    source = [] if stored else [("the source", corpus.source)]
    reading.mixed_accents = accents.mixed_accents(texts + source)
    if reading.mixed_accents and normalize is None:
        raise InputError(
            f"{reading.mixed_accents} Choose to normalise them, or to keep them as written.",
            "Give --normalize or --no-normalize.",
        )
    if reading.mixed_accents and normalize:
        form = accents.accent_form([line for text in kept for line in text.lines]) or "NFC"
        corpus.source = accents.normalize(corpus.source, form)
        for text in corpus.translations:
            text.lines = accents.normalize(text.lines, form)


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
    elif wmt25.fits(file):
        columns = wmt25.texts_of(keep_language_pair(wmt25.tabulate(file), languages)).columns()
    elif is_table(file, role):
        columns = _read_table(file, languages)
    elif is_fairseq(lines := read_lines(file)):
        columns = read_fairseq(file, lines, guess_name(file))
    elif (width := tab_columns(lines)) > 1:
        columns = read_tabbed_lines(file, lines, width, languages)
    else:
        column = Column(file.name, "", role or Role.SYSTEM, guess_name(file), lines)
        column.language, column.hinted = named_language, True
        column.unsure = not role and may_be_reference(file)
        return [column]
    if role in TEXTS and columns and columns[0].layout and columns[0].layout.header_row == 0:
        _name_after_file(columns, file, role)
    for column in columns:
        column.check_lengths(limits.SEGMENT_CHARACTERS, "segment")
        if column.unsure and role in TRANSLATIONS:
            column.role, column.unsure = role, False
    if file.role in TEXTS:
        _keep_role(columns, file)
    translations = with_role(columns, *TRANSLATIONS)
    if len(translations) == 1 and (file.label or file.role):
        translations[0].name = file.title
    return columns


def _read_table(file: File, languages: Languages) -> list[Column]:
    read = partial(read_table, known=partial(is_known, languages), is_row=is_row)
    table = read(file)
    if sheets := own_sheets(table, languages):
        table = read(replace(file, sheets=sheets))
        table.notes.append(sheets_note(table, table.layout.sheets))
    if appraise.fits(table):
        note = f"{file.name} has ratings, but no texts. Import it as judgments, once the test set is there."
        return [
            Column(file.name, "", Role.IGNORE, "", [], note=note, ratings=appraise.count(table, languages))
        ]
    if mqm.fits(table):
        return mqm.texts_of(keep_language_pair(mqm.headed(table), languages)).columns()
    return columns_of(table, languages)


def _name_after_file(columns: list[Column], file: File, role: Role) -> None:
    """Without a header, the columns are what the file is, such as several references."""
    texts = with_role(columns, Role.SYSTEM)
    if len(texts) == 1 or role == Role.REFERENCE:
        for number, column in enumerate(texts, 1):
            column.role = role
            column.name = f"{guess_name(file)} {number}" if len(texts) > 1 else guess_name(file)


def _read_markup(file: File, languages: Languages) -> list[Column]:
    root = ROOT.search(file.text()[:100_000])
    match root[1].lower() if root else None:
        case None:
            raise InputError(f"{file.name}: not WMT XML, WMT SGML, TMX or XLIFF.")
        case "dataset":
            return read_wmt_xml(file, languages)
        case "tmx":
            return read_tmx(file, languages)
        case "xliff":
            return read_xliff(file, languages)
    return read_wmt_sgml(file)


def _keep_role(columns: list[Column], file: File) -> None:
    """A file given as a system, say, contributes systems only. Its source stays, to align by."""
    texts = with_role(columns, *TEXTS)
    translations = [column for column in texts if column.role != Role.SOURCE]
    wanted = with_role(texts, file.role)
    if not wanted and len(translations) == 1:
        wanted = translations
    if not wanted:
        raise InputError(f"{file.name}: given as a {file.role}, but none was found in it.")
    for column in translations:
        column.role, column.unsure = Role(file.role) if column in wanted else Role.IGNORE, False
