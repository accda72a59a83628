"""Part-of-speech tags: space-separated with a line a segment, or CoNLL-U."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File

from .lines import Lines, check_lengths

CONLLU_FIELDS = 10
CONLLU_WORD = re.compile(r"[0-9]+(-[0-9]+)?(\t[^\t]*){9}")


def read_tags(file: File) -> list[str]:
    """Each segment's tags, joined by single spaces."""
    lines = list(Lines(file, bare_cr=True))
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    if file.extension == ".conllu" or CONLLU_WORD.fullmatch(first):
        tags = _read_conllu(file, lines)
    else:
        tags = [" ".join(line.split()) for line in lines]
    limits.check(len(tags), limits.SEGMENTS, file.name, "segments")
    check_lengths(tags, file.name, "segment")
    return tags


def _read_conllu(file: File, lines: list[str]) -> list[str]:
    """A sentence is a segment, and one of comments alone is an empty segment."""
    sentences: list[list[str]] = []
    inside = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            inside = False
        elif not line.startswith("#") or re.match(r"#\s*(text|sent_id)\s*=", line):
            if not inside:
                sentences.append([])
            inside = True
            if not line.startswith("#"):
                sentences[-1] += _word_tags(line, file.at(number))
    return [" ".join(sentence) for sentence in sentences]


def _word_tags(line: str, where: str) -> list[str]:
    fields = line.rstrip().split("\t")
    if len(fields) != CONLLU_FIELDS:
        raise InputError(f"{where}: CoNLL-U needs 10 tab-separated fields, not {len(fields)}.")
    number, word, _, universal, specific = fields[:5]
    if not number.strip().isdigit():  # a multiword token or an empty node
        return []
    tag = specific if universal == "_" else universal
    if tag == "_":
        raise InputError(f"{where}: the word '{word[:60]}' has no tag.")
    return [tag]


def find_owner(tags: File, texts: Sequence[tuple[str, str]]) -> int:
    """Which of the texts, given as (file name, system name), a tags file belongs to."""
    paths = [PurePosixPath(path) for path, _ in texts]
    by_name = [name for _, name in texts]
    by_stem, by_file = [path.stem for path in paths], [path.name for path in paths]
    for names in [by_name, by_stem] if tags.label else [by_stem, by_file, by_name]:
        if names.count(tags.title) == 1:
            return names.index(tags.title)
    raise InputError(
        f"{tags.name}: these tags belong to no single text. Give the file the same stem as its "
        f"text file, or name it after one of: {', '.join(by_name)}."
    )
