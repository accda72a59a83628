import signal
from contextlib import suppress

from django.db import connection

from assessments.jobs import QUEUES
from assessments.management.base import QUEUE, SiteCommand
from evalsite.operations.serving.children import supervised_worker


class Command(SiteCommand):
    help = "Run imports, scoring and reports in the background until Ctrl-C. Any number can run at once."
    arguments = [QUEUE]

    def run(self, queue: str | None) -> None:
        connection.close()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), supervised_worker([queue] if queue else QUEUES):
            while True:
                signal.pause()
