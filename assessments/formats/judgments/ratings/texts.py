"""The texts in a file that has them beside its ratings: as a test set, or held against a stored one."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Column, Key, Role
from assessments.formats.guessing.table_columns import role_of
from assessments.formats.languages import SeveralPairs
from assessments.formats.matching.mentions import Mentions
from assessments.formats.matching.segments import IdKind, describe, quoted, same_text
from assessments.formats.tables.grid import Grid

from .records import REFERENCE, Reader

HUMAN = re.compile(r"Human-[A-Z](\.0)?")  # The references of WMT20.
MARK = re.compile("</?v>")
BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def as_cell(text: str) -> str:
    """What a TSV file with marks can hold of a text. Every character keeps its place."""
    return BREAK.sub(" ", MARK.sub(lambda mark: mark[0].upper(), text))


class Copies:
    """Of texts that a file repeats, and not always alike."""

    def __init__(self) -> None:
        self.first: dict[Key, str] = {}
        self.seen: Counter[Key] = Counter()
        self.counts: dict[Key, Counter[str]] = {}  # only where they differ

    def add(self, key: Key, text: str) -> None:
        first = self.first.setdefault(key, text)
        if key in self.counts or text != first:
            self.counts.setdefault(key, Counter({first: self.seen[key]}))[text] += 1
        self.seen[key] += 1

    def of(self, key: Key) -> list[str]:
        """The commonest first. Annotation tools add a space to mark, so of those the shortest."""
        if key not in self.counts:
            return [self.first.get(key, "")]
        commonest = max(self.counts[key].items(), key=lambda copy: (copy[1], -len(copy[0])))[0]
        return sorted(self.counts[key], key=lambda text: (not same_text(text, commonest), len(text)))


class Texts:
    def __init__(self, table: Grid) -> None:
        self.table = table
        self.rows: dict[Key, int] = {}  # each segment's first, in the order of the test set
        self.domains: dict[Key, str] = {}
        self.sources = Copies()
        self.systems: dict[str, Copies] = defaultdict(Copies)
        self.ratings: Counter[str] = Counter()  # by system

    def columns(self) -> list[Column]:
        table, keys = self.table, list(self.rows)
        if table.error or not keys:
            raise SeveralPairs(table.error or f"{table.file.name}: there are no texts in it.", table.pairs)
        limits.check(len(self.systems), limits.COLUMNS, table.file.name, "systems")
        limits.check(len(self.systems) * len(keys), limits.CELLS, table.file.name, "cells")
        lines, note = array("I", (table.lines[row] for row in self.rows.values())), " ".join(table.notes)

        def column(label: str, role: Role, texts: list[str], language: str = "") -> Column:
            return Column(table.file.name, label, role, label, texts, keys, lines, language, note=note)

        source, target = table.languages.standard
        columns = [column("source", Role.SOURCE, [self.sources.of(key)[0] for key in keys], source)]
        if self.domains:
            columns.append(column("domain", Role.DOMAIN, [self.domains[key] for key in keys]))
        for name, own in self.systems.items():
            human = REFERENCE.fullmatch(name) or HUMAN.fullmatch(name) or role_of(name) == Role.REFERENCE
            role = Role.REFERENCE if human else Role.SYSTEM
            columns.append(column(name, role, [own.of(key)[0] for key in keys], target))
            columns[-1].ratings = self.ratings[name]
            if lacking := len(keys) - len(own.first):
                columns[-1].note = (
                    f"{table.file.name} lacks {lacking:,} of the {len(keys):,} translations of '{name}'. "
                    "They are left empty" + ("." if human else ", which lowers its metric scores.")
                )
        return columns

    def numbers(self, reader: Reader, wanted: Collection[Key]) -> dict[Key, int]:
        """The test set's segment for each of these."""
        keys, test_set = [key for key in self.rows if key in wanted], reader.test_set
        reader.found.has_texts = True
        if not keys:
            return {}
        table = replace(self.table, lines=array("I", (self.table.lines[self.rows[key]] for key in keys)))
        documents, ids = zip(*keys, strict=True)
        sources = [as_cell(self.sources.of(key)[0]) for key in keys]
        alike = replace(
            test_set,
            stored=lambda field: list(map(as_cell if field == "source" else str, test_set.stored(field))),
        )
        mentions = Mentions(table, ids, documents, sources, IdKind.IDS)
        return dict(zip(keys, reader.found.numbers(mentions, alike), strict=True))

    def stored(self, reader: Reader, name: str, key: Key, segment: int) -> str | None:
        """The test set's text, which must be the one that was rated."""
        stored, copies = reader.text(reader.system(name), segment), self.systems[name].of(key)
        if stored is None or stored in copies or any(same_text(as_cell(stored), as_cell(c)) for c in copies):
            return stored
        raise InputError(
            f"'{name}' has {quoted(copies[0], stored)} for {describe(key)}, but in the test set it has "
            f"{quoted(stored, copies[0])}. The ratings are of other translations."
        )


def is_left_out(reader: Reader, name: str) -> bool:
    """Counts one rating."""
    left_out = reader.test_set.taken_as.get(name) == ""
    reader.remarks["Left out with their systems"] += left_out
    return left_out
