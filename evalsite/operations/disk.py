"""Files that only their owner can read, and that survive a power cut."""

import fcntl
import os
import stat
from contextlib import suppress
from pathlib import Path


def private_file(path: Path) -> Path:
    """Create it if it is missing, before something with laxer permissions does."""
    if not path.exists():
        path.touch(0o600)
    return path


def make_private(path: Path) -> None:
    with suppress(OSError):  # It has just gone, or is another user's.
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(stat.S_IMODE(mode) & ~0o077)


def sync(path: Path) -> None:
    """Wait until the disk has this file's contents, or this folder's names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if hasattr(fcntl, "F_FULLFSYNC"):  # On macOS, fsync leaves it in the drive's cache.
            with suppress(OSError):  # Network drives lack it.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
