"""What `fairseq-generate` prints: a line for each text of a segment, marked with its kind and number."""

import re

from assessments.formats.columns import Column, Role
from assessments.formats.files import File

LINE = re.compile(r"([STHD])-([0-9]{1,9})\t(.*)")


def is_fairseq(lines: list[str]) -> bool:
    """Its log may come first."""
    return {"S", "H"} <= {match[1] for line in lines[:200] if (match := LINE.fullmatch(line))}


def read_fairseq(file: File, lines: list[str], name: str) -> list[Column]:
    """Segments come sorted by length, and are put back in order. Of an n-best list the first is taken."""
    found: dict[str, dict[int, tuple[str, int]]] = {kind: {} for kind in "STHD"}
    for line, text in enumerate(lines, 1):
        if match := LINE.fullmatch(text):
            kind, number, rest = match.groups()
            found[kind].setdefault(int(number), (rest.partition("\t")[2] if kind in "HD" else rest, line))
    hypotheses = found["D"] or found["H"]  # D is detokenized
    parts = [
        (Column(file.name, "source", Role.SOURCE, "", []), found["S"]),
        (Column(file.name, "target", Role.REFERENCE, "reference", []), found["T"]),
        (Column(file.name, "hypothesis", Role.SYSTEM, name, []), hypotheses),
    ]
    for column, rows in parts:
        for number in sorted(rows):
            column.add(("", str(number)), *rows[number])
    return [column for column, rows in parts if rows]
