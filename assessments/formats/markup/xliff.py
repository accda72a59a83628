"""XLIFF 1.2 and 2: a source and its target, in the <file>s of one language pair. Each is a document."""

from assessments.errors import InputError
from assessments.formats.columns import Column, Role
from assessments.formats.files import File
from assessments.formats.languages import Languages, spelling, variants_of

from . import xml
from .collector import Collector
from .xliff_units import Document, XliffSegment

# An engine returns a few texts as they are, such as "OK". More copies than this are work not yet done.
ENGINE_COPIES = 0.2


def read_xliff(file: File, languages: Languages) -> list[Column]:
    found, documents = Collector(file), _read_documents(file)
    chosen = _in_pair(documents, languages, file)
    source = found.column("source", Role.SOURCE, "", next(iter(_codes(chosen, 0)), ""))
    target = found.column("target", Role.SYSTEM, file.title, next(iter(_codes(chosen, 1)), ""))
    target.unsure = True
    for document in sorted(set(documents) - set(chosen), key=lambda document: document.line):
        found.notes.add(f"Files in {_pair_of(document)} are left out", document.line)
    for document in chosen:
        for what, lines in document.notes.items():
            found.notes.add(what, *lines)
        for segment in document.segments:
            key = found.unique((document.name, segment.id or str(len(source.texts) + 1)), segment.line)
            source.add(key, segment.source, segment.line)
            target.add(key, segment.target, segment.line)
    segments = [segment for document in chosen for segment in document.segments]
    for index in _untranslated(segments):
        target.texts[index] = ""
        found.notes.add(
            "Targets that only copy the source, untranslated, count as empty", segments[index].line
        )
    return [column for column in found.columns() if column is source or any(column.texts)]


def _read_documents(file: File) -> list[Document]:
    documents: dict[xml.Element, Document] = {}
    for unit in xml.elements(file, {"trans-unit", "unit"}):
        holder = next(unit.iterancestors("{*}file"), unit)
        if holder not in documents:
            documents[holder] = Document(file, holder)
        documents[holder].add(unit)
    return list(documents.values())


def _untranslated(segments: list[XliffSegment]) -> list[int]:
    """Where the target is a copy that waits for a translator. Tools leave MT output in the same states."""
    pending = {index: segment for index, segment in enumerate(segments) if segment.pending and segment.target}
    copies = [index for index, segment in pending.items() if segment.target.split() == segment.source.split()]
    return copies if len(copies) > ENGINE_COPIES * len(pending) else []


def _in_pair(documents: list[Document], languages: Languages, file: File) -> list[Document]:
    """The files of the user's pair, in either direction. One pair alone is no choice, and is taken."""
    for source, target in (languages, languages[::-1]):
        chosen = _in_language(_in_language(documents, 1, target), 0, source)
        if chosen or not documents:
            return chosen
    listed = ", ".join(dict.fromkeys(map(_pair_of, documents)))
    raise InputError(f"{file.name}: it holds several language pairs: {listed}. Give the one to import.")


def _in_language(documents: list[Document], side: int, wanted: str) -> list[Document]:
    names = _codes(documents, side)
    if len(names) < 2:
        return documents
    codes = {spelling(code) for code in variants_of(wanted, names)}
    return [each for each in documents if codes and spelling(each.languages[side]) in codes | {""}]


def _codes(documents: list[Document], side: int) -> dict[str, list[str]]:
    """The languages stated for the source (0) or the target (1), each with its documents' names."""
    codes: dict[str, str] = {}
    names: dict[str, list[str]] = {}
    for document in documents:
        if code := document.languages[side]:
            names.setdefault(codes.setdefault(spelling(code), code), []).append(document.name)
    return names


def _pair_of(document: Document) -> str:
    return ":".join(code[:20] or "?" for code in document.languages)
