"""A glossary as a table: which columns hold its terms, by their headings or else by what they hold."""

import re
from dataclasses import dataclass, field, replace
from functools import partial

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.guessing.table_languages import keep_language_pair, names_languages
from assessments.formats.languages import Languages, is_stated, language_in, may_be
from assessments.formats.tables.grid import Grid, shorten
from assessments.formats.tables.reading import DELIMITERS, read_table
from assessments.formats.tables.writing import unguard

from .concepts import Concept, Word, entries_of
from .headings import WORDS, Heading, Kind, heading_of, is_known
from .sides import Texts, codes_for, not_the_pair
from .terms import FORBIDDEN, YES, Entry

NO = {"", "false", "no", "n", "0", "-", "nein", "falsch", "non", "faux"}
TITLE_ROWS = 3
ADVICE = "Head them with their languages, such as en and de, or with source and target."


@dataclass
class Columns:
    sources: list[int]
    targets: list[int]
    languages: Languages = field(default_factory=Languages)


def read_entries(file: File, wanted: Languages, texts: Texts) -> tuple[list[Entry], Languages, list[str]]:
    """With the languages that the table names, and notes on how it was read."""
    table, headings = _read(file, wanted)
    if concepts := _concepts(_checked(table), headings):
        return *entries_of(file.name, concepts, wanted), table.notes
    table = _checked(keep_language_pair(table, wanted))
    columns = _by_heading(table, headings, wanted) or _by_content(table, headings, texts)
    if not any(columns.languages):
        columns.languages = table.languages
        if texts.are_swapped(table.columns[columns.sources[0]], table.columns[columns.targets[0]]):
            columns = Columns(columns.targets, columns.sources, Languages(*table.languages[::-1]))
            if table.layout.header_row:
                table.notes.append(
                    f"{file.name}: its sides are swapped, as the source has the other's terms."
                )
        if not all(map(may_be, columns.languages, wanted)):
            raise not_the_pair(file.name, wanted, table.languages)
    if not table.layout.header_row:
        source, target = (table.header[side[0]].lower() for side in (columns.sources, columns.targets))
        table.notes.append(
            f"{file.name} has no header that names its columns. The terms were taken from {source}, "
            f"and their translations from {target}{' and others' * (len(columns.targets) > 1)}."
        )
    return _entries(table, headings, columns, wanted), columns.languages, table.notes


def _read(file: File, wanted: Languages) -> tuple[Grid, list[Heading]]:
    known, delimiters = partial(is_known, wanted), _likeliest_first(file)
    bare = partial(read_table, replace(file, header_row=0), known, delimiters)
    try:
        table = read_table(file, known, delimiters)
        if not _has_pairs(table) and _is_header(table, headings := _headings(table, wanted), wanted):
            return table, headings
        table = bare()
    except InputError:
        table = bare()
        if not _has_pairs(table) and sum(known(column[-1]) for column in table.columns) > 1:
            raise  # Otherwise its last term was taken for a header without rows.
    headings = [Heading(Kind.UNKNOWN)] * len(table.header)
    if _has_pairs(table):
        table.header[2:4] = "source language", "target language"
        headings[:2] = Heading(Kind.SOURCE), Heading(Kind.TARGET)
    return table, headings


def _likeliest_first(file: File) -> str:
    """Every row of a glossary has its delimiter, while a sign that a space follows is rather text."""
    top = re.sub("[,;] ", "", file.data[:10_000].decode("latin-1")).splitlines()
    return "".join(sorted(DELIMITERS, key=lambda each: sum(each not in line for line in top)))


def _has_pairs(table: Grid) -> bool:
    """DeepL writes no header, and each row's two languages after its terms."""
    headed = table.layout.header_row and not all(map(language_in, table.header[2:4]))
    return not headed and sum(map(names_languages, table.columns[2:4])) == 2


def _checked(table: Grid) -> Grid:
    if table.error:
        raise InputError(table.error)
    return table


