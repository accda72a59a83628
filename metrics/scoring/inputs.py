"""The files that `evalsite score` is given, read and lined up."""

import argparse
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from assessments.errors import InputError
from assessments.formats.columns import TRANSLATIONS, Column, Role, with_role
from assessments.formats.files import MARKUP, File, load
from assessments.formats.glossaries.terms import Glossary
from assessments.formats.guessing import accents
from assessments.formats.languages import parse_languages
from assessments.formats.plain.lines import Lines, check_lengths, equalize, read_lines, tab_columns
from assessments.formats.plain.tags import find_owner, read_tags


@dataclass
class Inputs:
    references: list[list[str]]
    systems: dict[str, list[str]]
    sources: list[str]
    counts: dict[str, list[int]] = field(default_factory=dict)  # of an n-best list's candidates
    reference_tags: list[list[str]] | None = None
    tags: dict[str, list[str]] | None = None
    documents: list[str] = field(default_factory=list)
    glossary: Glossary | None = None
    notes: list[str] = field(default_factory=list)

    def candidates(self, name: str) -> tuple[list[list[str]], list[list[str]] | None]:
        """An n-best list's texts and tags, by segment."""

        def group(lines: list[str]) -> list[list[str]]:
            remaining = iter(lines)
            return [list(islice(remaining, count)) for count in self.counts[name]]

        return group(self.systems[name]), group(self.tags[name]) if self.tags else None


def read_inputs(options: argparse.Namespace) -> Inputs:
    files = [
        load(argument, role, options.encoding) for role in TRANSLATIONS for argument in getattr(options, role)
    ]
    source = [load(options.source, Role.SOURCE, options.encoding)] if options.source else []
    notes = [note for file in [*source, *files] for note in file.encoding_notes()]
    counts = {}
    if options.nbest:
        first = len(options.reference)
        lists = [_read_nbest(file) for file in files[first:]]
        counts = {file.title: found for file, (_, found) in zip(files[first:], lists, strict=True)}
        given = [(file.name, _read_role(file, options)) for file in [*source, *files[:first]]]
        texts = [*equalize(given, len(lists[0][1])), *(lines for lines, _ in lists)]
        sources, documents = texts.pop(0) if source else [], list[str]()
    elif options.documents or any(file.extension in MARKUP for file in [*source, *files]):
        files, texts, sources, documents = _read_with_documents([*source, *files], options)
    else:
        texts = equalize([(file.name, _read_text(file)) for file in [*source, *files]])
        sources, documents = texts.pop(0) if source else [], []
    first = sum(file.role == Role.REFERENCE for file in files)
    if not (first or sources):
        raise InputError("There is nothing to score against. Give --reference, --source or both.")
    names = [file.title for file in files[first:]]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two systems are called {repeated[0]}. Tell them apart with NAME=FILE.")
    if options.normalize:
        sources, *texts = (accents.normalize(lines) for lines in [sources, *texts])
    elif options.normalize is None and (
        cause := accents.mixed_accents(zip((file.name for file in files), texts, strict=True))
    ):
        raise InputError(f"{cause} Give --normalize to compose them, or --no-normalize to leave them.")
    inputs = Inputs(texts[:first], dict(zip(names, texts[first:], strict=True)), sources, counts)
    inputs.documents, inputs.notes = documents, notes
    if options.glossary:
        inputs.glossary = _read_glossary(options, sources, texts)
        notes += inputs.glossary.notes
    if options.tags:
        tags = _read_all_tags([load(path, encoding=options.encoding) for path in options.tags], files, texts)
        inputs.reference_tags, inputs.tags = tags[:first], dict(zip(names, tags[first:], strict=True))
    return inputs


def _read_glossary(options: argparse.Namespace, sources: list[str], texts: list[list[str]]) -> Glossary:
    # Imported late, as the other formats' readers are.
    from assessments.formats.glossaries.reading import read_glossary
    from assessments.formats.glossaries.sides import Texts

    file = load(options.glossary, encoding=options.encoding)
    return read_glossary(file, parse_languages(options.languages), Texts(sources, chain(*texts)))


