"""A glossary as CSV, which reads back the same."""

from collections.abc import Iterator

from assessments.formats.tables.writing import guard, write_csv

from .terms import Glossary


def write_glossary(glossary: Glossary) -> Iterator[str]:
    source, target = glossary.languages
    rows = (
        (guard(term.source), guard(text), status)
        for term in glossary.terms
        for status, texts in (("allowed", term.allowed), ("forbidden", term.forbidden))
        for text in texts
    )
    return write_csv([source or "source", target or "target", "status"], rows)
