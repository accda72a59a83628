"""Files with several language pairs, read as a test set for each."""

import re
from collections.abc import Iterator
from dataclasses import replace

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import unpack
from assessments.formats.columns import TRANSLATIONS, Column, Role, with_role
from assessments.formats.files import File
from assessments.formats.guessing.file_roles import languages_in_name, pair_in_name
from assessments.formats.guessing.table_languages import pairs_named_by
from assessments.formats.languages import (
    UNKNOWN,
    Languages,
    base_language,
    code_of,
    is_common_code,
    is_stated,
    names_pair,
    parse_languages,
)
from assessments.formats.tables.grid import WORKBOOKS, shorten
from assessments.formats.tables.workbook import sheet_names

from .choices import Choices, keys_for
from .reading import Progress, Reading, read_test_set

NO_SOURCE = f"The files do not name the source language. Put it in the languages, in place of '{UNKNOWN}'."
# What one pair's reading says of the others' texts, which here are no loss.
OF_OTHER_PAIRS = re.compile(
    r"rows for other language pairs are left out: [\d,]+\. ?|The languages are .* That is left out\."
    r"|(Texts in '[^' ]*'|Documents in other languages|Files in \S+) are left out \(.*?\)\. ?"
)


def read_release(
    files: list[File], choices: Choices, progress: Progress = lambda done, total: None, always: bool = False
) -> list[Reading]:
    """A reading for each pair in `choices.languages`, or else in the files. Never raises InputError.

    One pair is read as a plain test set, without ratings that lie beside it, unless it is `always` a release.
    """
    try:
        pairs = [*dict.fromkeys(map(parse_languages, filter(str.strip, choices.languages.split(","))))]
        if len(pairs) < 2:
            whole = read_test_set(
                files, replace(choices, languages="".join(map(_typed, pairs))), None, progress
            )
            if pairs or len(pairs := _pairs_in(whole, choices)) < 2:
                if not (always and all(whole.languages)):
                    return [whole]
                pairs = [whole.languages]
        limits.check(len(pairs), limits.PAIRS, "The files together", "language pairs")
        files, readings = unpack(files), []
        for done, pair in enumerate(pairs, 1):
            readings.append(_read_pair(files, choices, pair, pairs))
            progress(done, len(pairs))
        if not choices.languages and (lost := _in_no_pair(readings)):
            for reading in readings:
                reading.warnings.append(
                    f"Left out as in none of these pairs: {shorten(', '.join(lost), 300)}."
                )
    except InputError as error:
        return [Reading(errors=[str(error)])]
    return readings


def remarks(readings: list[Reading], kind: str) -> list[str]:
    """Their `errors` or `warnings`, each once, after the pairs that it is about."""
    about: dict[str, list[str]] = {}
    for reading in readings:
        for text in getattr(reading, kind):
            about.setdefault(text, []).append(str(reading.languages))
    return [text if len(of) == len(readings) else f"{', '.join(of)}: {text}" for text, of in about.items()]


def own_notes(notes: list[str]) -> list[str]:
    kept = (OF_OTHER_PAIRS.sub("", note).strip() for note in notes)
    return [note for note in kept if note and not note.endswith(":")]


def _in_no_pair(readings: list[Reading]) -> list[str]:
    """The files that every pair took for another's."""
    columns = [column for reading in readings for column in reading.columns]
    used = {column.file for column in columns if column.role != Role.IGNORE}
    return sorted({column.file for column in columns if column.language} - used)


def _typed(pair: Languages) -> str:
    return ":".join(pair)


