"""WMT25's human evaluation: JSON Lines, each a segment with its translations and their ESA ratings."""

import json
import re
from collections.abc import Iterator
from typing import Any

from assessments.errors import InputError
from assessments.formats.columns import Key
from assessments.formats.files import NOT_TEXT, UNSTORABLE, File
from assessments.formats.guessing.table_languages import WMT_DOCUMENT
from assessments.formats.judgments.records import JudgmentFile
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.names import clean_name
from assessments.formats.tables.grid import JSON, Grid, Row
from assessments.formats.tables.json_lines import json_values

from .appraise import given_score, spans_of
from .records import Rated, Reader, moment, objects_in, text_of
from .texts import Texts, is_left_out

PEEK_BYTES = 2_000_000
SHAPE = 'expected "doc_id" (languages_#_domain_#_document_#_segment), "src_text", "tgt_text" and "scores".'


def fits(file: File) -> bool:
    if file.extension not in JSON:
        return False
    top = file.data[:PEEK_BYTES].replace(b"\0", b"")
    keys = (rb'"tgt_text"\s*:\s*\{', rb'"scores"\s*:\s*\{', rb'"doc_id"\s*:\s*"[^"]{0,80}_#_')
    return all(re.search(key, top) for key in keys)


def tabulate(file: File) -> Grid:
    """Records stay JSON until their language pair is chosen."""

    def rows() -> Iterator[Row]:
        for line, record in json_values(file):
            kinds = {"doc_id": str, "src_text": str, "tgt_text": dict, "scores": dict}
            if not (isinstance(record, dict) and all(isinstance(record.get(k), kinds[k]) for k in kinds)):
                raise InputError(f"{file.at(line)}: {SHAPE}")
            if UNSTORABLE.search(text := json.dumps(record, ensure_ascii=False)) or _has_nul(record):
                raise InputError(f"{file.at(line)}: {NOT_TEXT}")
            yield line, [record["doc_id"], text]

    return Grid.of(file, ["doc_id", "record"], rows())


def _has_nul(record: dict[str, Any]) -> bool:
    return any(
        "\0" in text_of(text) for text in (record["doc_id"], record["src_text"], *record["tgt_text"].values())
    )


def _records(table: Grid) -> Iterator[tuple[int, Key, dict[str, Any]]]:
    for row, record in enumerate(map(json.loads, table.columns[1])):
        if len(parts := record["doc_id"].split(WMT_DOCUMENT)) != 4:
            raise InputError(f"{table.at(row)}: {SHAPE}")
        yield row, (parts[2], record["doc_id"]), record


def texts_of(table: Grid) -> Texts:
    texts = Texts(table)
    for row, key, record in _records(table):
        texts.rows.setdefault(key, row)
        texts.domains[key] = key[1].split(WMT_DOCUMENT)[1]
        texts.sources.add(key, record["src_text"])
        with table.about(row):
            for name, text in record["tgt_text"].items():
                if isinstance(text, str):
                    texts.systems[clean_name(name, "system")].add(key, text)
            texts.ratings.update(name for name, _, _ in _given(record))
    return texts


def _given(record: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each rating, with its system and its text."""
    for name, ratings in record["scores"].items():
        system, text = clean_name(name, "system"), record["tgt_text"].get(name)
        if isinstance(ratings, dict):  # The first release had `human1`, `errors1`, `human2` and so on.
            rounds = [key.removeprefix("human") for key in ratings if key.startswith("human")]
            keys = ("human", "annotator", "errors", "times")
            ratings = [{key: ratings.get(key + number) for key in keys} for number in rounds]
        for wave, rating in enumerate(objects_in(ratings, "scores of a system"), 1):
            if not isinstance(text, str):
                raise InputError(f"'{system}' has scores, but no text in tgt_text.")
            if rating.get("annotator") == "unknown":  # Not one person, whose second rating would not count.
                rating["annotator"] += f" {wave}"
            yield system, text, rating


def read(table: Grid, test_set: StoredTestSet) -> JudgmentFile:
    reader = Reader(table, test_set, "esa")
    return reader.finish(_ratings(reader))


def _ratings(reader: Reader) -> Iterator[Rated]:
    table = reader.table
    texts = texts_of(table)
    numbers = texts.numbers(reader, {key for _, key, record in _records(table) if record["scores"]})
    for row, key, record in _records(table):
        with table.about(row):
            for name, text, rating in _given(record):
                if is_left_out(reader, name):
                    continue
                score = text_of(rating.get("score", rating.get("human")))
                if score.startswith("-"):
                    raise InputError("this pair has MQM penalties, and only ESA's scores are read from here.")
                stored = texts.stored(reader, name, key, numbers[key])
                spans = spans_of(objects_in(rating.get("errors") or [], "errors"), reader, stored, text)
                times = rating.get("times")
                time = moment(text_of(times[-1])) if isinstance(times, list) and times else None
                person = reader.person(text_of(rating.get("annotator")))
                yield Rated(numbers[key], reader.system(name), person, given_score(score), spans, time=time)
