"""Writes ratings as our CSV, or as the MQM file that Google's tools read."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from assessments.analysis.weights import Span
from assessments.formats.judgments.details import WRITTEN, cells_of, write_with_ids
from assessments.formats.tables.grid import BATCH_ROWS
from assessments.formats.tables.writing import guard

from . import mqm
from .records import Rated
from .texts import as_cell

HEADER = ["segment", "system", "evaluator", "score", "spans", "copy", *WRITTEN, "protocol"]
_dumps = partial(json.dumps, ensure_ascii=False)


class Place(NamedTuple):
    """A segment."""

    document: str  # or ""
    within: int  # its number in the document
    id: str  # a number that no other has
    source: str


def write_ratings(
    ratings: Iterable[Rated], protocol: str, design: str, settings: Mapping[str, Any], ids: Mapping[int, str]
) -> Iterator[str]:
    """Every row has the weights, so that a selection reads back alike. The categories stand once."""
    name = cache(guard)
    first = [_dumps(value) for value in settings.values()]
    later = [cell if key == "weights" else "" for key, cell in zip(settings, first, strict=True)]
    rows = (
        (
            *(each.segment, name(each.system), name(each.evaluator), _plain(each.score or 0), each.spans),
            *("yes" if each.copy else "no", *cells_of(each, design), protocol, *(later if row else first)),
        )
        for row, each in enumerate(ratings)
    )
    return write_with_ids([*HEADER, *settings], rows, ids)


def _plain(score: float) -> float:
    """80 and not 80.0, which a spreadsheet with decimal commas would take for text or a date."""
    return int(score) if score == int(score) else score


def write_mqm(ratings: Iterable[tuple[Rated, Place, str]], settings: Mapping[str, Any]) -> Iterator[str]:
    """Marot goes by the order of the columns, and mt-metrics-eval by their names. These suit both."""
    yield "\t".join(mqm.HEADER) + "\n"
    rows = (row for n, each in enumerate(ratings) for row in _mqm_rows(*each, {} if n else settings))
    while batch := list(islice(rows, BATCH_ROWS)):
        yield "".join("\t".join(row) + "\n" for row in batch)


def _mqm_rows(rated: Rated, place: Place, text: str, settings: Mapping[str, Any]) -> Iterator[list[str]]:
    document = place.document or mqm.NO_DOCUMENT.format(place.id)
    where = rated.system, document, str(place.within), place.id, rated.evaluator
    start, source, text = [guard(as_cell(cell)) for cell in where], as_cell(place.source), as_cell(text)
    time: dict[str, Any] = {"timestamp": int(rated.time.timestamp() * 1000)} if rated.time else {}
    ours = {**settings, **{mark: True for mark in ("copy", "reused") if getattr(rated, mark)}}
    metadata = time | ({"note": rated.comment} if rated.comment else {}) | ({mqm.OURS: ours} if ours else {})
    for span in json.loads(rated.spans) or [{"severity": "no-error", "category": "No-error"}]:
        texts = (_marked(source, span), text) if "side" in span else (source, _marked(text, span))
        guarded = (guard(cell, mqm.CALL) for cell in texts)
        category = guard(as_cell(span.get("category", "Other")))
        category += "!" * (category == "Non-translation")
        yield [*start, *guarded, category, span["severity"].capitalize(), json.dumps(metadata)]
        metadata = time


def _marked(text: str, span: Span) -> str:
    if "start" not in span:
        return text
    return f"{text[: span['start']]}<v>{text[span['start'] : span['end']]}</v>{text[span['end'] :]}"
