import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand
from django.db import connection

from evalsite.operations.serving.children import run_worker
from evalsite.operations.serving.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run imports, scoring and reports in the background until Ctrl-C. Any number can run at once."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        connection.close()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        worker = Supervisor("worker", run_worker)
        with suppress(KeyboardInterrupt):
            worker.start()
            while True:
                signal.pause()
        worker.stop()
