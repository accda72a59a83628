"""Zip and tar archives. They are unpacked in memory, so no entry can write anywhere."""

import io
import lzma
import os
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File, gunzip, load, read_within

# What the standard library raises on damaged, encrypted or unsupported archives.
DAMAGE = (OSError, EOFError, RuntimeError, OverflowError, zlib.error, lzma.LZMAError, struct.error)
ZIP_ERRORS = (zipfile.BadZipFile, UnicodeError, *DAMAGE)
TAR_NAMES = (".tar", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
ZIPPED_XLIFF = {".mqxlz": ".mqxliff", ".xlz": ".xlf"}
CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def unpack(files: Iterable[File], most: int = limits.UNPACKED_BYTES) -> list[File]:
    """The files with each archive replaced by its contents, named `archive.zip/folder/file`."""
    files = list(files)
    packed = sum(len(file.data) for file in files)
    limits.check_upload(packed)
    allowance, size = min(most, limits.unpacked_allowance(packed)), 0
    unpacked: list[File] = []
    for outer in files:
        for inner in _contents(gunzip(outer, allowance), allowance):
            unpacked.append(file := gunzip(inner, allowance))
            size += len(file.data)
            limits.check_size(size, allowance, f"{outer.name}, unpacked")
            limits.check(len(unpacked), limits.FILES, outer.name, "files")
    return unpacked


def load_all(argument: str, role: str = "") -> list[File]:
    """A command's file, or what a folder holds."""
    folder = Path(argument)
    if not os.path.isdir(folder):  # noqa: PTH112 (pathlib raises for a name that is too long)
        return [load(argument, role)]
    found = (
        path for path in folder.rglob("*") if path.is_file() and _is_content(path.relative_to(folder).parts)
    )
    paths = sorted(islice(found, limits.FILES + 1))
    limits.check(len(paths), limits.FILES, argument, "files")
    limits.check_size(sum(path.stat().st_size for path in paths), limits.UPLOAD_BYTES, argument)
    if not paths:
        raise InputError(f"{argument}: there are no files in this folder.")
    return [load(str(path), role) for path in paths]


def _is_content(parts: Iterable[str]) -> bool:
    return not any(part in CLUTTER or part[0] == "." for part in parts)


def only_file(file: File) -> File:
    """For imports that take one file, which may come packed."""
    files = unpack([file])
    if len(files) != 1:
        raise InputError(f"{file.name}: expected one file in the archive, found {len(files)}.")
    return files[0]


def _contents(file: File, allowance: int) -> list[File]:
    if file.extension in (".zip", *ZIPPED_XLIFF):
        members = zip_members(file, allowance)
    elif file.name.lower().endswith(TAR_NAMES):
        members = _tar_members(file, allowance)
    else:
        return [file]
    try:
        contents = {_tidy(name): data for name, data in members}
    except InputError:
        raise
    except (tarfile.TarError, ValueError, *ZIP_ERRORS) as error:
        raise InputError(f"{file.name}: the archive cannot be read ({error}).") from None
    if extension := ZIPPED_XLIFF.get(file.extension):
        # The rest is the skeleton of the original document.
        found = [data for name, data in contents.items() if name.lower().endswith(extension)]
        if len(found) != 1:
            raise InputError(f"{file.name}: expected one {extension} file in it, found {len(found)}.")
        return [replace(file, data=found[0], name=str(PurePosixPath(file.name).with_suffix(extension)))]
    archive = PurePosixPath(file.name).name
    return [
        replace(file, name=f"{archive}/{name}", data=contents[name], label="")
        for name in sorted(contents)
        if name and _is_content(name.split("/"))
    ]


def _tidy(name: str) -> str:
    parts = name.encode(errors="replace").decode().replace("\\", "/").replace("\0", "").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def zip_members(file: File, allowance: int) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        limits.check(len(entries), limits.FILES, file.name, "files")
        size = sum(entry.file_size for entry in entries)
        limits.check_size(size, allowance, f"{file.name}, unpacked")
        for entry in entries:
            if entry.header_offset < 0:
                raise zipfile.BadZipFile("bad offset")
            with archive.open(entry) as stream:
                yield entry.filename, read_within(stream, entry.file_size, file.name)


def _tar_members(file: File, allowance: int) -> Iterator[tuple[str, bytes]]:
    size = 0
    with tarfile.open(fileobj=io.BytesIO(file.data)) as archive:
        for count, entry in enumerate(archive, 1):
            size += entry.size
            limits.check(count, limits.FILES, file.name, "files")
            limits.check_size(size, allowance, f"{file.name}, unpacked")
            if entry.isfile() and (stream := archive.extractfile(entry)):
                yield entry.name, stream.read()
