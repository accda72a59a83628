"""Tags on every core. The taggers hold the GIL, so that takes processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import repeat
from pathlib import Path

from assessments.errors import InputError
from metrics.scoring.measuring import usable_cores
from metrics.tagging.engines import Engine, load_engine

MOST_PROCESSES = 16  # each holds its own copy of the model
TEXTS_PER_TASK = 100


class TaggerPool:
    """Processes start when first needed, and stay until the `with` block ends."""

    def __init__(self, path: Path, processes: int = 0) -> None:
        self.path = path
        self._executor = ProcessPoolExecutor(
            processes or min(usable_cores(), MOST_PROCESSES),
            multiprocessing.get_context("spawn"),  # forking a process with threads can deadlock
            _follow_parent,
        )

    def __enter__(self) -> "TaggerPool":
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(cancel_futures=True)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        distinct = list(dict.fromkeys(texts))
        tasks = [
            distinct[start : start + TEXTS_PER_TASK] for start in range(0, len(distinct), TEXTS_PER_TASK)
        ]
        try:
            done: Iterable[list[str]] = self._executor.map(_tag, repeat(self.path), tasks)
            tags = dict(zip(distinct, (line for lines in done for line in lines), strict=True))
        except BrokenProcessPool:
            raise InputError(
                "The tagger crashed. Its model may be damaged, or memory may be short."
            ) from None
        return [tags[text] for text in texts]


def _follow_parent() -> None:
    """Leave no orphan when the parent is killed, and leave Ctrl-C to the parent."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _engine(path: Path) -> Engine:
    return load_engine(path)


def _tag(path: Path, texts: Sequence[str]) -> list[str]:
    return _engine(path)(texts)
