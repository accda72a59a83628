"""From granian to Django, so that a slow client delays nobody else.

Each request has a thread, which may wait for its client as long as it likes. Only a few at a time have a turn
in Django, and a turn begins when the request has arrived whole and ends before the response is sent.
"""

import io
import logging
import queue
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import IO, Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import DEFAULT_DB_ALIAS, connections
from django.http import FileResponse
from granian.rsgi import Scope

from assessments.errors import InputError
from assessments.formats.limits import UPLOAD_BYTES
from evalsite.security import STRANGER_BYTES

from .client import Client, Gone, Headers
from .downloads import PIECE_BYTES, Download

# PostgreSQL has few connections to give. On SQLite, more turns let more answers share a commit.
TURNS = 8 if connections[DEFAULT_DB_ALIAS].vendor == "sqlite" else 4
VISITORS_TURNS = 2  # Anyone with a share link can ask for pages that take a second each.
DOWNLOAD_THREADS = 2

logger = logging.getLogger(__name__)


class BodyWanted(BaseException):
    """Not an Exception, which Django would turn into an error page."""


class AwaitedBody(io.BytesIO):
    """Stands in for a large body, to learn whether the site would read it."""

    def read(self, size: int | None = -1) -> bytes:
        raise BodyWanted

    readline = read


class Turns:
    """A turn is the loan of a database connection, of which Django would open one for every thread."""

    def __init__(self) -> None:
        self._first_in_line = threading.Lock()  # Or newcomers would overtake those who wait.
        self._visitors = threading.Semaphore(VISITORS_TURNS)
        self._free: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for _ in range(TURNS):
            connection = connections.create_connection(DEFAULT_DB_ALIAS)
            connection.inc_thread_sharing()
            self._free.put(connection)

    @contextmanager
    def take(self, path: str) -> Iterator[None]:
        with self._visitors if path.startswith("/shared/") else nullcontext():
            with self._first_in_line:
                connections[DEFAULT_DB_ALIAS] = connection = self._free.get()
            try:
                yield
            finally:
                del connections[DEFAULT_DB_ALIAS]
                self._free.put(connection)


class Gateway:
    def __init__(self, site: WSGIHandler) -> None:
        self._site = site
        self._turns = Turns()
        self._download_threads = ThreadPoolExecutor(DOWNLOAD_THREADS, "download")

    def __call__(self, scope: Scope, protocol: Any) -> None:
        client = Client(protocol._inner)  # granian's blocking wrapper would wait for ever.
        try:
            headers, response = self._answer(_environ(scope), client)
        except Gone:
            return client.send(408, [], b"The request did not arrive whole.")
        except OSError as error:
            logger.error("An upload could not be stored: %s", error)
            return client.send(507, [], b"The site has no room for this upload.")
        if not response.streaming:
            return client.send(response.status_code, headers, response.content)
        try:
            self._stream(scope, client, headers, response)
        except Gone:
            pass
        except InputError as error:
            logger.warning("The download of %s was broken off: %s", scope.path, error)
        except Exception:
            logger.exception("The download of %s failed.", scope.path)

    def _answer(self, environ: dict[str, Any], client: Client) -> tuple[Headers, Any]:
        announced = int(environ.get("CONTENT_LENGTH", 0))
        if not (announced or "HTTP_TRANSFER_ENCODING" in environ):
            return self._call_site(environ, io.BytesIO(), 0)
        pieces = client.receive()
        with tempfile.SpooledTemporaryFile(PIECE_BYTES) as body:
            if announced > STRANGER_BYTES or not _fits(pieces, body, STRANGER_BYTES):
                # A refusal comes before the first read, so only those who may upload can fill the disk.
                with suppress(BodyWanted):
                    return self._call_site(environ, AwaitedBody(), announced or body.tell())
                _fits(pieces, body, UPLOAD_BYTES)  # If not, the site refuses it by its size.
            size = body.tell()
            body.seek(0)
            return self._call_site(environ, body, size)

    def _call_site(self, environ: dict[str, Any], body: IO[bytes], size: int) -> tuple[Headers, Any]:
        environ = environ | {"wsgi.input": body, "CONTENT_LENGTH": str(size)}
        headers: Headers = []
        start_response: Any = lambda _, given: headers.extend(given)  # noqa: E731
        with self._turns.take(environ["PATH_INFO"]):
            response = self._site(environ, start_response)
            if not response.streaming:
                response.close()
        return headers, response

    def _stream(self, scope: Scope, client: Client, headers: Headers, response: Any) -> None:
        if isinstance(response, FileResponse):  # There is nothing to compute.
            response.block_size = PIECE_BYTES
            with closing(response):
                return client.stream(response.status_code, headers, response)
        with closing(Download(response, self._download_threads)) as download:
            # HTTP/1.0, which nginx speaks by default, can tell a cut from an end only by the length.
            if scope.http_version == "1":
                headers.append(("Content-Length", str(download.size())))
            client.stream(response.status_code, headers, download)


def _environ(scope: Scope) -> dict[str, Any]:
    environ: dict[str, Any] = {}
    for name, value in scope.headers.items():
        if "_" not in name:  # Or X_Forwarded_For could pass for the proxy's header.
            key = name.upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            environ[key] = f"{environ[key]},{value}" if key in environ else value
    host, _, port = scope.server.rpartition(":")
    return environ | {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
    }


def _fits(pieces: Iterator[bytes], body: IO[bytes], limit: int) -> bool:
    """Add the pieces to `body`, stopping once it has passed the limit."""
    for piece in pieces:
        body.write(piece)
        if body.tell() > limit:
            return False
    return True
