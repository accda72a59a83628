"""What Hugging Face's hub says of a model, before anything is downloaded."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from assessments.errors import InputError

NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Listing:
    """Whatever the hub did not say is empty."""

    revision: str = ""
    files: Mapping[str, int | None] = field(default_factory=dict)  # with their sizes
    licence: str = ""
    gated: bool = False


def listing(name: str, revision: str = "") -> Listing:
    revision = quote(revision or "main", safe="")
    about = _get(name, f"revision/{revision}?blobs=true")
    try:
        files = {file["rfilename"]: file.get("size") for file in about["siblings"]}
        card = about.get("cardData") or {}
        tagged = [tag.removeprefix("license:") for tag in about.get("tags", ()) if tag.startswith("license:")]
        licence = card.get("license_name") or ", ".join(tagged) or card.get("license") or ""
        found = Listing(about["sha"], files, str(licence), bool(about.get("gated")))
    except (AttributeError, KeyError, TypeError):
        return Listing()
    if None in files.values():  # Mirrors may leave the sizes out.
        with suppress(InputError, KeyError, TypeError):
            tree = _get(name, f"tree/{revision}?recursive=true")
            files |= {entry["path"]: entry["size"] for entry in tree if entry["path"] in files}
    return found


def token() -> str:
    """From where the hub's own client takes it."""
    cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{cache}/huggingface"
    saved = Path(os.environ.get("HF_TOKEN_PATH") or f"{home}/token").expanduser()
    with suppress(OSError):
        return (os.environ.get("HF_TOKEN") or saved.read_text()).strip()
    return ""


def _get(name: str, path: str) -> Any:
    """None if there is no telling."""
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "on", "true", "yes"}:
        return None
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    headers = {"Authorization": f"Bearer {key}"} if (key := token()) else {}
    with suppress(requests.RequestException):
        response = requests.get(
            f"{endpoint}/api/models/{name}/{path}", headers=headers, timeout=TIMEOUT_SECONDS
        )
        if response.ok:
            return response.json()
        # The hub gives strangers a 401 for what is missing, too. A mirror's bare 404 may be for its API.
        code = response.headers.get("X-Error-Code")
        if code == "RevisionNotFound":
            raise InputError(f"{name} has no such revision.")
        if code == "RepoNotFound" or (response.status_code == 401 and code != "GatedRepo"):
            raise InputError(
                f"There is no such folder, and the hub shows no model {name}. "
                "A private one needs a valid HF_TOKEN in the server's environment."
            )
    return None
