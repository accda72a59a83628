"""What a table says about languages, in its headers or in its rows."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import repeat

from assessments.errors import InputError
from assessments.formats.columns import Column, Role, with_role
from assessments.formats.languages import (
    Languages,
    base_language,
    closest,
    closest_pairs,
    code_of,
    is_one_of,
    language_in,
    may_be,
    pair_of,
    same_language,
)
from assessments.formats.tables.grid import Grid, shorten

PAIR_HEADERS = ("lp", "langpair", "languagepair", "langs", "languages", "direction")
SOURCE_HEADERS = ("srclang", "srclanguage", "sourcelang", "sourcelanguage", "sourcelocale")
TARGET_HEADERS = ("tgtlang", "trglang", "tgtlanguage", "targetlang", "targetlanguage", "targetlocale")
EITHER_HEADERS = ("lang", "language", "locale")
WMT_DOCUMENT = "_#_"  # as in en-de_DE_#_news_#_name
AFFIXES = (
    re.compile(r"(?P<rest>.+?)\s*[(\[](?P<language>.+)[)\]]"),
    re.compile(r"(?P<rest>.+?)[\s_.:-]+(?P<language>[A-Za-z]+(?:[-_][A-Za-z]{2,4})?)"),
    re.compile(r"(?P<language>[A-Za-z]+(?:[-_][A-Z][A-Za-z]{1,3})?)[\s_.:-]+\(?(?P<rest>.+?)\)?"),
)
DEPARTMENTS = {"IT", "HR", "PR", "BI", "UK", "EU"}  # Sheets of these names are hardly languages.
SAMPLE = 200


def split_language(header: str) -> list[tuple[str, str]]:
    """Each way to read `Source (English)`, `ref_de` or `German reference` as a heading and a language."""
    matches = filter(None, (pattern.fullmatch(header[:200]) for pattern in AFFIXES))
    return [(match["rest"], code) for match in matches if (code := code_of(match["language"]))]


def names_languages(cells: list[str]) -> bool:
    """A column headed `Source language` may name the language, or hold the texts."""
    filled = [cell[:80] for cell in cells[:: len(cells) // SAMPLE + 1] if cell.strip()]
    named = {cell for cell in set(filled) if language_in(cell) or pair_of(cell).target}
    return sum(cell in named for cell in filled) > len(filled) / 2


def use_language_headers(columns: list[Column], languages: Languages, *, has_source: bool) -> None:
    """Headers such as `en` and `German` tell source from reference."""
    coded = [(column, code) for column in columns if (code := header_language(column.name, languages))]
    if not has_source and not languages.source and len(coded) == 2:
        languages = Languages(coded[0][1], coded[1][1])
    # A system may be called `it` or `MS`, but hardly beside a column called `de` or `DE` respectively.
    cases = {
        code[:2].isupper() for column, code in coded if column.name == code and is_one_of(code, languages)
    }
    sources = closest([code for _, code in coded], languages.source, exact=True) if languages.source else ()
    for column, code in coded:
        by_code = len(coded) == len(columns) or code[:2].isupper() in cases
        if not has_source and code in sources:
            column.role = Role.SOURCE
        elif by_code or len(column.name) > 3 or same_language(code, languages.target):
            column.role = Role.REFERENCE
        else:
            continue
        column.language, column.hinted = code, True


def use_language_affixes(columns: list[Column]) -> None:
    """Beside references in several languages, `deepl_de` and `DeepL German` are in one of them."""
    references = with_role(columns, Role.REFERENCE)
    targets = {base_language(column.language) for column in references if column.language}
    for column in with_role(columns, Role.SYSTEM) if len(targets) > 1 else ():
        for _, code in split_language(column.label):
            if not column.language and base_language(code) in targets:
                column.language, column.hinted = code, True


def header_language(header: str, languages: Languages) -> str:
    return header if is_one_of(header, languages) else code_of(header)


def pairs_named_by(names: Iterable[str]) -> dict[str, Languages]:
    """For those sheets or folders whose names give a pair, or a target language."""
    found = {name: pair for name in names if (pair := _named_by(name)).target}
    return found if found.keys() - DEPARTMENTS else {}


def _named_by(name: str) -> Languages:
    source, target = pair = pair_of(name)
    return pair if source.lower() != target.lower() else Languages("", code_of(name.strip()))  # or de-de


def own_sheets(table: Grid, languages: Languages) -> tuple[str, ...]:
    """Those to read in place of any that their names give to another pair. Empty if the table will do."""
    named = pairs_named_by(table.file.sheets or table.layout.sheets)
    if len(named) < 2 or not languages.target:
        return ()
    fitting = closest_pairs(set(named.values()), languages)
    own = tuple(name for name, pair in named.items() if pair in fitting)
    others = [name for name in table.layout.read if name in named and name not in own]
    # A sheet may serve the opposite direction, and one called `MS` may be a system's.
    lost = (not (name.isupper() or all(map(may_be, reversed(named[name]), languages))) for name in others)
    if not own and any(lost):
        listed = shorten(", ".join(named), 300)
        raise InputError(f"{table.file.name}: its sheets are for {listed}, not {languages}.")
    return own if others else ()


def keep_language_pair(table: Grid, languages: Languages) -> Grid:
    """Shared tasks publish all their language pairs in one table."""
    pairs = _pairs(table, languages)
    found = set(pairs) - {Languages()}
    if len(found) < 2:
        return replace(table, languages=next(iter(found), Languages()))
    fitting = closest_pairs(found, languages)
    if len({pair.standard for pair in fitting}) != 1:
        listed = shorten(", ".join(sorted(map(str, found))), 300)
        advice = f", not {languages}." if not fitting else ". Give the languages to import."
        error = table.error or f"{table.file.name}: its rows are for {listed}{advice}"
        return replace(table, error=error, pairs=[pair for pair in dict.fromkeys(pairs) if pair in fitting])
    kept = table.only([pair in fitting or pair not in found for pair in pairs])
    notes = [f"{table.file.name}: rows for other language pairs are left out: {len(table) - len(kept):,}."]
    return replace(kept, languages=min(fitting), notes=table.notes + notes * (len(kept) < len(table)))


def _pairs(table: Grid, languages: Languages) -> list[Languages]:
    """Each row's, or none if the table does not say."""
    joined, sources, targets = (
        _language_column(table, headers) for headers in (PAIR_HEADERS, SOURCE_HEADERS, TARGET_HEADERS)
    )
    if joined:
        return list(map(cache(_pair), joined))
    if not targets and (either := _language_column(table, EITHER_HEADERS)):
        named = {language_in(cell) for cell in set(either)} - {""}
        targets = None if all(same_language(code, languages.source) for code in named) and named else either
    if sources or targets:
        pair = cache(lambda *cells: Languages(*(language_in(cell) or cell.strip() for cell in cells)))
        return list(map(pair, sources or repeat(""), targets or repeat("")))
    documents = table.column(["docid"])
    if documents and WMT_DOCUMENT in documents[0]:
        return list(map(cache(_pair), (cell.partition(WMT_DOCUMENT)[0] for cell in documents)))
    # Sheets called IT and HR are no languages, unless another is called DE.
    sheets = {name: _pair(name) for name in table.layout.read}
    if len(sheets) > 1 and any(same_language(pair.target, languages.target) for pair in sheets.values()):
        return list(map(sheets.__getitem__, table.columns[-1]))
    return []


def _language_column(table: Grid, headers: tuple[str, ...]) -> list[str] | None:
    cells = table.column(headers)
    return cells if cells and names_languages(cells) else None


def _pair(cell: str) -> Languages:
    pair = pair_of(cell)
    return pair if pair.target else Languages("", language_in(cell) or cell.strip())
