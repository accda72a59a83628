"""WMT's rankings, five-way and pairwise. Rank 1 is best, and -1 is no answer."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

from assessments.errors import InputError
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.names import clean_name, match_system
from assessments.formats.tables.grid import Grid, simplify
from assessments.formats.tables.numbers import whole_number
from assessments.formats.tables.writing import unguard

JUDGE = ("judgeid", "judge")
MOST_SYSTEMS = 10
MOST_COLLAPSED = 50


def is_known(header: str) -> bool:
    return bool(re.fullmatch(r"judgeid|system\d+(id|rank)", simplify(header)))


def read_rankings(table: Grid, segments: list[int], test_set: StoredTestSet) -> Iterator[tuple[Any, ...]]:
    """A ranking becomes a segment, two systems, a judge and a verdict for each pair in it."""
    judges, rankings = table.columns[table.require(JUDGE)], table.column(["rankingid"])
    numbers = [n for n in range(3, MOST_SYSTEMS + 1) if table.find([f"system{n}id"]) is not None]
    places = [(table.require([f"system{n}id"]), table.require([f"system{n}rank"])) for n in (1, 2, *numbers)]
    if table.short_row and len(table.short_row[1]) <= max(rank for _, rank in places):
        raise InputError(f"{table.file.at(table.short_row[0])}: the row ends before its last rank.")
    columns = [(table.columns[name], table.columns[rank]) for name, rank in places]
    names = _Names({cell for cells, _ in columns for cell in cells}, test_set)
    systems, rank = cache(names.systems), cache(_rank)
    person = cache(lambda cell: clean_name(unguard(cell), "judge"))
    tied_before: set[tuple[object, ...]] = set()
    for row, number in enumerate(segments):
        try:
            judge = person(judges[row])
            groups = [(systems(ids[row]), rank(ranks[row])) for ids, ranks in columns if rank(ranks[row])]
        except InputError as error:
            raise InputError(f"{table.at(row)}: {error}") from None
        # A pairwise file repeats `A+B` on several rows of one ranking; their tie is one judgment.
        ranking = rankings[row] if rankings else row if numbers else None
        for group, _ in groups:
            if len(group) > 1 and (key := (ranking, number, judge, frozenset(group))) not in tied_before:
                tied_before.add(key)
                yield from ((number, a, b, judge, 0) for a, b in combinations(group, 2))
        for (firsts, low), (seconds, high) in combinations(groups, 2):
            verdict = (low < high) - (low > high)
            yield from ((number, a, b, judge, verdict) for a in firsts for b in seconds if a != b)
    if names.references:
        table.notes.append(f"Ranks of references were left out: {', '.join(sorted(names.references))}.")


def _rank(cell: str) -> int:
    """0 for no answer."""
    rank = whole_number(cell, "rank") if cell.strip() else -1
    if rank < 1 and rank != -1:
        raise InputError(f"the rank is {rank}. Ranks start at 1, and -1 is no answer.")
    return max(rank, 0)


class _Names:
    """`A+B` names two systems that had the same output, unless it is one system's name."""

    def __init__(self, cells: set[str], test_set: StoredTestSet) -> None:
        self.test_set = test_set
        self.uses = Counter(part for cell in {c.strip() for c in cells} for part in set(cell.split("+")))
        self.references: set[str] = set()

    def systems(self, cell: str) -> list[str]:
        name = unguard(cell).strip()
        parts = name.split("+") if self._is_collapsed(name) else [name]
        references = {part for part in parts if self._is_reference(part)}
        self.references |= references
        return list(dict.fromkeys(self.test_set.system(part) for part in parts if part not in references))

    def _is_collapsed(self, name: str) -> bool:
        parts, known = name.split("+"), self.test_set.systems
        if self.test_set.find_system(name) or not all(parts) or len(parts) > MOST_COLLAPSED:
            return False
        # With no list of systems to go by, each part must turn up elsewhere or be named as WMT does.
        return self.test_set.has_texts or all(
            self.uses[part] > 1 or part in known or part.count(".") >= 3 for part in parts
        )

    def _is_reference(self, name: str) -> bool:
        named = name == "_ref" or match_system(name, self.test_set.references)
        return bool(named) and self.test_set.has_texts and not self.test_set.find_system(name)