def _read_with_documents(
    files: list[File], options: argparse.Namespace
) -> tuple[list[File], list[list[str]], list[str], list[str]]:
    """As an import would: a file for each translation, and their lines, the source's and the documents."""
    # Imported late, so that plain files need none of the other formats' readers.
    from assessments.formats.matching.alignment import align
    from assessments.formats.test_sets.assembly import check_same_source, documents_of
    from assessments.formats.test_sets.reading import read_columns

    languages = parse_languages(options.languages)
    texts: list[tuple[File, Column]] = []
    others: list[Column] = []
    for file in files:
        if file.extension not in MARKUP:
            texts.append((file, Column(file.name, "", Role(file.role), file.title, _read_text(file))))
        elif options.tags and file.role != Role.SOURCE:
            raise InputError(f"--tags goes with plain text files. For {file.name}, give --tagger.")
        else:
            found = read_columns(file, None, languages, "")
            texts += [(replace(file, label=c.name), c) for c in found if c.role == file.role]
            others += [column for column in found if column.role in (Role.SOURCE, Role.DOCUMENT)]
    if options.documents:
        found = read_columns(load(options.documents, Role.DOCUMENT, options.encoding), None, languages, "")
        if not any(column.role == Role.DOCUMENT for column in found):
            raise InputError(f"{options.documents} names no documents. Give one on each line.")
        others = [*(column for column in found if column.role == Role.DOCUMENT), *others]
    columns = [*(column for _, column in texts), *others]
    sources = with_role(columns, Role.SOURCE)
    lead = next((column for column in sources if column.keys), (sources or columns)[0])
    lead, *aligned = align([lead, *columns])
    if options.source:
        for copy in with_role(aligned, Role.SOURCE):
            check_same_source(copy, lead)
    kept = [(file, own) for (file, _), own in zip(texts, aligned, strict=False) if file.role != Role.SOURCE]
    lines = [column.texts for _, column in kept]
    return [file for file, _ in kept], lines, lead.texts if sources else [], documents_of(lead, aligned)


def _read_role(file: File, options: argparse.Namespace) -> list[str]:
    """One file's text, for where there is no other to line it up with."""
    if file.extension not in MARKUP:
        return _read_text(file)
    from assessments.formats.test_sets.reading import read_columns

    found = with_role(read_columns(file, None, parse_languages(options.languages), ""), Role(file.role))
    if len(found) != 1:
        raise InputError(f"With --nbest, {file.name} must hold one {file.role}, not {len(found)}.")
    return found[0].texts


def _read_text(file: File) -> list[str]:
    lines = read_lines(file)
    if (columns := tab_columns(lines)) > 1:
        raise InputError(
            f"{file.name}: tabs split each of its lines into {columns} columns, such as several references "
            "or an id and a text. Give each text a file of its own, as `cut -f1` does."
        )
    return lines


def _read_all_tags(tag_files: list[File], files: list[File], texts: list[list[str]]) -> list[list[str]]:
    # One file may be given twice, as a reference and as a system, and then has one set of tags.
    titles = {file.name: file.title for file in files}
    owned: dict[str, File] = {}
    for tag_file in tag_files:
        try:
            owner = list(titles)[find_owner(tag_file, list(titles.items()))]
        except InputError:
            continue  # Harmless, as with `--tags tags/*` and a few systems: no text may go without.
        if owned.setdefault(owner, tag_file).name != tag_file.name:
            raise InputError(f"Both {owned[owner].name} and {tag_file.name} hold tags for {owner}.")
    if untagged := [name for name in titles if name not in owned]:
        raise InputError(
            f"There are no tags for {', '.join(untagged)}. Give each text a tags file with its stem."
        )
    return [
        equalize([(owned[file.name].name, read_tags(owned[file.name]))], len(lines))[0]
        for file, lines in zip(files, texts, strict=True)
    ]


def _read_nbest(file: File) -> tuple[list[str], list[int]]:
    """Moses's `INDEX ||| TEXT ||| ...`: all candidates, and how many each segment has."""
    texts: list[str] = []
    counts: list[int] = []
    for number, line in enumerate(Lines(file), 1):
        if not line.strip():
            continue
        index, *fields = (part.strip() for part in line.split("|||"))
        if fields and index == str(len(counts)):
            counts.append(0)
        elif not (fields and counts and index == str(len(counts) - 1)):
            expected = f"{len(counts) - 1} or {len(counts)}" if counts else "0"
            raise InputError(f"{file.at(number)}: expected “INDEX ||| TEXT” with the index {expected}.")
        counts[-1] += 1
        texts.append(fields[0])
    if not texts:
        raise InputError(f"There is no text in {file.name}.")
    check_lengths(texts, file.name, "candidate")
    return texts, counts
