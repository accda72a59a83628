"""Turns the columns of all files, with their roles settled, into one corpus."""

from dataclasses import replace

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import TRANSLATIONS, Column, Corpus, Role, Text, first_with_role, with_role
from assessments.formats.matching.alignment import align
from assessments.formats.matching.segments import same_text
from assessments.formats.names import clean_name, tidy
from assessments.formats.tables.grid import shorten


def assemble(columns: list[Column], stored: Corpus | None, notes: list[str]) -> Corpus:
    """With `stored`, the columns are texts or tags to add to that test set, and align with it."""
    columns = [*_stored_source(stored), *columns]
    sources = with_role(columns, Role.SOURCE)
    if not sources:
        raise InputError(
            "There is no source. Say which file or column has that role.", "Use --source or --role."
        )
    # A plain source gains nothing by leading, where another copy of it has ids.
    source = next((column for column in sources if column.keys and not stored), sources[0])
    limits.check(len(source.texts), limits.SEGMENTS, source.title, "segments")
    others = [column for column in columns if column is not source]
    source, *others = align([source, *others], len(stored.source) if stored else None)
    for copy in with_role(others, Role.SOURCE):
        check_same_source(copy, source)
    keys = source.keys or []
    notes += dict.fromkeys(column.note for column in others if column.note and column.note not in notes)
    corpus = Corpus(
        source.texts,
        documents=documents_of(source, others),
        domains=_labels(others, Role.DOMAIN),
        ids=[identifier for _, identifier in keys],
    )
    corpus.references, corpus.systems = (_translations(others, role) for role in TRANSLATIONS)
    for tags in with_role(others, Role.TAGS):
        _attach_tags(tags, corpus, stored or Corpus([]))
    for reference in corpus.references:  # WMT also enters human translations as systems
        if any(system.name == reference.name for system in corpus.systems):
            reference.name = f"{reference.name[:180]} (reference)"
    return corpus


def documents_of(source: Column, others: list[Column]) -> list[str]:
    """Each segment's among aligned columns, or none if no file says."""
    return _labels(others, Role.DOCUMENT) or [document for document, _ in source.keys or ()]


def _stored_source(stored: Corpus | None) -> list[Column]:
    if stored is None:
        return []
    documents = stored.documents or [""] * len(stored.source)
    keys = list(zip(documents, stored.ids, strict=True)) if any(stored.ids) else None
    return [
        Column("the test set", "source", Role.SOURCE, "", stored.source, keys),
        Column("the test set", "documents", Role.DOCUMENT, "", documents, keys),
    ]


def check_same_source(copy: Column, source: Column) -> None:
    for index, (text, original) in enumerate(zip(copy.texts, source.texts, strict=True)):
        absent = copy.lines and not copy.lines[index]  # as from a reference that covers a part
        if not (absent or same_text(text, original)):
            raise InputError(
                f"{copy.at(index)}: the source here is '{shorten(text)}', but in {source.title} "
                f"it is '{shorten(original)}'. A test set has one source."
            )


def _labels(columns: list[Column], role: Role) -> list[str]:
    column = first_with_role(columns, role)
    if column is None:
        return []
    column = replace(column, texts=[text.strip() for text in column.texts])
    column.check_lengths(limits.NAME_CHARACTERS, f"{role}'s name")
    return column.texts


def _translations(columns: list[Column], role: Role) -> list[Text]:
    found: dict[str, Column] = {}
    for column in with_role(columns, role):
        name = _name_of(column)
        # One and the same may come twice: files for one system each often repeat the reference.
        if found.setdefault(name, column).texts != column.texts:
            raise InputError(
                f"{found[name].title} and {column.title} are both named '{name}'. Give one another name."
            )
    return [Text(name, column.texts) for name, column in found.items()]


def _attach_tags(column: Column, corpus: Corpus, stored: Corpus) -> None:
    name = tidy(column.name)
    if name not in (text.name for text in corpus.translations):  # They may be for a stored text.
        corpus.systems += [Text(name, stored.whole(t).lines) for t in stored.translations if t.name == name]
    owners = [text for text in corpus.translations if text.name == name]
    if not owners or owners[0].lines != owners[-1].lines:
        names = dict.fromkeys(text.name for text in corpus.translations + stored.translations)
        raise InputError(
            f"{column.title}: these tags belong to no single reference or system. Give the file the same "
            f"stem as its text file, or name it after one of: {', '.join(names)}."
        )
    for text in owners:
        if text.tags is not None:
            raise InputError(f"{column.title}: '{text.name}' already has tags from another file.")
        text.tags = [" ".join(tags.split()) for tags in column.texts] if column.label else column.texts


def _name_of(column: Column) -> str:
    try:
        return clean_name(column.name, column.role)
    except InputError as error:
        raise InputError(f"{column.title}: {error}") from None
