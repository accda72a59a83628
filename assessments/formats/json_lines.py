"""JSON Lines, or a JSON list of objects, as a table. Nested values become `outer.inner` columns."""

import json
import re
from collections.abc import Iterator

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.lines import split_lines

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
MAX_NESTING = 8


def parse_json(text: str, file: File, first_line: int = 1) -> object:
    """Numbers stay as they were written."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        where = file.at(first_line + error.lineno - 1)
        raise InputError(f"{where}: not valid JSON ({error.msg}, column {error.colno}).") from None
    except RecursionError:
        raise InputError(f"{file.at(first_line)}: the JSON is nested too deeply.") from None


def read_records(file: File) -> tuple[list[str], list[list[str]], list[int]]:
    """The header, the rows and each row's line."""
    header: dict[str, None] = {}
    records: list[dict[str, str]] = []
    lines = []
    for line, value in _values(file):
        if not isinstance(value, dict):
            raise InputError(f'{file.at(line)}: expected an object such as {{"source": "…"}}.')
        record = dict(_flatten(value, (), file.at(line)))
        header.update(dict.fromkeys(record))
        limits.check(len(header), limits.COLUMNS, file.name, "columns")
        limits.check(len(header) * len(records), limits.CELLS, file.name, "cells")
        records.append(record)
        lines.append(line)
    if not header:
        raise InputError(f"{file.name}: the file has no records.")
    return [*header], [[record.get(name, "") for name in header] for record in records], lines


def _values(file: File) -> Iterator[tuple[int, object]]:
    lines = split_lines(file, bare_cr=True)
    if next((line for line in lines if line.strip()), "").lstrip().startswith("["):
        values = parse_json("\n".join(lines), file)
        return enumerate(values if isinstance(values, list) else [], 1)
    return ((n, parse_json(line, file, n)) for n, line in enumerate(lines, 1) if line.strip())


def _flatten(value: object, path: tuple[str, ...], where: str) -> Iterator[tuple[str, str]]:
    limits.check(len(path), MAX_NESTING, where, "levels of nesting")
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flatten(inner, (*path, str(key)), where)
        return
    name = ".".join(path)
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    if UNSTORABLE.search(text) or UNSTORABLE.search(name):
        raise InputError(f"{where}: holds a NUL or half of a surrogate pair, which is not text.")
    yield name, text
