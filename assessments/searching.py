"""Finding rows by a part of their text."""

from django.db.models import Q


def contains(field: str, query: str) -> Q:
    # SQLite ignores case only in ASCII, so other letters are tried in their usual spellings.
    usual = (query, query.lower(), query.capitalize())
    spellings = {spelling.encode().lower().decode() for spelling in usual}
    return Q(*((f"{field}__icontains", spelling) for spelling in spellings), _connector=Q.OR)
