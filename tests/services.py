"""Private PostgreSQL and Redis servers, for tests that stop, freeze or restart them."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def port_is_free(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def wait_until(condition, what, seconds=120):
    """Return the first true result of `condition`."""
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, f"Gave up waiting for {what}."
        time.sleep(min(0.05 + waited / 40, 0.3))  # Asking takes time from what is waited for.
    return result


@contextlib.contextmanager
def new_database(server_url, template_url=None):
    """The URL of a database on a PostgreSQL server: an empty one, or a copy of another."""
    template = urlsplit(template_url).path[1:] if template_url else "DEFAULT"
    name = f"evalsite_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(server_url, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Postgres:
    def __init__(self):
        path = os.pathsep.join([os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])
        self._pg_ctl = shutil.which("pg_ctl", path=path) or pytest.skip("needs PostgreSQL's pg_ctl")
        # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="evalsite-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = free_port()
        self.url = f"postgresql://evalsite@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        self._control("init", "-o", "--username=evalsite --auth=trust --encoding=UTF8 --no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._control("start", "-l", "log", "-o", f"-p {self._port} -h 127.0.0.1 -k {self._folder}")

    def crash(self):
        self._control("stop", "--mode=immediate")

    def _control(self, *args):
        command = [self._pg_ctl, "--silent", "-D", "data", *args]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True)


@contextlib.contextmanager
def pgbouncer(database_url):
    """The URL of a pooler that gives each transaction to the next of its sessions."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    program = shutil.which("pgbouncer", path=path) or pytest.skip("needs pgbouncer")
    server, port = urlsplit(database_url), free_port()
    with tempfile.NamedTemporaryFile("w") as config:
        config.write(f"""
[databases]
* = host={server.hostname} port={server.port} user={server.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
""")
        config.flush()
        user = ["--user", "postgres"] if os.geteuid() == 0 else []
        with subprocess.Popen([program, "--quiet", *user, config.name]) as process:
            try:
                wait_until(lambda: not port_is_free(port), "PgBouncer to start")
                yield server._replace(netloc=f"{server.username}@127.0.0.1:{port}").geturl()
            finally:
                process.kill()


class Redis:
    def __init__(self):
        self._program = shutil.which("redis-server") or pytest.skip("needs redis-server")
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._answers, "Redis to start")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def flush(self):
        """Returns how many keys were lost."""
        with redis.from_url(self.url) as client:
            keys = client.dbsize()
            client.flushall()
            return keys

    def has_listener(self):
        with redis.from_url(self.url) as client:
            return any(other["cmd"] == "brpop" for other in client.client_list())

    def _answers(self):
        with contextlib.suppress(redis.ConnectionError), redis.from_url(self.url) as client:
            return client.ping()


if __name__ == "__main__":  # Run the given command on the PostgreSQL and Redis set-up.
    with Postgres() as database, Redis() as broker:
        urls = {"EVALSITE_DATABASE_URL": database.url, "EVALSITE_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
