"""A file as it was handed to us: its name, its bytes and its text."""

import gzip
import io
import math
import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding

from assessments.errors import InputError
from assessments.formats import limits

# The encodings that need no saying, in order of preference. Any other must be named.
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_32": "UTF-32", "cp1252": "Windows-1252"}
# Any bytes pass as Windows-1252, but no Western text has UTF-8 sequences or five accents in a row.
NOT_WESTERN = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\xc0-\xff]{5}")


@dataclass(frozen=True)
class File:
    name: str  # with its folders, if it came out of an archive
    data: bytes
    role: str = ""  # a `Role`, where the user said what the file holds
    label: str = ""  # the NAME of a NAME=FILE argument
    encoding: str = ""  # where the user named one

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
        return self.encoding or _guess_encoding(self.data)

    def text(self) -> str:
        try:
            text = self.data.decode(self.encoding_name).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            where = self.at(self.data.count(b"\n", 0, error.start) + 1)
            raise InputError(f"{where}: not {self.encoding_name}. Name its encoding.") from None
        except (LookupError, ValueError):
            raise InputError(f"{self.name}: cannot be read as '{self.encoding_name}'.") from None
        if "\0" in text:
            where = self.at(text.count("\n", 0, text.index("\0")) + 1)
            raise InputError(
                f"{where}: holds a NUL character, so it is not text, or is UTF-16 without a "
                "byte-order mark. If so, name its encoding (UTF-16-LE)."
            )
        return text

    def at(self, line: int | None) -> str:
        """The start of an error message."""
        return f"{self.name}, line {line}" if line else self.name


def _guess_encoding(data: bytes) -> str:
    """The first that fits, and not the library's favourite, which takes UTF-8 `€5` for Windows-1252."""
    declared = any_specified_encoding(data[:100]) if data.startswith(b"<?xml") else None
    tried = ["utf_8", "utf_16", "utf_32", *filter(None, [declared]), "cp1252"]
    matches = from_bytes(data, cp_isolation=tried, threshold=math.inf, preemptive_behaviour=False)
    name = min(
        (n for match in matches for n in match.could_be_from_charset), key=tried.index, default="utf_8"
    )
    if name == "cp1252" and NOT_WESTERN.search(data):
        return "UTF-8"  # so that reading it fails, and names the first bad line
    return ENCODINGS.get(name, name)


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


def gunzip(file: File) -> File:
    """The file inside a gzipped one; any other file as it is."""
    if not file.data.startswith(b"\x1f\x8b"):
        return file
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(file.data)) as stream:
            data = read_within(stream, limits.unpacked_allowance(len(file.data)), file.name)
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
