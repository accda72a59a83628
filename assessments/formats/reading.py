"""From a pile of files to a corpus: the one path behind the page, the API and the commands."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from assessments.errors import InputError
from assessments.formats import accents, file_roles, limits, tables
from assessments.formats.archives import unpack
from assessments.formats.assembly import assemble
from assessments.formats.choices import Choices, correct_file, settle, tell_names_apart
from assessments.formats.files import File
from assessments.formats.languages import UNKNOWN, Languages, is_code, parse_languages
from assessments.formats.mistakes import find_mistakes
from assessments.formats.readers import read_columns
from assessments.formats.records import TRANSLATIONS, Column, Corpus, Role
from assessments.formats.selection import languages_in_name, select_files
from assessments.formats.table_columns import is_test_set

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

    def result(self) -> Corpus:
        if self.corpus is None:
            raise InputError("\n".join(self.errors))
        return self.corpus


def read_test_set(
    files: list[File],
    choices: Choices | None = None,
    stored: Corpus | None = None,
    progress: Progress = lambda done, total: None,
) -> Reading:
    """Never raises InputError, so that a preview can show what needs correcting.

    With `stored`, the files hold systems to add to that test set.
    """
    choices, reading = choices or Choices(), Reading()
    try:
        reading.languages = parse_languages(choices.languages)
        if stored:
            reading.languages = Languages(stored.source_language, stored.target_language)
        files = select_files(unpack(files), reading.languages)
        limits.check(len(files), limits.COLUMNS, "The files together", "texts")
        files = [correct_file(file, choices) for file in files]
        for done, file in enumerate(files, 1):
            _read_file(file, files, reading)
            progress(done, len(files))
        named = {file.name for file in files if file.label}
        reading.warnings += tell_names_apart([c for c in reading.columns if c.file not in named])
        columns = settle(reading.columns, choices, adding=stored is not None)
        if not reading.errors:
            reading.corpus = _finish(assemble(columns, stored), reading, choices, stored)
    except InputError as error:
        reading.errors.append(str(error))
    return reading


def _read_file(file: File, files: list[File], reading: Reading) -> None:
    guess = file_roles.guess_role(file)
    if guess is None and not any(f.role == Role.SOURCE for f in files):
        guess = file_roles.role_by_language(file, files, reading.languages)
    unread = Column(file.name, "", Role(file.role or guess or Role.SYSTEM), file.title, [])
    # A folder of texts often holds other tables too, such as judgments or results.
    bystander = len(files) > 1 and not (file.role or guess) and file.extension in tables.EXTENSIONS
    if unread.role == Role.IGNORE:
        reading.columns.append(unread)
        return
    try:
        if file.extension not in tables.WORKBOOKS:
            reading.encodings[file.name] = file.encoding_name
        columns = read_columns(file, guess, reading.languages)
    except InputError as error:
        columns = [unread]
        bystander = bystander and file.extension == ".json"
        if not bystander:
            reading.errors.append(str(error))
    if bystander and not is_test_set(columns):
        reading.warnings.append(f"{file.name} is left out: no source or translation was found in it.")
        columns = [replace(unread, role=Role.IGNORE)]
    reading.warnings += dict.fromkeys(column.note for column in columns if column.note)
    reading.columns += columns


def _finish(corpus: Corpus, reading: Reading, choices: Choices, stored: Corpus | None) -> Corpus:
    if stored and (corpus.references or not corpus.systems):
        raise InputError("Only systems can be added to a test set, and at least one is needed.")
    if not reading.languages.target:
        reading.languages = _stated_languages(reading.columns)
    corpus.source_language, corpus.target_language = (c or UNKNOWN for c in reading.languages)
    _settle_accents(corpus, reading, choices.normalize, stored)
    reading.warnings += find_mistakes(corpus, stored.translations if stored else ())
    if not reading.languages.target:
        text = "".join(line for each in corpus.translations for line in each.lines[:20])
        if len(OWN_TOKENIZER.findall(text)) > len(text) / 5:
            raise InputError("Give the languages: these translations cannot be scored without.")
        reading.warnings.append(
            "The files do not say their languages. Give them, so that the right tagger is used."
        )
    return corpus


def _stated_languages(columns: list[Column]) -> Languages:
    """What the files say inside or in their names. References know better than systems."""

    def stated(*roles: Role) -> str:
        codes = (c.language for role in roles for c in columns if c.role == role)
        return next((code for code in codes if is_code(code) and code != "any"), "")

    target = stated(*TRANSLATIONS)
    pairs = ((column, languages_in_name(column.file)) for column in columns)
    # A system's name can look like a pair by chance, so it only counts where it agrees.
    trusted = (pair for c, pair in pairs if pair and (c.role == Role.SOURCE or pair.target == target))
    named = next(trusted, Languages())
    return Languages(stated(Role.SOURCE) or named.source, target or named.target)


def _settle_accents(corpus: Corpus, reading: Reading, normalize: bool | None, stored: Corpus | None) -> None:
    kept = stored.translations if stored else []
    texts = [(text.name, text.lines) for text in kept + corpus.translations]
    source = [] if stored else [("the source", corpus.source)]
    reading.mixed_accents = accents.mixed_accents(texts + source)
    if reading.mixed_accents and normalize is None:
        raise InputError(
            f"{reading.mixed_accents} Choose to normalise them (--normalize), "
            "or to keep them as written (--no-normalize)."
        )
    if reading.mixed_accents and normalize:
        form = accents.accent_form([line for text in kept for line in text.lines]) or "NFC"
        corpus.source = accents.normalize(corpus.source, form)
        for text in corpus.translations:
            text.lines = accents.normalize(text.lines, form)
