"""Pearmut under uvicorn on loopback, holding the same items as our campaign."""

import contextlib
import json
import os
import random
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.load import Client, Evaluator
from tests.services import free_port, port_is_free, wait_until

CAMPAIGN = "benchmark"
Item = tuple[str, str, str]  # The source and two translations.


@contextlib.contextmanager
def serving(
    venv: Path, folder: Path, items: Sequence[Item], users: Sequence[str], shared: bool
) -> Iterator[int]:
    """Serve one shared pool, or the items dealt out among the users. Gives the port."""
    documents = [[{"src": source, "tgt": {"A": a, "B": b}}] for source, a, b in items]
    campaign = {
        "campaign_id": CAMPAIGN,
        "info": {
            "assignment": "single-stream" if shared else "task-based",
            "protocol": "DA",
            "users": list(users),
        },
        "data": documents if shared else [documents[i :: len(users)] for i in range(len(users))],
    }
    (folder / "campaign.json").write_text(json.dumps(campaign))
    env = {**os.environ, "PEARMUT_ROOT": str(folder)}
    add = [str(venv / "bin/pearmut"), "add", "campaign.json"]
    subprocess.run(add, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
    port = free_port()
    serve = [str(venv / "bin/uvicorn"), "pearmut.app:app", f"--port={port}", "--log-level=error"]
    with subprocess.Popen(serve, cwd=folder, env=env) as server:
        try:
            wait_until(lambda: not port_is_free(port), "Pearmut to start", 30)
            yield port
        finally:
            server.kill()


def evaluator(port: int, user: str) -> Evaluator:
    """Pearmut's page makes two requests a verdict: one to save it and one for the next item."""
    client = Client(port)
    who = {"campaign_id": CAMPAIGN, "user_id": user}
    while (item := client.call("POST", "/get-next-item", who))["status"] == "ok":
        yield
        scores = {system: {"score": random.randrange(101)} for system in "AB"}
        payload = {"annotation": [scores], "actions": [{"time": time.time()}]}
        verdict = {**who, "item_i": item["info"]["item_i"], "payload": payload}
        client.call("POST", "/log-response", verdict)
