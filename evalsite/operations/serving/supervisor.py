"""Child processes that are restarted when they die, and that never outlive their parent."""

import contextlib
import logging
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable

logger = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1.0


def die_with_parent() -> None:
    """End this process and its descendants as soon as its parent is gone, even by `kill -9`."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return
    os.setpgid(0, 0)

    def watch() -> None:
        parent.join()
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()


class Supervisor:
    """Keeps `target` running in a child process from `start` until `stop`."""

    def __init__(self, name: str, target: Callable[[], None]) -> None:
        self._name = name
        self._target = target
        self._stop_seen, self._stop_sent = multiprocessing.Pipe(duplex=False)
        self._thread = threading.Thread(target=self._keep_running, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop_sent.close()
        if self._thread.is_alive():
            self._thread.join()

    def _keep_running(self) -> None:
        while True:
            status = self._run_once()
            if self._stop_seen.poll(RESTART_PAUSE_SECONDS):
                return
            logger.error("The %s ended with status %s; starting another.", self._name, status)

    def _run_once(self) -> int | None:
        child = multiprocessing.get_context("spawn").Process(target=_run, args=[self._target])
        child.start()
        assert child.pid is not None
        logger.info("Started the %s (pid %d).", self._name, child.pid)
        # The sentinel alone would not do: the child's own children can hold it open.
        while child.is_alive() and not self._stop_seen.poll():
            multiprocessing.connection.wait([child.sentinel, self._stop_seen], timeout=1)
        child.kill()
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()
        return child.exitcode


def _run(target: Callable[[], None]) -> None:
    die_with_parent()
    target()