def _headings(table: Grid, wanted: Languages) -> list[Heading]:
    headings = [heading_of(text, wanted) for text in table.header]
    for at, (kind, _) in enumerate(headings):
        cells = table.columns[at]
        if kind in WORDS and any(cells) and not any(map(str.isalpha, "".join(cells[:200]) or "a")):
            headings[at] = Heading(Kind.CONCEPT)  # ID and No, rather than Indonesian and Norwegian
        elif kind == Kind.TARGET and at > 1 and {cell.lower() for cell in cells} <= YES | NO:
            headings[at] = Heading(Kind.NOTE)  # `Approved` may head translations, or a yes
        elif table.header[at].lower() == "usage" and Heading(Kind.FORBIDDEN) in headings:
            headings[at] = Heading(Kind.NOTE)  # Phrase's holds an example.
        elif (
            kind in (Kind.SOURCE, Kind.TARGET) and len(set(cells)) < len(cells) / 2 and names_languages(cells)
        ):
            headings[at] = Heading(Kind.LANGUAGE)
        elif kind in (Kind.SOURCE, Kind.TARGET) and "language" in table.header[at].lower():
            headings[at] = Heading(Kind.LANGUAGE) if names_languages(cells) else headings[at]
    return headings


def _is_header(table: Grid, headings: list[Heading], wanted: Languages) -> bool:
    """A row such as `source, Quelle` or `it, es` is a term. The lower it is, the less doubt it may leave."""
    said = {heading for heading in headings if heading.kind != Kind.UNKNOWN}
    if (row := table.layout.header_row or 0) <= 1:
        return bool(row) and len(said) > 1
    sides = {heading for heading in said if heading.kind in (*WORDS, Kind.LANGUAGE)}
    ours = {heading for heading, text in zip(headings, table.header, strict=True) if is_known(wanted, text)}
    return len(sides) > 1 and len(sides & ours) > (row > TITLE_ROWS + 1)


def _concepts(table: Grid, headings: list[Heading]) -> list[Concept]:
    """If it has a row for each term, with its concept and its language."""
    kinds = [heading.kind for heading in headings]
    if Kind.TARGET in kinds or not {Kind.CONCEPT, Kind.LANGUAGE, Kind.TERM} <= set(kinds):
        return []
    keys, codes, terms = (
        table.columns[kinds.index(kind)] for kind in (Kind.CONCEPT, Kind.LANGUAGE, Kind.TERM)
    )
    statuses = [table.columns[at] for at, kind in enumerate(kinds) if kind == Kind.STATUS]
    concepts: dict[str, Concept] = {}
    for row, key in enumerate(keys):
        word = Word(language_in(codes[row]), terms[row], any(FORBIDDEN.match(own[row]) for own in statuses))
        concepts.setdefault(key, (table.at(row), []))[1].append(word)
    return list(concepts.values())


def _by_heading(table: Grid, headings: list[Heading], wanted: Languages) -> Columns | None:
    words = {at: heading for at, heading in enumerate(headings) if heading.kind in WORDS}
    codes = [heading.language for heading in words.values() if heading.language]
    if not all(map(is_stated, wanted)) and len(set(codes)) == 2:
        return None
    coded = codes_for(wanted, codes)
    sides = [[at for at, heading in words.items() if heading.language in own] for own in coded]
    plain = {at: kind for at, (kind, language) in words.items() if not language}
    # Beside languages, `Source` says where a term was found.
    for kinds in ((Kind.SOURCE, Kind.TARGET), (Kind.TERM, Kind.TERM), (Kind.TARGET, Kind.SOURCE)):
        for side, kind in zip(sides, kinds, strict=True):
            if not side:
                side += [at for at in plain if plain[at] == kind][: 1 if kind == Kind.TERM else None]
                plain = {at: plain[at] for at in plain if at not in side}
    if not all(sides):
        if len(set(codes)) > 1 or (codes and not any(coded) and all(map(is_stated, wanted))):
            raise not_the_pair(table.file.name, wanted, codes)
        return None
    for at in (at for at in plain if plain[at] == Kind.SYNONYM):
        name = table.header[at].lower()
        own = [side for side in sides if max((each for each in words if each < at), default=-1) in side]
        for side in (
            sides[:1] if "source" in name else sides[1:] if "target" in name or "transl" in name else own
        ):
            side.append(at)
    return Columns(sides[0], sides[1], Languages(*(min(own, default="") for own in coded)))


