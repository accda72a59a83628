"""WMT's rankings, five-way and pairwise. Rank 1 is best, and -1 is no answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations

from assessments.errors import InputError
from assessments.formats.csv_out import guard, unguard, write_csv
from assessments.formats.judged import Judged, JudgmentFile, Subject
from assessments.formats.languages import (
    UNKNOWN,
    Languages,
    code_of,
    is_code,
    may_be,
    three_letters,
    two_letters,
)
from assessments.formats.names import clean_name, match_system
from assessments.formats.numbers import whole_number
from assessments.formats.tables import Table, shorten

SEGMENT, JUDGE = ("srcindex", "segmentid"), ("judgeid", "judge")
HEADER = "srclang,trglang,srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id,system2rank,rankingID"
MOST_SYSTEMS = 10
MOST_COLLAPSED = 50

Rows = list[tuple[int, list[str]]]


def is_known(header: str) -> bool:
    return header in SEGMENT + JUDGE or bool(re.fullmatch(r"system\d+(id|rank)", header))


def read_rankings(table: Table, subject: Subject) -> JudgmentFile:
    """A ranking becomes a judgment for each pair of its systems."""
    segment_at, judge_at = table.require(SEGMENT), table.require(JUDGE)
    ranking_at = table.find(["rankingid"])
    numbers = [n for n in range(3, MOST_SYSTEMS + 1) if table.find([f"system{n}id"]) is not None]
    places = [(table.require([f"system{n}id"]), table.require([f"system{n}rank"])) for n in (1, 2, *numbers)]
    if table.short_row and len(table.short_row[1]) <= max(rank for _, rank in places):
        raise InputError(f"{table.file.at(table.short_row[0])}: the row ends before its last rank.")
    found = JudgmentFile()
    rows = _rows_in_language(table, subject, found)
    names = _Names({row[place] for _, row in rows for place, _ in places}, subject)
    systems, segment, rank = cache(names.systems), cache(subject.segment), cache(_rank)
    person = cache(lambda cell: clean_name(unguard(cell), "judge"))
    tied_before: set[tuple[object, ...]] = set()
    for line, row in rows:
        try:
            number, judge = segment(row[segment_at]), person(row[judge_at])
            groups = [(systems(row[name]), rank(row[at])) for name, at in places if rank(row[at])]
        except InputError as error:
            raise InputError(f"{table.file.at(line)}: {error}") from None
        # A pairwise file repeats `A+B` on several rows of one ranking; their tie is one judgment.
        ranking = row[ranking_at] if ranking_at is not None else line if numbers else None
        for group, _ in groups:
            if len(group) > 1 and (key := (ranking, number, judge, frozenset(group))) not in tied_before:
                tied_before.add(key)
                found.judgments += [Judged(number, a, b, judge, 0) for a, b in combinations(group, 2)]
        for (firsts, low), (seconds, high) in combinations(groups, 2):
            verdict = (low < high) - (low > high)
            found.judgments += [
                Judged(number, a, b, judge, verdict) for a in firsts for b in seconds if a != b
            ]
    if names.references:
        found.notes.append(f"Ranks of references were left out: {', '.join(sorted(names.references))}.")
    return found


def _rank(cell: str) -> int:
    """0 for no answer."""
    rank = whole_number(cell, "rank") if cell.strip() else -1
    if rank < 1 and rank != -1:
        raise InputError(f"the rank is {rank}. Ranks start at 1, and -1 is no answer.")
    return max(rank, 0)


class _Names:
    """`A+B` names two systems that had the same output, unless it is one system's name."""

    def __init__(self, cells: set[str], subject: Subject) -> None:
        self.subject = subject
        self.uses = Counter(part for cell in {c.strip() for c in cells} for part in set(cell.split("+")))
        self.references: set[str] = set()

    def systems(self, cell: str) -> list[str]:
        name = unguard(cell).strip()
        parts = name.split("+") if self._is_collapsed(name) else [name]
        references = {part for part in parts if self._is_reference(part)}
        self.references |= references
        return list(dict.fromkeys(self.subject.system(part) for part in parts if part not in references))

    def _is_collapsed(self, name: str) -> bool:
        parts, known = name.split("+"), self.subject.systems
        if match_system(name, known) or not all(parts) or len(parts) > MOST_COLLAPSED:
            return False
        # With no list of systems to go by, each part must turn up elsewhere or be named as WMT does.
        return self.subject.segments is not None or all(
            self.uses[part] > 1 or part in known or part.count(".") >= 3 for part in parts
        )

    def _is_reference(self, name: str) -> bool:
        named = name == "_ref" or match_system(name, self.subject.references)
        return (
            bool(named) and self.subject.segments is not None and not match_system(name, self.subject.systems)
        )


def _rows_in_language(table: Table, subject: Subject, found: JudgmentFile) -> Rows:
    """WMT publishes all language pairs in one file, and their systems share names."""
    rows = list(zip(table.lines, table.rows, strict=True))
    source, target = table.find(["srclang"]), table.find(["trglang"])
    if source is None or target is None:
        return rows
    pairs = {cells: Languages(*map(_code, cells)) for cells in {(r[source], r[target]) for _, r in rows}}
    fitting = {cells for cells, pair in pairs.items() if all(map(may_be, pair, subject.languages))}
    if len({pairs[cells] for cells in fitting}) != 1:
        listed = ", ".join(sorted({shorten("-".join(cells)) for cells in pairs})[:30])
        wanted = f"not {'-'.join(subject.languages)}" if not fitting else "so give the languages"
        raise InputError(f"{table.file.name}: these rankings are for {listed}, {wanted}.")
    found.languages = pairs[min(fitting)]
    kept = [(line, row) for line, row in rows if (row[source], row[target]) in fitting]
    if len(kept) < len(rows):
        found.notes.append(f"Rows for other language pairs were left out: {len(rows) - len(kept):,}.")
    return kept


def _code(cell: str) -> str:
    text = cell.strip()
    return two_letters(text) if is_code(text) else code_of(text) or UNKNOWN


def write_rankings(judgments: Iterable[Judged], languages: Languages) -> Iterator[str]:
    """The pairwise format, which has no way to mark a judgment that must not count."""
    source, target = map(three_letters, languages)
    name = cache(guard)
    usable = (each for each in judgments if not (each.spare or each.left_out))
    rows = (
        (
            *(source, target, each.segment, each.segment, name(each.evaluator)),
            *(name(each.system1), 2 if each.verdict < 0 else 1),
            *(name(each.system2), 2 if each.verdict > 0 else 1),
            number,
        )
        for number, each in enumerate(usable, 1)
    )
    return write_csv(HEADER.split(","), rows)
