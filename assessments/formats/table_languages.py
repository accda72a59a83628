"""What a table says about languages, in its headers or in its rows."""

from dataclasses import replace
from itertools import compress

from assessments.errors import InputError
from assessments.formats.languages import Languages, code_of, same_language
from assessments.formats.records import Column, Role
from assessments.formats.tables import Table, shorten, simplify

PAIR_HEADERS = ("lp", "langpair", "languagepair")
SOURCE_HEADERS = ("srclang", "sourcelang", "sourcelanguage")
TARGET_HEADERS = ("tgtlang", "trglang", "targetlang", "targetlanguage")


def use_language_headers(columns: list[Column], languages: Languages, *, has_source: bool) -> None:
    """Headers such as `en` and `German` tell source from reference."""
    coded = [(column, code) for column in columns if (code := code_of(column.name))]
    if not has_source and not languages.source and len(coded) == 2:
        languages = Languages(coded[0][1], coded[1][1])
    for column, code in coded:
        if not has_source and same_language(code, languages.source):
            column.role = Role.SOURCE
        elif same_language(code, languages.target):
            column.role = Role.REFERENCE
        elif has_source:
            continue  # a system whose name happens to be a language code
        elif languages.source:
            column.role = Role.IGNORE
        column.language = code


def keep_language_pair(table: Table, languages: Languages) -> Table:
    """Shared tasks publish all their language pairs in one table."""
    pairs = _pairs(table)
    found = set(pairs) - {Languages()}
    if len(found) < 2:
        return table
    fitting = {pair for pair in found if all(map(_is_language, pair, languages))}
    if len(fitting) > 1:  # pt_BR beside pt_PT
        fitting = {pair for pair in fitting if all(map(_is_variant, pair, languages))}
    if not fitting:
        listed = shorten(", ".join(sorted("-".join(filter(None, pair)) for pair in found)), 300)
        raise InputError(f"{table.file.name}: its rows are for {listed}. Give the languages to import.")
    kept = [pair in fitting or pair not in found for pair in pairs]
    return replace(table, rows=[*compress(table.rows, kept)], lines=[*compress(table.lines, kept)])


def _pairs(table: Table) -> list[Languages]:
    if (joined := table.find(PAIR_HEADERS)) is not None:
        return [Languages(*cell.strip().split("-", 1)) for cell in table.column(joined)]
    places = [table.find(SOURCE_HEADERS), table.find(TARGET_HEADERS)]
    if places == [None, None]:
        return []
    return [Languages(*("" if at is None else row[at].strip() for at in places)) for row in table.rows]


def _is_variant(cell: str, code: str) -> bool:
    return not cell or simplify(cell) == simplify(code)


def _is_language(cell: str, code: str) -> bool:
    """Whether a cell allows the language. One that is empty does not say."""
    return not cell or same_language(code_of(cell) or cell, code)
