"""From a pile of files to a corpus: the one path behind the page, the API and the commands."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from assessments.errors import InputError
from assessments.formats.archives import unpack
from assessments.formats.assembly import assemble
from assessments.formats.files import File
from assessments.formats.readers import read_columns
from assessments.formats.records import Column, Corpus, Layout, Role

from . import limits
from .guessing import accents
from .guessing.choices import Choices, correct_file, correct_roles, settle, tell_names_apart
from .guessing.file_roles import NamedLanguages, guess_role
from .guessing.mistakes import find_mistakes
from .guessing.selection import select_files
from .guessing.table_columns import is_test_set
from .languages.codes import UNKNOWN, Languages, parse_languages
from .languages.stated import OtherLanguages, stated_languages
from .matching.additions import choose_replacement, keep_new
from .tables import grid
from .tables.workbook import sheet_names

# Thai to Myanmar, Khmer, kana, Chinese characters and Hangul: scoring must know the language.
OWN_TOKENIZER = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")

Progress = Callable[[int, int], object]  # called with the steps done and the steps in all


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

    def result(self) -> Corpus:
        if self.corpus is None:
            raise InputError("\n".join(self.errors), self.command_hint)
        return self.corpus


def read_test_set(
    files: list[File],
    choices: Choices | None = None,
    stored: Corpus | None = None,
    progress: Progress = lambda done, total: None,
) -> Reading:
    """Never raises InputError, so that a preview can show what needs correcting.

    With `stored`, the files hold texts or tags to add to that test set, or one text to replace.
    """
    choices, reading = choices or Choices(), Reading()
    try:
        reading.languages = parse_languages(choices.languages)
        if stored:
            reading.languages = Languages(stored.source_language, stored.target_language)
        files = _select([correct_file(file, choices) for file in unpack(files)], reading)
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
    except InputError:
        reading.columns = [_unread(file, guess_role(file)) for file in files[: limits.COLUMNS]]
        raise
    return files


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
        bystander = bystander and file.extension == ".json"
        if file.extension in grid.EXTENSIONS - grid.JSON or file.header_row is not None:
            unread.layout = Layout(file.header_row or 0, read=list(file.sheets))
            with suppress(InputError):
                unread.layout.sheets = sheet_names(file) if is_workbook else []
    if bystander and not is_test_set(columns):
        reading.warnings.append(f"{file.name} is left out: no source or translation was found in it.")
        for column in columns:
            column.role, column.note = Role.IGNORE, ""
    reading.warnings += dict.fromkeys(column.note for column in columns if column.note)
    for column in columns:
        column.chosen = column.role == file.role
    reading.columns += columns


def _settle(files: list[File], reading: Reading, choices: Choices, adding: bool) -> list[Column]:
    """The columns to import, with their languages, roles and names settled."""
    corrected = correct_roles(reading.columns, choices)
    if not reading.languages.target:
        reading.languages = stated_languages(reading.columns)
    others = OtherLanguages(reading.columns, reading.languages, {file.name for file in files if file.role})
    others.leave_out(corrected)
    others.check(adding)
    named = {file.name for file in files if file.label}
    reading.warnings += others.notes
    reading.warnings += tell_names_apart([column for column in reading.columns if column.file not in named])
    return settle(reading.columns, choices, adding)


def _finish(corpus: Corpus, reading: Reading, choices: Choices, stored: Corpus | None) -> Corpus:
    corpus.source_language, corpus.target_language = (c or UNKNOWN for c in reading.languages)
    _settle_accents(corpus, reading, choices.normalize, stored)
    others = [text for text in stored.translations if text.name != choices.replace] if stored else []
    reading.warnings += find_mistakes(corpus, others)
    if not (stored or corpus.references):
        reading.warnings.append(
            "There is no reference, so no metric can be computed. People can still compare the systems, "
            "and you can add a reference later."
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
