"""The settings that come from EVALSITE_* variables or the data folder, with plain messages for bad ones."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from assessments.errors import InputError
from evalsite.operations import disk

SQLITE_FILE = "evalsite.sqlite3"
# The folder itself keeps its permissions, since it may hold other things too.
PRIVATE = (f"{SQLITE_FILE}*", "broker.sqlite3*", "migrate.lock", "secret_key", "address", "taggers")
WRONG_SITE = "Set EVALSITE_DATA_DIR and EVALSITE_DATABASE_URL as they are for `evalsite serve`."


def setting(name: str, pattern: str, example: str) -> str:
    """The variable's value, or "". The message leaves it out, since it may hold a password."""
    value = os.environ.get(name, "")
    if value and not re.fullmatch(pattern, value):
        raise InputError(f"{name} must be like {example}.")
    return value


def require_database() -> None:
    """Call it before the settings are loaded, since they prepare a new site."""
    if not (database_url() or os.access(_named_folder() / SQLITE_FILE, os.R_OK)):
        raise InputError(f"There is no site in {_named_folder()} that this user can read. {WRONG_SITE}")


def _named_folder() -> Path:
    return Path(os.environ.get("EVALSITE_DATA_DIR") or platformdirs.user_data_dir("evalsite")).expanduser()


def data_folder() -> Path:
    folder = _named_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create the data folder {folder}: {error.strerror}.") from error
    if not os.access(folder, os.W_OK):
        raise InputError(f"The data folder {folder} is not writable by this user.")
    for pattern in PRIVATE:
        for path in folder.glob(pattern):
            disk.make_private(path)
    return folder.resolve()


def secret_key(folder: Path) -> str:
    if given := os.environ.get("EVALSITE_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    if not path.exists():
        # Linked into place whole, so that processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            disk.sync(Path(draft.name))
            path.hardlink_to(draft.name)
    return path.read_text()


def site_url(address_file: Path) -> str:
    given = setting("EVALSITE_URL", r"https?://[^/?#\s]+/?", "https://eval.example.org, with no path")
    last_served = address_file.read_text() if address_file.exists() else ""
    return given.rstrip("/") or last_served or "http://127.0.0.1:8000"


def database_url() -> str:
    example = "postgresql://user:password@host:5432/database, with the password percent-encoded"
    pattern = r"postgres(ql)?://([^/?#]*@)?([^/?#:@]*|\[[\da-f:]+\])(:\d+)?/[^/?#]+(\?.*)?"
    return setting("EVALSITE_DATABASE_URL", pattern, example)
