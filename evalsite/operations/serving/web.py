"""The web server: granian, with several processes."""

import copy
import ipaddress
import signal
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces, PyRuntimes
from granian.log import LogLevels

from assessments.errors import InputError

from .children import load_site

# Idle keep-alive connections count too, and every open judging page has one.
CONNECTIONS_PER_PROCESS = 2048
STOP_SECONDS = 3


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def claim(cls, bind: str) -> "Address":
        """Read HOST:PORT and check that it is free, since granian would share it with another site."""
        host, _, port = bind.rpartition(":")
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.create_server((host.strip("[]") or "127.0.0.1", int(port)), family=family) as probe:
                return cls(*probe.getsockname()[:2])
        except (ValueError, OverflowError) as error:
            raise InputError(f"--bind takes HOST:PORT, such as 127.0.0.1:8000; it got {bind}.") from error
        except OSError as error:
            advice = "Choose another address with --bind, or with `make run BIND=127.0.0.1:8001`."
            raise InputError(f"Cannot listen on {bind}: {error.strerror}. {advice}") from error

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback

    @property
    def reachable_host(self) -> str:
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = self.reachable_host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


def serve(address: Address, processes: int, on_ready: Callable[[], None]) -> None:
    """Serve until interrupted, and call `on_ready` once the port answers."""
    server = Granian(
        "evalsite",
        address=address.host,
        port=address.port,
        interface=Interfaces.RSGI,
        py_runtime=PyRuntimes.threading,
        blocking_threads=CONNECTIONS_PER_PROCESS,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        backpressure=CONNECTIONS_PER_PROCESS,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=copy.deepcopy(settings.LOGGING),
    )
    # granian would reload on a hang-up, and so outlive its terminal.
    hang_up = signal.getsignal(signal.SIGHUP)
    server.on_startup(lambda: signal.signal(signal.SIGHUP, hang_up))
    threading.Thread(target=_announce, args=[address, on_ready], daemon=True).start()
    server.serve(target_loader=load_site, wrap_loader=False)


def _announce(address: Address, on_ready: Callable[[], None]) -> None:
    while True:
        time.sleep(0.1)
        try:
            socket.create_connection((address.reachable_host, address.port)).close()
        except OSError:
            continue
        return on_ready()
