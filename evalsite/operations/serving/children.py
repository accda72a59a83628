"""Child processes, which never outlive their parent. Django is not set up yet when they import this."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

import django
from django.core.wsgi import get_wsgi_application
from django.urls import resolve

RESTART_PAUSE_SECONDS = 1.0

logger = logging.getLogger(__name__)


def load_site() -> Callable[..., Any]:
    _die_with_parent()
    # A thread that holds the database's write lock must not wait long for one that computes.
    sys.setswitchinterval(0.0005)
    gc.disable()  # The libraries' objects are no garbage, so searching them would only slow the start.
    site = get_wsgi_application()
    resolve("/")  # Loads every page's code, for which the first request would wait.
    gc.freeze()
    gc.enable()
    from .gateway import Gateway

    return Gateway(site)


@contextmanager
def supervised_worker(queues: Sequence[str]) -> Iterator[None]:
    """Keep a worker running in a child process, and start another whenever it dies."""
    stop_seen, stop_sent = multiprocessing.Pipe(duplex=False)
    supervisor = threading.Thread(target=_supervise, args=[stop_seen, queues], name="worker", daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop_sent.close()
        supervisor.join()


def _supervise(stop: Connection, queues: Sequence[str]) -> None:
    while True:
        child = multiprocessing.get_context("spawn").Process(target=_run_worker, args=[queues])
        child.start()
        assert child.pid is not None
        logger.info("Started the worker (pid %d).", child.pid)
        # The sentinel alone would not do: the child's own children can hold it open.
        while child.is_alive() and not stop.poll():
            wait([child.sentinel, stop], timeout=1)
        child.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()
        if stop.poll(RESTART_PAUSE_SECONDS):
            return
        logger.error("The worker ended with status %s; starting another.", child.exitcode)


def _run_worker(queues: Sequence[str]) -> None:
    _die_with_parent()
    django.setup()
    from .worker import work

    work(queues)


def _die_with_parent() -> None:
    """End this process and its descendants as soon as its parent is gone, even by `kill -9`."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return
    os.setpgid(0, 0)

    def watch() -> None:
        parent.join()
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()
