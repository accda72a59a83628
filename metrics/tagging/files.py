"""A tagger as one file: a UDPipe model as it is, or a spaCy pipeline's data as a zip.

Only data is kept. The Python code in a spaCy package is never stored, installed or run.
"""

import hashlib
import io
import json
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from assessments.errors import InputError
from assessments.formats import limits
from metrics.tagging import tagger_signature

LARGEST = 1024 * limits.MB
UDPIPE_MAGIC = b"\x12morphodita_parsito"
CODE = {".py", ".pyc", ".so"}


@dataclass(frozen=True)
class ModelFile:
    name: str
    kind: str  # spacy or udpipe
    data: bytes
    language: str = ""  # a UDPipe model states neither this nor its licence
    licence: str = ""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def signature(self) -> str:
        return tagger_signature(self.name, self.digest)

    def unpack(self, path: Path) -> None:
        """Write it as its library reads it: a file for UDPipe, a folder for spaCy."""
        if self.kind == "udpipe":
            path.write_bytes(self.data)
        else:
            zipfile.ZipFile(io.BytesIO(self.data)).extractall(path)

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            self.unpack(Path(folder, "model"))
            yield Path(folder, "model")


def read_model(location: str | Path) -> ModelFile:
    """From a .udpipe file, or a spaCy pipeline's folder, wheel, tar.gz or installed package's name."""
    path = Path(location).expanduser()
    try:
        if not path.exists() and str(location).isidentifier():
            spec = find_spec(str(location))
            path = Path(next(iter((spec and spec.submodule_search_locations) or []), path))
        if path.is_dir():
            return _spacy_model(dict(_folder_files(path)), str(location))
        limits.check_size(path.stat().st_size, LARGEST, str(location))
        return parse_model(path.name, path.read_bytes())
    except OSError as error:
        raise InputError(f"{location}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def parse_model(name: str, data: bytes) -> ModelFile:
    if data.startswith(UDPIPE_MAGIC):
        return ModelFile(_plain(name.removesuffix(".udpipe")), "udpipe", data)
    try:
        return _spacy_model(dict(_archive_files(data, name)), name)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise InputError(f"{name} is not a UDPipe model or a spaCy pipeline, or it is damaged.") from None


def _folder_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    configs = [*folder.glob("config.cfg"), *folder.glob("*/config.cfg"), *folder.glob("*/*/config.cfg")]
    root = configs[0].parent if configs else None
    files = [path for path in root.rglob("*") if path.is_file()] if root else []
    limits.check_size(sum(path.stat().st_size for path in files), LARGEST, str(folder))
    return ((path.relative_to(folder).as_posix(), path.read_bytes()) for path in files)


def _archive_files(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        limits.check_size(sum(entry.file_size for entry in archive.infolist()), LARGEST, f"{name}, unpacked")
        yield from (
            (entry.filename, archive.read(entry)) for entry in archive.infolist() if not entry.is_dir()
        )
        return
    size = 0
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        for member in tar:
            size += member.size
            limits.check_size(size, LARGEST, f"{name}, unpacked")
            if member.isfile() and (stream := tar.extractfile(member)):
                yield member.name, stream.read()


def _spacy_model(files: dict[str, bytes], source: str) -> ModelFile:
    paths = {PurePosixPath(name): data for name, data in files.items()}
    root = next((path.parent for path in paths if path.name == "config.cfg"), None)
    try:
        meta = json.loads(paths[root / "meta.json"]) if root is not None else {}
        name = _plain(f"{meta['lang']}_{meta['name']}-{meta['version']}")
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{source} holds no spaCy pipeline (a config.cfg with its meta.json).") from None
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        # Sorted and undated, so that a pipeline has one digest wherever it came from.
        for path in sorted(paths):
            if root in path.parents and path.suffix not in CODE and ".." not in path.parts:
                archive.writestr(zipfile.ZipInfo(str(path.relative_to(str(root)))), paths[path])
    return ModelFile(name, "spacy", packed.getvalue(), str(meta["lang"]), str(meta.get("license", ""))[:200])


def _plain(name: str) -> str:
    """The name goes into signatures and file names."""
    return re.sub(r"[^\w.-]+|^\.", "_", name, flags=re.ASCII)[:100] or "tagger"
