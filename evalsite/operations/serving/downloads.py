"""A streamed response, computed at the database's pace and sent at the client's."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor, wait
from contextlib import closing

from django.http import StreamingHttpResponse

PIECE_BYTES = 256 * 1024
POLL_SECONDS = 0.02


class Download:
    """One of the threads writes all of the response to a temporary file, which is read as it grows."""

    def __init__(self, response: StreamingHttpResponse, threads: Executor) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._wanted = True
        self._writing = threads.submit(self._write, response)

    def __iter__(self) -> Iterator[bytes]:
        """Ends by raising what the response raised, if anything."""
        sent = 0
        while True:
            written = self._writing.done()
            if piece := os.pread(self._file.fileno(), PIECE_BYTES, sent):
                sent += len(piece)
                yield piece
            elif written:
                return self._writing.result()
            else:
                wait([self._writing], POLL_SECONDS)

    def size(self) -> int:
        self._writing.result()
        return self._file.tell()

    def close(self) -> None:
        self._wanted = False
        if not self._writing.cancel():
            wait([self._writing])
        self._file.close()

    def _write(self, response: StreamingHttpResponse) -> None:
        with closing(response):
            for piece in response:
                if not self._wanted:
                    return
                self._file.write(piece)
                self._file.flush()
