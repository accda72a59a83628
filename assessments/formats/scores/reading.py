"""Segment scores from other tools, matched to a test set's systems and segments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import PureWindowsPath

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import only_file
from assessments.formats.files import File
from assessments.formats.matching.mentions import (
    SEGMENT_HEADERS,
    Mentions,
    StoredTestSet,
    column_holding,
    is_mention,
    rows_for,
)
from assessments.formats.names import match_system, tidy, unknown_system
from assessments.formats.tables.grid import Grid, shorten, simplify
from assessments.formats.tables.numbers import DECIMAL, MISSING, decimal_number

from .layouts import SYSTEM_FILE, read_score_table

SYSTEM = (
    "system",
    "systemid",
    "systemname",
    "sys",
    "sysid",
    "sysname",
    "model",
    "engine",
    simplify(SYSTEM_FILE),
)
TRANSLATION = ("translation", "hypothesis", "hyp", "mt", "mttext", "mtoutput", "output", "candidate")
SCORE = ("score", "segmentscore", "segscore", "value", "prediction")
KNOWN = {*SYSTEM, *SEGMENT_HEADERS, "id", "source", "src", *TRANSLATION, *SCORE}


@dataclass
class ScoreFile:
    scores: dict[str, list[float | None]]  # one or None for each segment, for the systems that it covers
    notes: list[str]
    lower_is_better: bool  # where its format says so


def read_scores(file: File, test_set: StoredTestSet, metric: str = "") -> ScoreFile:
    """Of several columns of scores, the one headed with the `metric`'s name is taken."""
    table = read_score_table(only_file(file), lambda header: simplify(header) in KNOWN)
    table = _without_other_systems(rows_for(test_set.languages, table), test_set)
    reader = _Reader(table, test_set)
    if wide := _columns_of_systems(table, test_set):
        scores = {system: reader.scores(system, range(len(table)), at) for system, at in wide.items()}
        is_metricx = False
    else:
        at = _score_column(table, metric)
        scores = {system: reader.scores(system, rows, at) for system, rows in reader.systems().items()}
        # MetricX gives its input back, with the error score that it predicts.
        is_metricx = table.header[at] == "prediction" and "hypothesis" in table.header
    if all(score is None for column in scores.values() for score in column):
        raise InputError(f"{file.name}: there are no scores for this test set in it.")
    return ScoreFile(scores, [*table.notes, *test_set.name_notes.values()], is_metricx)


class _Reader:
    def __init__(self, table: Grid, test_set: StoredTestSet) -> None:
        self.table, self.test_set, self.mentions = table, test_set, Mentions.of(table, test_set)
        self.pooled = False  # whether the rows of several systems were told apart by their texts alone
        translations: Sequence[str] = (test_set.has_texts and table.column(TRANSLATION)) or ()
        if test_set.has_texts and not (translations or self.mentions.ids or self.mentions.sources):
            translations = column_holding(table, lambda: chain(*map(test_set.lines, test_set.systems)))
        self.texts: list[str] = []
        if translations and any(translations) and not _is_numeric(translations):
            self.texts = _with_sources(translations, self.mentions.sources)
        if not test_set.has_texts:
            self.mentions.sources = ()

    def systems(self) -> dict[str, list[int]]:
        """The rows of each system."""
        named: dict[str, list[int]] = {}
        for row, name in enumerate(self.table.column(SYSTEM) or repeat("", len(self.table))):
            named.setdefault(name.strip(), []).append(row)
        found: dict[str, list[int]] = {}
        for name, rows in named.items():
            for system, own in self._identify(name, rows).items():
                found.setdefault(system, []).extend(own)
        return found

    def _identify(self, name: str, rows: list[int]) -> dict[str, list[int]]:
        table, systems = self.table, self.test_set.systems
        if system := _system_called(name, table, self.test_set):
            return {system: rows}
        if self.texts and (found := self._by_texts(rows)):
            called = f"'{shorten(name)}'" if name else "it"
            table.notes.append(f"{table.file.name}: by its texts, {called} holds {', '.join(found)}.")
            self.pooled |= len(found) > 1
            return found
        if name:
            raise InputError(f"{table.at(rows[0])}: {unknown_system(name, systems)}")
        if len(systems) == 1:
            return {systems[0]: rows}
        cause = "its translations are those of no single system" if self.texts else "it names no system"
        raise InputError(
            f"{table.at(rows[0])}: {cause}. Add a `system` column, or name the file after one of: "
            f"{shorten(', '.join(systems), 600)}."
        )

    def _by_texts(self, rows: list[int]) -> dict[str, list[int]]:
        """The systems that the rows hold whole, or else the only one that has all their translations."""
        texts = [tidy(self.texts[row]) for row in rows]
        whole, possible = {}, {}
        for system in self.test_set.systems:
            own = set(map(tidy, self._stored_texts(system)))
            mine = [row for row, text in zip(rows, texts, strict=True) if text in own]
            if own <= set(texts):
                whole[system] = mine
            if len(mine) == len(rows):
                possible[system] = mine
        if {row for mine in whole.values() for row in mine} == set(rows):
            return whole
        return possible if len(possible) == 1 else {}

    def _stored_texts(self, system: str) -> list[str]:
        sources = self.test_set.stored("source") if self.mentions.sources else ()
        return _with_sources(self.test_set.lines(system), sources)

    def scores(self, system: str, rows: Sequence[int], at: int) -> list[float | None]:
        table, cells = self.table, self.table.columns[at]
        found: dict[int, float | None] = {}
        points = any("." in cells[row] for row in rows)
        for row, place in zip(rows, self._places(system, rows), strict=True):
            try:
                if points and "," in cells[row]:  # Beside 0.5, the comma of 1,250 may well group thousands.
                    raise InputError(
                        f"'{shorten(cells[row])}' has a comma, while scores here have a decimal point. "
                        "Use one decimal mark, and no thousands separator."
                    )
                score = decimal_number(cells[row], "score")
                if found.setdefault(place, score) != score and not self.pooled:
                    raise InputError(f"a second, different score for '{system}', segment {place + 1}.")
            except InputError as error:
                raise InputError(f"{table.at(row)}: {error}") from None
        return list(map(found.get, range(self.test_set.segments)))

    def _places(self, system: str, rows: Sequence[int]) -> list[int]:
        mentions, test_set = self.mentions, self.test_set
        if mentions.ids and not self.texts:
            return [self._numbers[row] - 1 for row in rows]
        said = mentions.select(rows)
        known = test_set.known(said)
        if self.texts:
            said.texts, known.texts = [self.texts[row] for row in rows], self._stored_texts(system)
            try:
                return mentions.places(said, known, rows, "translation")
            except InputError as error:
                raise InputError(f"{error} Does it score other texts than those of '{system}'?") from None
        if not said.texts and len(rows) != test_set.segments:
            raise InputError(
                f"{self.table.file.name}: {len(rows):,} scores for '{system}', "
                f"but the test set has {test_set.segments:,} segments."
            )
        return mentions.places(said, known, rows)

    @cached_property
    def _numbers(self) -> list[int]:
        """One reading for the whole file, since one system's rows may fit another too."""
        return self.mentions.numbers(self.test_set)


