"""The Python environment of a model's library, which cannot share ours. uv builds it."""

import ast
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from .base import Failed, Host, digest
from .process import Child

TORCH = "torch==2.13.0"
# uv reads none of pip's settings, which is where most people name their mirror.
FROM_PIP = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}
UV_INDEXES = {"UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_CONFIG_FILE"}


@dataclass(frozen=True)
class Environment:
    name: str
    requirements: tuple[str, ...]  # pinned, as `name==version`
    newest_python: int = 13  # the minor version

    @property
    def size(self) -> int:
        """Roughly, in bytes. On Linux most of it is PyTorch's libraries for CUDA."""
        cuda = sys.platform == "linux" and os.environ.get("UV_TORCH_BACKEND") != "cpu"
        return 6_000_000_000 if cuda else 1_200_000_000

    def version(self, package: str) -> str:
        return dict(pin.split("==") for pin in self.requirements)[package]

    @contextmanager
    def python(self, host: Host) -> Iterator[Path]:
        """Its interpreter, built first if need be. Nobody removes it while it is held."""
        pins = digest(sorted(self.requirements), self.newest_python, os.environ.get("UV_TORCH_BACKEND"))
        folder = host.folder.absolute() / f"{self.name}-{pins[:12]}"
        python, ready = folder / "bin" / "python", folder / "ready"
        host.folder.mkdir(parents=True, exist_ok=True)
        with (host.folder / f"{self.name}.lock").open("w") as building:
            fcntl.flock(building, fcntl.LOCK_EX)
            if not (ready.exists() and python.exists()):  # An upgrade may remove what `python` links to.
                host.report(f"Installing the libraries for {self.name}")
                self._build(folder, host)
                os.sync()
                ready.touch()
                self._remove_unused(keep=folder)
            with ready.open() as held:
                fcntl.flock(held, fcntl.LOCK_SH)
                fcntl.flock(building, fcntl.LOCK_UN)
                yield python

    def _build(self, folder: Path, host: Host) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        ours = sys.version_info.minor <= self.newest_python
        python = sys.executable if ours else f">=3.11,<3.{self.newest_python + 1}"
        pip = pip_settings()
        variables = uv_settings(pip)
        only_links = ["--no-index"] * (pip.get("no-index", "").lower() in {"1", "on", "true", "yes"})
        for step in (
            ["venv", "--no-project", "--python", python, str(folder)],
            ["pip", "install", "--python", str(folder), *only_links, *self.requirements],
        ):
            command = [find_uv_bin(), "--quiet", "--color=never", *step]
            with Child(command, folder.parent, host.cancelled, variables) as uv:
                uv.send(b"", last=True)
                if uv.finish():
                    shutil.rmtree(folder, ignore_errors=True)
                    raise Failed(
                        f"The libraries for {self.name} could not be installed. That needs a package index, "
                        f"Python 3.11 to 3.{self.newest_python} and {self.size / 1e9:.0f} GB of disk.",
                        uv.last_errors(),
                    )

    def _remove_unused(self, keep: Path) -> None:
        for folder in set(keep.parent.glob(f"{self.name}-{'[0-9a-f]' * 12}")) - {keep}:
            with suppress(OSError), (folder / "ready").open("a") as ready:
                try:
                    fcntl.flock(ready, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                (folder / "ready").unlink()
                shutil.rmtree(folder)


def uv_settings(pip: dict[str, str]) -> dict[str, str]:
    """The user's settings for uv, and where those are silent, the ones for pip."""
    settings = {FROM_PIP[key]: value for key, value in pip.items() if key in FROM_PIP}
    # pip passes over a folder that is not there, and uv stops.
    places = settings.pop("UV_FIND_LINKS", "").split()
    if places := [place for place in places if "://" in place or Path(place).exists()]:
        settings["UV_FIND_LINKS"] = ",".join(places)
    if UV_INDEXES & os.environ.keys():
        settings = {name: value for name, value in settings.items() if name not in UV_INDEXES}
    elif "UV_INDEX" in settings:
        settings["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # as pip chooses among indexes
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE"):
        settings.setdefault("SSL_CERT_FILE", bundle)
    if "SSL_CERT_FILE" not in settings:
        settings["UV_SYSTEM_CERTS"] = "true"  # as pip trusts them
    return settings | {
        name: value for name, value in os.environ.items() if name in settings or name.startswith("UV_")
    }


def pip_settings() -> dict[str, str]:
    listed = subprocess.run([sys.executable, "-m", "pip", "config", "list"], capture_output=True, text=True)
    found = dict(line.split("=", 1) for line in listed.stdout.splitlines() if "=" in line)
    settings = {
        key.removeprefix(section): " ".join(ast.literal_eval(value).split())
        for section in ("global.", "install.", ":env:.")
        for key, value in found.items()
        if key.startswith(section)
    }
    # Our own environment may have no pip to ask.
    variables = {
        key: os.environ.get(f"PIP_{key.upper().replace('-', '_')}") for key in [*FROM_PIP, "no-index"]
    }
    return settings | {key: value for key, value in variables.items() if value}
