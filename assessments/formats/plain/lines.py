"""Text files with a line a segment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File

BLOCK_CHARACTERS = 1_000_000


class Lines:
    """A file's lines, split a block at a time so that short ones do not multiply its size.

    Lines end at LF, with any CRs before it. Every other separator is text.
    With `bare_cr`, a file that has no LF at all may end its lines with CR, as old Macs do.
    """

    def __init__(self, file: File, limit: int = limits.ROWS, *, bare_cr: bool = False) -> None:
        text = file.text()
        if bare_cr and "\n" not in text:
            text = text.replace("\r", "\n")
        breaks = text.count("\n")
        limits.check(breaks, limit, file.name, "lines")
        if not breaks and text.count("\r") > 1 and not text.endswith("\r\r"):
            raise InputError(f"{file.name}: its lines end with CR alone. Save it with LF or CRLF.")
        self.text = text

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[list[str]]:
        start = 0
        while start < len(self.text):
            end = self.text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(self.text)
            block, start = self.text[start:end], end
            lines = block.split("\n")
            if "\r" in block:
                lines = [line.rstrip("\r") for line in lines]
            yield lines if lines[-1] else lines[:-1]


def read_lines(file: File) -> list[str]:
    """A file's segments. Blank lines at the end stay until `equalize` has seen the other files."""
    lines = list(Lines(file, limits.SEGMENTS))
    check_lengths(lines, file.name, "line")
    return lines


def tab_columns(lines: Sequence[str]) -> int:
    """How many columns these lines hold: more than one if every line has as many tabs within it."""
    first = next((line for line in lines if line.strip()), "")
    if "\t" not in first.strip():
        return 1
    tabs = [line.count("\t") for line in lines if line.strip()]
    return tabs[0] + 1 if len(tabs) > 1 and len(set(tabs)) == 1 else 1


def check_lengths(texts: Sequence[str], where: str, unit: str) -> None:
    longest = max(texts, key=len, default="")
    if len(longest) > limits.SEGMENT_CHARACTERS:
        where = f"{where}, {unit} {texts.index(longest) + 1}"
        limits.check(len(longest), limits.SEGMENT_CHARACTERS, where, "characters in a segment")


def filled_length(lines: Sequence[str]) -> int:
    """The number of lines up to the last that has text."""
    length = len(lines)
    while length and not lines[length - 1].strip():
        length -= 1
    return length


def equalize(files: Sequence[tuple[str, list[str]]], count: int | None = None) -> list[list[str]]:
    """Cut surplus blank lines off parallel files, given as (name, lines) with the source first.

    `count` is the number of segments, where a stored test set has already settled it.
    """
    filled = [filled_length(lines) for _, lines in files]
    lengths = [len(lines) for _, lines in files]
    wanted = max(filled, default=0) if count is None else count
    # Surplus blank lines in the source must not hide an extra line in another file.
    padded = count is None and len(set(lengths)) > 1 and filled[0] < wanted < lengths[0]
    if padded or any(not low <= wanted <= high for low, high in zip(filled, lengths, strict=True)):
        rarity = Counter(filled)  # the odd ones out come first
        ordered = sorted(files, key=lambda file: rarity[filled_length(file[1])])
        counts = "; ".join(dict.fromkeys(_describe(name, lines) for name, lines in ordered))
        expected = "" if count is None else f"the test set has {count} segments; "
        raise InputError(f"The files differ in length: {expected}{counts}.")
    if not wanted:
        raise InputError(f"There is no text in {', '.join(name for name, _ in files)}.")
    return [lines[:wanted] for _, lines in files]


def _describe(name: str, lines: Sequence[str]) -> str:
    blank = len(lines) - filled_length(lines)
    unit = "sentence" if name.lower().endswith(".conllu") else "line"
    count = f"{name} has {len(lines)} {unit}{'' if len(lines) == 1 else 's'}"
    return f"{count} ({blank} blank at the end)" if blank else count
