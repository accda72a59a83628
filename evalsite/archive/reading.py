"""Reading a study archive's records, within limits. Nothing is unpacked to disk."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TypeVar

from pydantic import ValidationError

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.archives import ZIP_ERRORS
from assessments.formats.files import File

from . import layout

RECORD_BYTES = 64 * limits.MB
ZIP_MEMBERS = 100_000

Kind = TypeVar("Kind", bound=layout.Record)


def is_study(stream: IO[bytes]) -> bool:
    """A zip of texts may have a table that happens to bear the manifest's name."""
    try:
        with zipfile.ZipFile(stream) as archive, archive.open(_manifest_in(archive)) as manifest:
            return f'"{layout.FORMAT}"'.encode() in manifest.read(limits.MB)
    except (*ZIP_ERRORS, KeyError, ValueError):
        return False
    finally:
        stream.seek(0)


def _manifest_in(archive: zipfile.ZipFile) -> str:
    # Someone who unpacks an archive and zips the folder again puts everything one level down.
    manifests = (name for name in archive.namelist() if name.rpartition("/")[2] == layout.MANIFEST)
    return min(manifests, key=len, default="")


class Archive:
    def __init__(self, file: File, progress: Callable[[float], None]) -> None:
        self.name, self._progress = file.name, progress
        self.member, self.line = "", 0
        self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        entries = self._zip.infolist()
        self._size, self._done = sum(entry.file_size for entry in entries), 0
        limits.check(len(entries), ZIP_MEMBERS, "the archive", "files")
        limits.check_size(self._size, limits.unpacked_allowance(len(file.data)), "the unpacked archive")
        if not (manifest := _manifest_in(self._zip)):
            raise InputError(f"it has no {layout.MANIFEST}, so it is not a study archive.")
        self._folder = manifest.removesuffix(layout.MANIFEST)

    def study(self) -> layout.Study:
        with self._open(layout.MANIFEST) as stream:
            data = self._checked(stream.read(RECORD_BYTES + 1))
        header = layout.Header.model_validate_json(data)
        if header.format != layout.FORMAT:
            raise InputError("it does not describe an evalsite study.")
        if header.version > layout.VERSION:
            raise InputError("it comes from a newer evalsite. Upgrade this site first.")
        return layout.Study.model_validate_json(data)

    def has(self, name: str) -> bool:
        return self._folder + name in self._zip.namelist()

    def records(self, name: str, kind: type[Kind], count: int | None = None) -> Iterator[Kind]:
        """With `count`, there must be exactly so many."""
        found = 0
        with self._open(name) as stream:
            for self.line, data in enumerate(iter(partial(stream.readline, RECORD_BYTES + 1), b""), 1):
                if self.line > limits.ROWS:
                    raise InputError(f"more than the limit of {limits.ROWS:,} lines.")
                if record := self._checked(data).strip():
                    found += 1
                    yield kind.model_validate_json(record)
        self.line = 0
        if count not in (None, found):
            raise InputError(f"it has {found:,} lines, but the test set has {count:,} segments.")

    def _open(self, name: str) -> io.BufferedReader:
        self.member, self.line = name, 0
        try:
            entry = self._zip.getinfo(self._folder + name)
        except KeyError:
            raise InputError("this file is missing.") from None
        self._progress(self._done / max(self._size, 1))
        self._done += entry.file_size
        return io.BufferedReader(self._zip.open(entry))  # type: ignore[arg-type]

    def _checked(self, data: bytes) -> bytes:
        if len(data) > RECORD_BYTES:
            raise InputError(f"a record is larger than the limit of {RECORD_BYTES // limits.MB} MB.")
        return data.removeprefix(b"\xef\xbb\xbf")


@contextmanager
def opened(file: File, progress: Callable[[float], None]) -> Iterator[Archive]:
    """Whatever is wrong, here or in the block, is reported with the file and line that were being read."""
    archive = None
    try:
        yield (archive := Archive(file, progress))
        return
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]])) + "."
    except InputError as error:
        cause = str(error)
    except (ValueError, *ZIP_ERRORS) as error:
        cause = f"the archive cannot be read ({error})."
    place = [file.name, archive and archive.member, archive and archive.line and f"line {archive.line}"]
    raise InputError(f"{', '.join(map(str, filter(None, place)))}: {cause}")
