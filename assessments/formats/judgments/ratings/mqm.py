"""Google's MQM files: a row an error, with the texts, and `<v>…</v>` around the span."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from assessments.analysis.weights import SEVERITIES, Span
from assessments.errors import InputError
from assessments.formats.columns import Key
from assessments.formats.files import UNSTORABLE
from assessments.formats.judgments.records import JudgmentFile, designs_in
from assessments.formats.languages import pair_of
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.matching.segments import identifier
from assessments.formats.names import clean_name, tidy
from assessments.formats.tables.grid import Grid, shorten, simplify
from assessments.formats.tables.json_lines import parse_cell
from assessments.formats.tables.numbers import MISSING
from assessments.formats.tables.writing import unguard

from .offsets import carried_over
from .records import CANARY, Rated, Reader, as_json, moment, read_settings, text_of
from .texts import MARK, Texts, as_cell, is_left_out

HEADER = "system doc doc_id seg_id rater source target category severity metadata".split()  # noqa: SIM905
REQUIRED = [
    ("system",),
    ("rater", "evaluator", "annotator"),
    ("source",),
    ("target",),
    ("category",),
    ("severity",),
]
IDS = ("segid", "docsegid", "docid", "globalsegid", "segmentid", "segment")
NOTES = ("metadata", "comment", "comments", "note", "notes")
NO_ERROR, CHECK = "noerror", "hotwtest"
OURS = "evalsite"  # Under this key the metadata has what only our own export says.
NO_DOCUMENT = "segment-{}"  # The format needs one, so our export names it after the segment.
MARKED = re.compile("<v>(.*?)(?=</?v>|$)", re.DOTALL)  # A few published marks are never closed.
# Google's tools would take a guard for part of the text. So dialogue and tweets get one only if
# a spreadsheet could call a function or a program from them. It would also strip quotation marks.
CALL = re.compile(r"""['"]*\s*(=|[+@-].*[(|])""")

Rows = dict[tuple[Key, str, str], list[int]]  # of each rating, by its segment, system and rater
_simplify = lru_cache(1000)(simplify)


def is_row(cells: list[str]) -> bool:
    """Marot needs no header."""
    return len(cells) >= 9 and cells[2].isdecimal() and simplify(cells[8]) in (*SEVERITIES, NO_ERROR, CHECK)


def fits(table: Grid) -> bool:
    if table.layout.header_row == 0:
        return len(table) > 0 and is_row([column[0] for column in table.columns])
    header = set(map(simplify, table.header))
    return "severity" in header and sum(header.isdisjoint(names) for names in REQUIRED) <= (
        "rater" in header and "system" in header
    )


def headed(table: Grid) -> Grid:
    """Without the headers of files that were joined, and with the pairs that documents are named after."""
    if table.layout.header_row == 0:
        header = ["system", "doc", "docSegId", "globalSegId", *HEADER[4:], *table.header[len(HEADER) :]]
        table = replace(table, header=header[: len(table.header)])
    severity = max(table.require(names) for names in REQUIRED)
    if table.short_row and len(table.short_row[1]) <= severity:
        raise InputError(f"{table.file.at(table.short_row[0])}: the row ends before its severity.")
    severities = table.columns[table.require(["severity"])]
    if "severity" in severities:
        table = table.only([cell != "severity" for cell in severities])
    documents = table.column(["doc"]) or []
    pairs = {name: pair_of(name.rpartition(":")[2] if ":" in name else "") for name in set(documents)}
    if pairs and all(pair.target for pair in pairs.values()):
        named = {name: str(pair) for name, pair in pairs.items()}
        stated = [named[name] for name in documents]
        return replace(table, header=[*table.header, "direction"], columns=[*table.columns, stated])
    return table


def texts_of(table: Grid) -> Texts:
    return _survey(table)[0]


def _survey(table: Grid) -> tuple[Texts, Rows]:
    systems, raters, sources, targets, _, severities = (table.columns[table.require(n)] for n in REQUIRED)
    if table.find(IDS) is None:
        table.require(["seg_id"])
    ids, documents = table.column(IDS) or [], table.column(["doc", "document"]) or [""] * len(table)
    key_of = cache(_key)
    name_of = cache(lambda cell: clean_name(unguard(cell), "system"))
    texts, ratings = Texts(table), Rows()
    for row, key in enumerate(map(key_of, documents, ids)):
        if _simplify(severities[row]) == CHECK:  # Its text may be the damaged one.
            continue
        with table.about(row):
            if not key[1]:
                raise InputError("the row names no segment.")
            name = name_of(systems[row])
        texts.rows.setdefault(key, row)
        texts.sources.add(key, _plain(sources[row]))
        texts.systems[name].add(key, _plain(targets[row]))
        # Marot has rows with only texts or metrics.
        if (raters[row] or severities[row]) and key[0] != CANARY:
            ratings.setdefault((key, name, raters[row].strip()), []).append(row)
    texts.ratings.update(name for _, name, _ in ratings)
    texts.rows = _in_order(texts.rows, table.column(["globalsegid", "segid"]))
    return texts, ratings


def _key(document: str, name: str) -> Key:
    document, name = unguard(document).strip(), identifier(name)
    return "" if document == NO_DOCUMENT.format(name) else document, name


def _in_order(rows: dict[Key, int], overall: list[str] | None) -> dict[Key, int]:
    """Files come sorted by system, by rater or as text. Documents stay together."""

    def number(cell: str) -> int:
        return int(cell) if cell.isdecimal() and len(cell) < 10 else 0

    starts: dict[str, tuple[int, int]] = {}
    for (document, _), row in rows.items():
        start = number(identifier(overall[row])) if overall else 0, row
        starts[document] = min(starts.get(document, start), start)
    return {key: rows[key] for key in sorted(rows, key=lambda key: (starts[key[0]], number(key[1])))}


def _plain(cell: str) -> str:
    return MARK.sub("", unguard(cell, CALL))


def read(table: Grid, test_set: StoredTestSet) -> JudgmentFile:
    reader = Reader(table, test_set, "mqm")
    return reader.finish(_ratings(reader))


def _ratings(reader: Reader) -> Iterator[Rated]:
    table = reader.table
    texts, ratings = _survey(table)
    _, _, *errors = (table.columns[table.require(names)] for names in REQUIRED)
    notes = table.column(NOTES)
    reader.remarks["Left out as attention checks (HOTW-test)"] = sum(
        _simplify(c) == CHECK for c in errors[-1]
    )
    reader.remarks["Left out as the canary line"] = (table.column(["doc"]) or []).count(CANARY)
    numbers = texts.numbers(reader, {key for key, _, _ in ratings})
    for (key, name, rater), rows in ratings.items():
        if is_left_out(reader, name):
            continue
        segment, spans = numbers[key], []
        with table.about(rows[0]):
            person, stored = reader.person(rater), texts.stored(reader, name, key, segment)
            said = _metadata(reader, [notes[row] for row in rows] if notes else [])
        for row in rows:
            with table.about(row):
                if span := _span(reader, segment, stored, *(cells[row] for cells in errors)):
                    spans.append(span)
        with table.about(rows[0]):
            yield Rated(segment, reader.system(name), person, None, as_json(spans), **said)


def _span(
    reader: Reader, segment: int, stored: str | None, source: str, target: str, category: str, severity: str
) -> Span | None:
    """An error always counts. If its words cannot be found, it has no offsets."""
    if NO_ERROR in (kind := {_simplify(severity), _simplify(category)}):
        return None
    if kind <= MISSING:  # As WMT24's own ranking takes them.
        reader.remarks["Rows without a category and a severity, taken for No-error"] += 1
        return None
    if _simplify(severity) not in SEVERITIES:
        known = ", ".join(name.title() for name in SEVERITIES)
        raise InputError(f"the severity must be {known} or No-error, not '{shorten(severity)}'.")
    span: Span = {"severity": _simplify(severity), "category": _category(category)}
    in_source = not MARK.search(target)
    cell = unguard(source if in_source else target, CALL)
    if not MARK.search(cell):
        return span
    text, offsets = reader.source(segment) if in_source else stored, None
    if marked := next((found for found in MARKED.finditer(cell) if found[1]), None):
        start = len(MARK.sub("", cell[: marked.start()]))
        offsets = start, start + len(marked[1])
        reader.remarks["Errors with several marks, of which the first is kept"] += cell.count("<v>") > 1
    if offsets and text is not None:
        offsets = carried_over(offsets, as_cell(MARK.sub("", cell)), as_cell(text))
    if not offsets:
        reader.remarks["Errors that count without a span, since their mark fits no text"] += 1
        return span
    placed: Span = {"start": offsets[0], "end": offsets[1], **span}
    return {**placed, "side": "source"} if in_source else placed


@lru_cache(1000)
def _category(cell: str) -> str:
    """Without the mark of `Non-translation!`, as our own list has it."""
    name = tidy(unguard(cell))
    return clean_name(name[:-1] if name.casefold() == "non-translation!" else name or "Other", "category")


def _metadata(reader: Reader, cells: list[str]) -> dict[str, Any]:
    """Fields of a rating, from the last column of its rows: JSON, or in older files a comment."""
    said: dict[str, Any] = {}
    comments = []
    for cell in (cell for cell in cells if cell not in ("", "{}")):
        given: Any = None
        with suppress(InputError):
            given = parse_cell(cell, "metadata")
        given = given if isinstance(given, dict) else {"note": unguard(cell)}
        comments.append(UNSTORABLE.sub("", text_of(given.get("note"))).strip())
        said["time"] = moment(text_of(given.get("timestamp")), 1000) or said.get("time")
        if isinstance(ours := given.get(OURS), dict):
            said["copy"] = ours.get("copy") is True
            said["reused"] = int(ours.get("reused") is True)
            reader.found.settings.update(read_settings(ours.get("weights"), ours.get("categories")))
            reader.found.design |= designs_in([text_of(ours.get("design"))])
    return said | {"comment": "\n".join(dict.fromkeys(filter(None, comments)))}