def _by_content(table: Grid, headings: list[Heading], texts: Texts) -> Columns:
    name = table.file.name
    candidates = [
        at
        for at, heading in enumerate(headings[: -1 if len(table.layout.read) > 1 else None])
        if heading.kind in (*WORDS, Kind.UNKNOWN) and any(map(str.isalpha, "".join(table.columns[at])))
    ]
    if len(candidates) < 2:
        raise InputError(f"{name}: a glossary needs a column of terms and a column of their translations.")
    for at in candidates[2:]:
        if any(map(FORBIDDEN.match, table.columns[at])) and len(set(table.columns[at])) < 10:
            headings[at] = Heading(Kind.STATUS)
            candidates.remove(at)
    if len(candidates) == 2:
        return Columns(candidates[:1], candidates[1:])
    counts = {at: texts.count(table.columns[at]) for at in candidates}
    source = max(candidates, key=lambda at: counts[at][0])
    best = max(counts[at][1] for at in candidates if at != source)
    if not (counts[source][0] and best):
        found = shorten(", ".join(table.columns[at][0] for at in candidates), 100)
        raise InputError(f"{name}: it is unclear which columns hold the terms ({found}). {ADVICE}")
    return Columns([source], [at for at in candidates if at != source and counts[at][1] > best / 4])


def _entries(table: Grid, headings: list[Heading], columns: Columns, wanted: Languages) -> list[Entry]:
    cells = [list(map(unguard, column)) for column in table.columns]
    banned: list[int] = []  # columns of forbidden terms
    flags: dict[int, list[list[bool]]] = {target: [] for target in columns.targets}
    for at, (kind, _) in enumerate(headings):
        if kind in (Kind.STATUS, Kind.FORBIDDEN) and (targets := _targets_of(at, headings, columns, wanted)):
            values = [cell.strip().lower() for cell in cells[at]]
            if kind == Kind.FORBIDDEN and not all(
                value in YES | NO or FORBIDDEN.match(value) for value in values
            ):
                banned.append(at)
                continue
            marked = [bool(FORBIDDEN.match(v)) or (kind == Kind.FORBIDDEN and v in YES) for v in values]
            for target in targets:
                flags[target].append(marked)
    kept = [cells[at] for at, heading in enumerate(headings) if heading.kind == Kind.KEEP]
    keys = next((cells[at] for at, heading in enumerate(headings) if heading.kind == Kind.CONCEPT), None)
    entries: list[Entry] = []
    for row in range(len(table)):
        entry = Entry(table.at(row), [cells[at][row] for at in columns.sources])
        entry.forbidden += [cells[at][row] for at in banned]
        for at, own in flags.items():
            (entry.forbidden if any(marked[row] for marked in own) else entry.allowed).append(cells[at][row])
        if any(column[row].strip().lower() in YES for column in kept):
            entry.allowed += entry.sources
        if row and keys and keys[row] and keys[row] == keys[row - 1] and not entry.is_whole:
            entries[-1].add(entry)  # Phrase gives a concept's synonyms in further rows.
        else:
            entries.append(entry)
    return entries


def _targets_of(at: int, headings: list[Heading], columns: Columns, wanted: Languages) -> list[int]:
    """What a status is about: its language, the whole row if it is alone, or else the column before it."""
    kind, language = headings[at]
    if language:
        return columns.targets if may_be(language, wanted.target) else []
    if headings.count(Heading(kind)) == 1:
        return columns.targets
    before = max((each for each in range(at) if headings[each].kind in WORDS), default=-1)
    return [before] if before in columns.targets else []
