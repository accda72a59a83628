"""Which of the texts in some files are new to a stored test set."""

import unicodedata
from collections import Counter

from assessments.errors import InputError
from assessments.formats.columns import TRANSLATIONS, Column, Corpus, Role, Text, with_role
from assessments.formats.guessing.mistakes import sample_step
from assessments.formats.names import tidy
from assessments.formats.tables.grid import shorten


def keep_new(corpus: Corpus, stored: Corpus, columns: list[Column], notes: list[str]) -> None:
    """Leave out of `corpus` what the test set has. `columns` are those that it was assembled from."""
    origins = {tidy(column.name): column for column in columns if column.role in TRANSLATIONS}
    texts_in = Counter(column.file for column in origins.values())
    known = []
    for text in corpus.translations:
        origin = origins.get(text.name)
        candidates = [each for each in stored.translations if each.name == text.name]
        if text in corpus.references or (origin and origin.unsure):  # A reference goes by many names.
            candidates += stored.references
        elif origin and texts_in[origin.file] > 1 and not candidates:  # It may have been renamed here.
            candidates = [each for each in stored.translations if each.name not in origins]
        if twin := _twin(text, candidates, stored):
            known.append(text.name if text.name == twin.name else f"{text.name} (here {twin.name})")
            _drop(text, corpus, origin)
            if text.tags not in (None, twin.tags):
                corpus.tagged.append(Text(twin.name, twin.lines, text.tags))
                notes += [f"The tags of {twin.name} replace those that it has."] * (twin.tags is not None)
    # A system's file often brings a copy of the reference, which must not change every score unasked.
    for text in list(corpus.references) if corpus.systems and stored.references else ():
        if (origin := origins.get(text.name)) and not origin.chosen:
            _drop(text, corpus, origin)
            notes.append(
                f"{origin.title} is left out, though it differs from the test set's references. "
                "To add it, give it the role of a reference. To correct one, replace that."
            )
    _check_names(corpus, stored)
    names = shorten(", ".join(known), 300)
    if not (corpus.translations or corpus.tagged):
        had = f": the test set already has {names}" if known else ""
        raise InputError(f"There is no new system, reference or tags in the files{had}.")
    if known and corpus.translations:
        notes.append(f"Left out, since the test set has the same texts: {names}.")
    if corpus.references and stored.references:
        total = len(corpus.references) + len(stored.references)
        notes.append(
            f"Scores will be computed again with {total} references, in every report too. "
            "Imported scores stay as they are."
        )


def choose_replacement(columns: list[Column], stored: Corpus, name: str) -> None:
    """Ignore all but the text that replaces this one: that of its name, or else the only one like it."""
    if name not in (text.name for text in stored.translations):
        raise InputError(f"The test set has no system or reference '{name}'.")
    role = Role.REFERENCE if name in (text.name for text in stored.references) else Role.SYSTEM
    texts = with_role(columns, *TRANSLATIONS)
    named = [column for column in texts if tidy(column.name) == name]
    found = named or with_role(texts, role) or texts
    if len(found) != 1:
        raise InputError(f"It takes one text to replace '{name}', not {len(found)}. Give one that name.")
    [new] = found
    for column in columns:
        if column.role == Role.TAGS and column.name in (name, new.name):
            column.name = name
        elif column.role in (*TRANSLATIONS, Role.TAGS):
            column.role = Role.IGNORE
    new.role, new.name = role, name


def _twin(text: Text, candidates: list[Text], stored: Corpus) -> Text | None:
    """The candidates are samples, and only one that fits so far is loaded whole."""
    sample = Text(text.name, text.lines[:: sample_step(len(text.lines))])
    alike = (stored.whole(each) for each in candidates if not _differences(sample, each))
    return next((each for each in alike if not _differences(text, each)), None)


def _drop(text: Text, corpus: Corpus, origin: Column | None) -> None:
    (corpus.references if text in corpus.references else corpus.systems).remove(text)
    if origin:
        origin.left_out = True


def _check_names(corpus: Corpus, stored: Corpus) -> None:
    taken = {text.name: text for text in stored.translations}
    for text in corpus.translations:
        if text.name in taken:
            numbers = _differences(text, stored.whole(taken[text.name]))
            raise InputError(
                f"The test set already has '{text.name}', with other texts on {len(numbers):,} of its "
                f"segments, from segment {numbers[0]}. Give this one another name, leave it out, "
                "or replace the stored one."
            )


def _differences(text: Text, other: Text) -> list[int]:
    """The first import may have normalised the accents."""

    def plain(line: str) -> str:
        return unicodedata.normalize("NFC", line.strip())

    pairs = enumerate(zip(text.lines, other.lines, strict=True), 1)
    return [number for number, (a, b) in pairs if a != b and plain(a) != plain(b)]
