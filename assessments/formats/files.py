"""A file as it was handed to us: its name, its bytes and its text."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

import chardet

from assessments.errors import InputError
from assessments.formats import limits

# Databases take neither NUL nor half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
NOT_TEXT = "holds a NUL or half of a surrogate pair, so it is not text."
ACCENTED_WORD = re.compile(r"\w{0,20}[^\0-\x7f]\w{0,20}")
MARKUP = {".xml", ".sgm", ".sgml", ".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"}


@dataclass(frozen=True)
class File:
    name: str  # with its folders, if it came out of an archive
    data: bytes
    # What the user said of it:
    role: str = ""  # a `Role`
    label: str = ""  # the NAME of a NAME=FILE argument
    encoding: str = ""
    sheets: tuple[str, ...] = ()  # those of a workbook's to read
    header_row: int | None = None  # 0 for a table without a header

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def title(self) -> str:
        """What a system or reference in this file is called."""
        return self.label or self.stem

    @cached_property
    def encoding_name(self) -> str:
        if self.encoding:
            return self.encoding
        # All of the file, since its one accent may come last. HZ and UTF-7 would claim plain ASCII.
        found = chardet.detect(
            self.data, max_bytes=len(self.data) + 1, prefer_superset=False, exclude_encodings=["hz", "utf-7"]
        )
        return found["encoding"] or "utf-8"

    def text(self) -> str:
        try:
            text = self.data.decode(self.encoding_name).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            where = self.at(self.data.count(b"\n", 0, error.start) + 1)
            raise InputError(f"{where}: not text in {self.encoding_name}. Is that its encoding?") from None
        except (LookupError, ValueError):
            raise InputError(f"{self.name}: cannot be read as {self.encoding_name!r}.") from None
        # Searching is slow, and only an odd encoding that was asked for can give half a pair.
        if ("\0" in text or self.encoding) and (found := UNSTORABLE.search(text)):
            where = self.at(text.count("\n", 0, found.start()) + 1)
            raise InputError(f"{where}: {NOT_TEXT}")
        return text

    def encoding_notes(self) -> list[str]:
        """Code pages are told apart by statistics, so the user is shown some words to check."""
        if self.encoding_name.lower().startswith(("utf", "ascii")):
            return []
        words = dict.fromkeys(word[0] for word in islice(ACCENTED_WORD.finditer(self.text()), 100))
        if not words:
            return []
        return [
            f"{self.name} was read as {self.encoding_name}, which gives: {', '.join(islice(words, 6))}. "
            "If that looks wrong, name its encoding."
        ]

    def at(self, line: int | None) -> str:
        """The start of an error message."""
        return f"{self.name}, line {line}" if line else self.name


def load(argument: str, role: str = "", encoding: str = "") -> File:
    """Read a command's FILE or NAME=FILE argument. A gzipped file comes back unpacked."""
    label, path = "", Path(argument)
    try:
        if "=" in argument and not path.exists():
            label, _, rest = argument.partition("=")
            path = Path(rest)
        limits.check_size(path.stat().st_size, limits.UPLOAD_BYTES, str(path))
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    name = path.as_posix().encode(errors="replace").decode()
    return gunzip(File(name, data, role, label.strip(), encoding))


def gunzip(file: File, most: int = limits.UNPACKED_BYTES) -> File:
    """The file inside a gzipped one; any other file as it is."""
    if not file.data.startswith(b"\x1f\x8b"):
        return file
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(file.data)) as stream:
            data = read_within(stream, min(most, limits.unpacked_allowance(len(file.data))), file.name)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file.name}: the gzip file is damaged ({error}).") from None
    name = re.sub(r"(?i)\.gz$", "", re.sub(r"(?i)\.tgz$", ".tar", file.name))
    return replace(file, name=name, data=data)


def read_within(stream: IO[bytes] | io.BufferedIOBase, allowance: int, where: str) -> bytes:
    """Unpack a stream, and stop as soon as it outgrows its allowance."""
    unpacked = io.BytesIO()
    while chunk := stream.read(limits.MB):
        unpacked.write(chunk)
        limits.check_size(unpacked.tell(), allowance, f"{where}, unpacked")
    return unpacked.getvalue()
