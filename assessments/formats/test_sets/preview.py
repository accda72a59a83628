"""A reading as plain data, small enough to store and to show."""

from typing import NotRequired, TypedDict

from assessments.formats.columns import TRANSLATIONS, Column, Corpus, Role
from assessments.formats.plain.lines import filled_length
from assessments.formats.tables.grid import shorten

from .reading import Reading
from .releases import remarks

RATINGS = "ratings"  # In place of a role, for a release's file that has nothing else.
EDGE_ROWS = 3
CELL_CHARACTERS = 240


class Part(TypedDict):
    key: str  # what a correction of its role or name is filed under
    file: str
    label: str
    role: str
    name: str
    count: int
    encoding: str
    first: str


class TablePart(TypedDict):
    file: str
    header_row: int  # 0 if it has none
    sheets: list[str]
    read: list[str]  # those of the sheets that are imported


class PreviewRow(TypedDict):
    number: int
    cells: list[str]


class PairPart(TypedDict):
    languages: str
    segments: int
    references: list[str]
    systems: list[str]
    ratings: int


class Preview(TypedDict):
    pairs: NotRequired[list[PairPart]]  # if there are several. Each becomes a test set of a project
    parts: list[Part]
    tables: list[TablePart]
    languages: str
    segments: int
    references: list[str]
    systems: list[str]
    tagged: list[str]  # the stored systems and references that get tags
    judgments: int  # those that a replacement would delete
    ratings: int  # those that come with the texts, and make a campaign
    documents: int
    domains: list[str]
    rows: list[PreviewRow]  # the first and the last: the source, then references, then systems
    errors: list[str]
    warnings: list[str]
    mixed_accents: str


def preview(reading: Reading) -> Preview:
    corpus = reading.corpus or Corpus([])
    size, texts = len(corpus.source), [corpus.source, *(text.lines for text in corpus.translations)]
    edges = sorted({*range(size)[:EDGE_ROWS], *range(size)[-EDGE_ROWS:]})
    layouts = {column.file: column.layout for column in reading.columns if column.layout}
    return Preview(
        parts=[_part(column, reading) for column in reading.columns],
        tables=[
            TablePart(file=file, header_row=layout.header_row, sheets=layout.sheets, read=layout.read)
            for file, layout in layouts.items()
            if layout.header_row is not None
        ],
        languages="-".join(reading.languages) if all(reading.languages) else "",
        segments=size,
        references=[text.name for text in corpus.references],
        systems=[text.name for text in corpus.systems],
        tagged=[text.name for text in corpus.tagged],
        judgments=0,
        ratings=reading.ratings,
        documents=len(set(corpus.documents) - {""}),
        domains=sorted(set(corpus.domains) - {""})[:50],
        rows=[
            PreviewRow(number=index + 1, cells=[shorten(lines[index], CELL_CHARACTERS) for lines in texts])
            for index in edges
        ],
        errors=reading.errors,
        warnings=reading.warnings,
        mixed_accents=reading.mixed_accents,
    )


def preview_release(readings: list[Reading]) -> Preview:
    """Totals, every file or column once, and the first pair's rows."""
    whole, *_ = each = [preview(reading) for reading in readings]
    if len(each) == 1:
        return whole
    parts: dict[str, Part] = {}
    for part in (part for one in each for part in one["parts"]):
        if parts.setdefault(part["key"], part)["role"] == Role.IGNORE:
            parts[part["key"]] = part
    tables: dict[str, TablePart] = {}
    for table in (table for one in each for table in one["tables"]):
        read = {*table["read"], *tables.setdefault(table["file"], table)["read"]}
        tables[table["file"]]["read"] = [sheet for sheet in table["sheets"] if sheet in read]
    errors = remarks(readings, "errors")
    return whole | {
        "pairs": [
            PairPart(
                languages=one["languages"],
                segments=one["segments"],
                references=one["references"],
                systems=one["systems"],
                ratings=one["ratings"],
            )
            for one in each
        ],
        "parts": sorted(parts.values(), key=lambda part: part["file"]),
        "tables": list(tables.values()),
        "languages": ", ".join(one["languages"] for one in each),
        "segments": 0 if errors else sum(one["segments"] for one in each),
        "ratings": sum(one["ratings"] for one in each),
        "errors": errors,
        "warnings": remarks(readings, "warnings"),
        "mixed_accents": next(filter(None, (one["mixed_accents"] for one in each)), ""),
    }


def _part(column: Column, reading: Reading) -> Part:
    segments = len(reading.corpus.source) if reading.corpus else len(column.texts)
    only_ratings = reading.in_release and column.ratings and not column.texts
    return Part(
        key=column.key,
        file=column.file,
        label=column.label,
        role=RATINGS if only_ratings else (Role.IGNORE if column.left_out else column.role).value,
        name=column.name if column.role in (*TRANSLATIONS, Role.TAGS) else "",
        count=max(filled_length(column.texts), min(len(column.texts), segments)),
        encoding=reading.encodings.get(column.file, ""),
        first=shorten(next(filter(None, column.texts), ""), 80),
    )


def summarize(reading: Reading) -> list[str]:
    """A line for each file or column, saying what it was taken for."""
    others = (column for column in reading.columns if column.role == Role.IGNORE and column.language)
    hidden = set(others if reading.in_release else ())
    parts = [(column.title, _part(column, reading)) for column in reading.columns if column not in hidden]
    return [
        f"{part['role']:<11} {part['count']:>7}  {title}" + (f" as {part['name']}" if part["name"] else "")
        for title, part in parts
    ]