def _read_pair(files: list[File], choices: Choices, pair: Languages, pairs: list[Languages]) -> Reading:
    sheets = dict(choices.sheets)
    own = [file for file in files if _is_for(pair_in_name(file.name), pair, pairs)]
    for file in (file for file in own if file.extension in WORKBOOKS):
        try:
            named = pairs_named_by(_picked(file.name, choices) or sheet_names(file))
        except InputError:
            continue  # Reading it says why.
        if fitting := [sheet for sheet, its in named.items() if _fits(its, pair, pairs)]:
            sheets[file.name] = fitting
        elif _picked(file.name, choices) and any(
            _fits(its, one, pairs) for its in named.values() for one in pairs
        ):
            return Reading(languages=pair, errors=[f"{file.name}: no chosen sheet is for this pair."])
    choices = replace(choices, languages=_typed(pair), sheets=sheets)
    reading = read_test_set(own, choices, in_release=True)
    # Only reading a file tells that it is all for other pairs, as with a TMX for each.
    foreign = {
        column.file
        for column in reading.columns
        if column.pairs and not any(_fits(its, pair, pairs) for its in column.pairs)
    }
    if foreign and any(c.role == Role.SOURCE and c.file not in foreign for c in reading.columns):
        reading = read_test_set([file for file in own if file.name not in foreign], choices, in_release=True)
    reading.warnings = own_notes(reading.warnings) + [NO_SOURCE] * (pair.source == UNKNOWN)
    return reading


def _picked(file: str, choices: Choices) -> list[str]:
    return next(filter(None, map(choices.sheets.get, keys_for(file))), [])


def _is_for(named: Languages | None, pair: Languages, pairs: list[Languages]) -> bool:
    """A file whose name gives no pair serves all of them."""
    if named is None or _fits(named, pair, pairs):
        return True
    return not (all(map(is_common_code, named)) or any(_fits(named, other, pairs) for other in pairs))


def _fits(named: Languages, pair: Languages, pairs: list[Languages]) -> bool:
    """A variant that is a pair of its own belongs to no other."""
    if not all(map(is_stated, filter(None, named))):
        return False
    if named.standard in (other.standard for other in pairs):
        return named.standard == pair.standard
    return names_pair(named, pair)


def _pairs_in(whole: Reading, choices: Choices) -> list[Languages]:
    """From a reading without languages: those that it could not choose between."""
    used = [column for column in whole.columns if column.role != Role.IGNORE]
    sources = with_role(used, Role.SOURCE)
    named = filter(None, (languages_in_name(column.file) for column in used))
    stated = [*(column.language for column in sources), *(pair.source for pair in named)]
    source = next(filter(is_stated, stated), UNKNOWN)
    # Systems' files may spell a pair otherwise, or be for some pairs only.
    leading = [column for column in sources if column.pairs] or used
    layouts = {column.file: column.layout for column in used if column.layout}
    sheets = (pairs_named_by(_picked(file, choices) or its.sheets) for file, its in layouts.items())
    for found in (
        whole.pairs,
        [pair for column in leading for pair in column.pairs],
        [pair for own in sheets if len(own) > 1 for pair in own.values()],
        _pairs_of_columns(used, source) if whole.errors else [],
    ):
        standard = (pair.standard for pair in found)
        pairs = [Languages(pair.source or source, pair.target) for pair in standard if pair.target]
        if len(pairs := [*dict.fromkeys(pairs)]) > 1:
            return pairs
    return []


def _pairs_of_columns(columns: list[Column], source: str) -> Iterator[Languages]:
    """Where a table's headers are only languages, the first is the source."""
    sources = {c.file: c.language for c in with_role(columns, Role.SOURCE) if is_stated(c.language)}
    texts = [column for column in with_role(columns, *TRANSLATIONS) if is_stated(column.language)]
    if not with_role(columns, Role.SOURCE):
        headed = reversed(with_role(columns, *TRANSLATIONS))
        sources = {column.file: code for column in headed if (code := code_of(column.label))}
        texts = [column for column in texts if sources.get(column.file, column.language) != column.language]
    referenced = {base_language(column.language) for column in with_role(texts, Role.REFERENCE)}
    for column in texts:
        # Systems may spell a language otherwise, and a name such as `Gemma (IT)` is no language.
        if column.role == Role.REFERENCE:
            yield Languages(sources.get(column.file, source), column.language)
        elif (base := base_language(column.language)) not in referenced and not (
            column.hinted and referenced
        ):
            yield Languages(sources.get(column.file, source), base)
