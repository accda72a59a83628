import os
import resource
from contextlib import nullcontext, suppress

from django.conf import settings
from django.db import connection

from assessments.errors import InputError
from assessments.jobs import QUEUES
from assessments.management.base import QUEUE, SiteCommand, argument
from evalsite.accounts import links
from evalsite.example.study import load_example, visitor_link
from evalsite.operations.backup import site_is_empty
from evalsite.operations.disk import private_file
from evalsite.operations.serving import web
from evalsite.operations.serving.children import supervised_worker

DEFAULT_PROCESSES = min(max(os.cpu_count() or 1, 2), 4)


class Command(SiteCommand):
    help = "Run the site and its background worker until Ctrl-C."
    arguments = [
        argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s"),
        argument("--demo", action="store_true", help="load the example study into an empty site"),
        argument("--processes", type=int, default=DEFAULT_PROCESSES, help="web processes (%(default)s)"),
        argument("--no-worker", action="store_true", help="leave jobs to `evalsite worker`"),
        QUEUE,
    ]

    def run(self, bind: str, demo: bool, processes: int, no_worker: bool, queue: str | None) -> None:
        if processes < 1:
            raise InputError("--processes must be 1 or more.")
        address = web.Address.claim(bind)
        if not os.environ.get("EVALSITE_URL"):
            self.link_to(address)
        # Deleting the example takes an account, so the site is never empty again and it stays deleted.
        if demo and site_is_empty():
            load_example()
        greeting = self.greeting()
        connection.close()
        allow_many_connections()
        with nullcontext() if no_worker else supervised_worker([queue] if queue else QUEUES):
            web.serve(address, processes, on_ready=lambda: print(greeting, flush=True))

    def link_to(self, address: web.Address) -> None:
        """Have links name this address, in the child processes and in later commands too."""
        settings.SITE_URL = os.environ["EVALSITE_URL"] = address.url
        with suppress(OSError):  # A full disk must not keep the site from starting.
            private_file(settings.ADDRESS_FILE).write_text(address.url)
        if not address.is_loopback:
            os.environ.setdefault("EVALSITE_ALLOWED_HOSTS", "*")
            self.stderr.write(
                f"Links will name {address.url}. Set EVALSITE_URL to the address that people use."
            )

    def greeting(self) -> str:
        lines = [
            f"evalsite is running at {settings.SITE_URL}/ (Ctrl-C stops it).",
            f"Data: {settings.DATA_DIR}",
        ]
        if not links.site_has_admin():
            lines += ["", "Create the first admin with this one-time link:", f"  {links.first_admin_link()}"]
            if link := visitor_link():
                lines += [
                    "",
                    "Judge a few pairs of the example study, then log in to read its report:",
                    f"  {link}",
                ]
        return "\n".join(["", *lines, ""])


def allow_many_connections() -> None:
    """Each connection is an open file, and some systems allow only 256 by default."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * web.CONNECTIONS_PER_PROCESS), hard))
