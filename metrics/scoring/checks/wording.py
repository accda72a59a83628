"""Translations that are empty or copied."""

from metrics.scoring.checks.base import Finding


def is_empty(source: str, translation: str) -> bool:
    return bool(source.strip()) and not translation.strip()


def untranslated(source: str, translation: str) -> Finding | None:
    if source == translation and len(source.split()) > 3:
        return Finding("untranslated", translation=[(0, len(translation))])
    return None