def _with_sources(translations: Sequence[str], sources: Sequence[str]) -> list[str]:
    return list(map("{} ← {}".format, translations, sources) if sources else translations)


def _system_called(name: str, table: Grid, test_set: StoredTestSet) -> str | None:
    """Without a name, the file of scores may be called after the system."""
    if name.strip() and SYSTEM_FILE not in table.header:
        return test_set.find_system(name)
    path = PureWindowsPath(name or table.file.name)  # takes either kind of slash
    spellings = (name, path.name, path.stem, path.stem.removesuffix(".seg"), path.parent.name)
    return next(filter(None, (test_set.find_system(each) for each in spellings if each)), None)


def _without_other_systems(table: Grid, test_set: StoredTestSet) -> Grid:
    """A shared task's file has references and systems beyond ours. A stray name is more likely a mistake."""
    names = table.column(SYSTEM) or []
    rows = Counter(names)
    limits.check(len(rows), limits.FILES, table.file.name, "systems")
    systems = {name: _system_called(name, table, test_set) for name in rows}
    ours = set(systems.values()) - {None}
    shared_task = table.file.extension == ".score"
    others = {
        name
        for name, system in systems.items()
        if ours
        and not system
        and (
            shared_task
            or match_system(name, test_set.references)
            or (len(ours) == len(test_set.systems) and rows[name] > 1)
        )
    }
    if not others:
        return table
    listed = shorten(", ".join(sorted(others)), 300)
    table.notes.append(
        f"{table.file.name}: these are no systems of the test set, and are left out: {listed}."
    )
    return table.only([name not in others for name in names])


def _columns_of_systems(table: Grid, test_set: StoredTestSet) -> dict[str, int]:
    """For a table with a column of scores under each system's name."""
    if table.find(SYSTEM) is not None:
        return {}
    columns: dict[str, int] = {}
    for at, name in enumerate(table.header):
        system = test_set.find_system(name)
        if system and _is_numeric(table.columns[at]) and columns.setdefault(system, at) != at:
            both = f"'{table.header[columns[system]]}' and '{name}'"
            raise InputError(f"{table.file.name}: the columns {both} are both for '{system}'. Keep one.")
    return columns


def _score_column(table: Grid, metric: str) -> int:
    others = {*SYSTEM, "", *map(simplify, filter(is_mention, table.header))}
    if (at := table.find([*({simplify(metric)} - others), *SCORE])) is not None:
        return at
    free = [at for at, name in enumerate(table.header) if simplify(name) not in others]
    numeric = [at for at in free if _is_numeric(table.columns[at])] or free
    if len(numeric) > 1:
        listed = shorten(", ".join(table.header[at] for at in numeric), 200)
        raise InputError(
            f"{table.file.name}: the scores could be {listed}. Name the metric after one of them."
        )
    return numeric[0] if numeric else table.require(SCORE)


def _is_numeric(cells: Sequence[str]) -> bool:
    sample = [
        cell.strip() for cell in cells[:: len(cells) // 200 + 1] if cell.strip().casefold() not in MISSING
    ]
    return sum(bool(DECIMAL.fullmatch(cell)) for cell in sample) > len(sample) / 2
