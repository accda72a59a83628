"""The other end of one request, which is given up when it stalls."""

import logging
import queue
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from granian.rsgi import HTTPProtocol

STALL_SECONDS = 120

Headers = list[tuple[str, str]]

logger = logging.getLogger(__name__)


class Gone(Exception):
    """The client has hung up, or has moved no bytes for too long."""


class Client:
    def __init__(self, protocol: HTTPProtocol) -> None:
        self._protocol = protocol

    def receive(self) -> Iterator[bytes]:
        reader, ended = self._protocol.reader(), False
        while not ended:
            piece, ended = _wait_for(reader.read)
            yield piece

    def send(self, status: int, headers: Headers, content: bytes) -> None:
        """Returns at once: granian keeps the content until the client has it."""
        self._protocol.write_bytes(status, headers, content)

    def stream(self, status: int, headers: Headers, pieces: Iterable[bytes]) -> None:
        writer = self._protocol.writer(status, headers)
        try:
            for piece in pieces:
                _wait_for(writer.write_bytes, piece)
        except BaseException:
            writer.abort()  # Left alone, granian would end the response as if it were whole.
            raise


def _wait_for(transfer: Callable[..., Any], *arguments: bytes) -> Any:
    """Start a transfer that calls back, and return what it calls back with."""
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()
    cancel = transfer(*arguments, lambda *result: outcomes.put(result), lambda: outcomes.put(None))
    if cancel is None and outcomes.empty():  # It was done at once.
        return ()
    try:
        outcome = outcomes.get(timeout=STALL_SECONDS)
    except queue.Empty:
        cancel()
        logger.warning("Gave up on a client that had stalled for %g s.", STALL_SECONDS)
        raise Gone from None
    if outcome is None:
        raise Gone
    return outcome
