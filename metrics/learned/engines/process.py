"""A child process that gets none of the site's secrets, cannot block on a pipe, and ends with us."""

import os
import re
import selectors
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event
from typing import Self

from .base import Failed

# Named one by one, since an LLM's key may be in a variable of any name.
INHERITED = re.compile(
    r"PATH|HOME|USER|LOGNAME|LANG|TZ|TMPDIR|VIRTUAL_ENV|PYTHONPATH|NETRC|SSL_CERT_(FILE|DIR)"
    r"|(REQUESTS|CURL)_CA_BUNDLE|(?i:(http|https|all|no)_proxy)|(DY)?LD_LIBRARY_PATH|\w+_NUM_THREADS"
    r"|(LC|XDG|HF|HUGGINGFACE|HUGGING_FACE|TRANSFORMERS|TORCH|PYTORCH|CUDA|NVIDIA|HIP|ROCR|CONDA|PYENV)_\w+"
)
GRACE_SECONDS, LOOK_EVERY_SECONDS = 3, 0.2
# Its input closes when we end, even by SIGKILL. It then ends its process group, which the child is in.
WATCHDOG = ["/bin/sh", "-c", f"trap '' TERM; read _; kill -TERM 0; sleep {GRACE_SECONDS}; kill -KILL 0"]
KEPT_BYTES, SHOWN_LINES = 8000, 12


class Cancelled(Exception):
    """The run was cancelled while a child was at work."""


def inherited() -> dict[str, str]:
    """The variables that a child gets."""
    named = os.environ.get("EVALSITE_METRIC_VARIABLES", "").replace(",", " ").split()
    return {
        name: value
        for name, value in os.environ.items()
        if name in named or INHERITED.fullmatch(name)
        if not (name.endswith("_NUM_THREADS") and value == "1")  # That limit is for the site's own process.
    }


class Child:
    """Use it in a `with` statement. That it cannot start is an `OSError`."""

    def __init__(
        self,
        command: Sequence[str | Path],
        folder: str | Path,
        cancelled: Event,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._cancelled = cancelled
        self._unsent, self._last_sent, self._errors = bytearray(), False, b""
        pipe = subprocess.PIPE
        with ExitStack() as stack:
            watchdog = subprocess.Popen(
                WATCHDOG, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=inherited(), process_group=0
            )
            self._group = stack.enter_context(watchdog).pid
            stack.callback(self._signal, signal.SIGKILL)
            self._process = process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=inherited() | {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", **(variables or {})},
                process_group=self._group,
            )
            stack.enter_context(process)
            stack.callback(self._stop)
            self._selector = stack.enter_context(selectors.DefaultSelector())
            assert process.stdin and process.stdout and process.stderr  # noqa: PT018
            self._stdin, self._stdout = process.stdin, process.stdout
            os.set_blocking(self._stdin.fileno(), False)
            for output in (process.stdout, process.stderr):
                self._selector.register(output, selectors.EVENT_READ)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def send(self, data: bytes, *, last: bool = False) -> None:
        """It is written while `lines` is read. After the last, the child's input is closed."""
        self._unsent += data
        self._last_sent = last
        if not self._stdin.closed and self._stdin not in self._selector.get_map():
            self._selector.register(self._stdin, selectors.EVENT_WRITE)

    def lines(self) -> Iterator[bytes]:
        """Its output until it exits. A last line that has no line break counts only after a success."""
        pending = bytearray()
        while ready := self._ready():
            for key in ready:
                if key.fileobj is self._stdin:
                    self._write()
                elif not (data := os.read(key.fd, 1 << 16)):
                    self._selector.unregister(key.fileobj)
                elif key.fileobj is not self._stdout:
                    self._keep(data)
                else:
                    pending += data
                    if b"\n" in data:
                        *whole, pending = pending.split(b"\n")
                        yield from map(bytes, whole)
        if self.status() == 0 and pending:
            yield bytes(pending)

    def finish(self) -> int:
        """Wait for its status, and keep what it prints with its error lines."""
        for line in self.lines():
            self._keep(line + b"\n")
        return self.status()

    def status(self) -> int:
        return self._process.wait()

    def last_errors(self) -> str:
        """Without the passwords in addresses."""
        text = self._errors.decode(errors="replace").replace("\0", "")
        lines = [line for line in text.splitlines() if line.strip()]
        return re.sub(r"(?<=://)[^/\s]+@", "", "\n".join(lines[-SHOWN_LINES:]))

    def failure(self, message: str) -> Failed:
        """With how it ended."""
        status = self._process.poll()
        if status == -signal.SIGKILL:
            message += " It was killed, which usually means that memory ran out."
        elif status:
            message += f" It ended with status {status}."
        return Failed(message, self.last_errors())

    def _keep(self, errors: bytes) -> None:
        self._errors = (self._errors + errors)[-KEPT_BYTES:]

    def _ready(self) -> list[selectors.SelectorKey]:
        """Empty once it has exited and all is read, even if something that it started holds the pipes."""
        while not self._cancelled.is_set():
            exited = self._process.poll() is not None
            if not self._selector.get_map() and not exited:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(LOOK_EVERY_SECONDS)
            elif (ready := self._selector.select(0 if exited else LOOK_EVERY_SECONDS)) or exited:
                return [key for key, _ in ready]
        raise Cancelled

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._stdin.fileno(), self._unsent[: 1 << 16])]
        except BlockingIOError:
            return
        except BrokenPipeError:  # Its status and its output will tell.
            self._unsent.clear()
        if not self._unsent:
            self._selector.unregister(self._stdin)
            if self._last_sent:
                self._stdin.close()

    def _stop(self) -> None:
        self._signal(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        self._signal(signal.SIGKILL)
        self._process.kill()  # It may have left the group.

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses when only zombies are left.
            os.killpg(self._group, number)
