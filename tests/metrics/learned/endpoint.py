"""A stand-in for an OpenAI-compatible endpoint, on a free loopback port. Its judgments are simulated.

with Endpoint() as endpoint:  # or Endpoint(lambda request: error(429) if request.number < 3 else None)
    Judge(url=endpoint.url, model="stand-in")
    endpoint.requests  # all that it got
"""

import contextlib
import json
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    number: int  # from 0
    attempt: int  # how often this segment and translation came before
    running: int  # calls under way, with this one

    @property
    def segment(self):
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def translation(self):
        return self.segment["translation"]


@dataclass
class Reply:
    body: object  # JSON, or bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


DROP = Reply(b"", 0)  # closes the connection
HANG = Reply(b"", -1)  # until the endpoint closes


def says(content, finish_reason="stop", **message):
    content = json.dumps(content) if isinstance(content, dict) else content
    message = {"role": "assistant", "content": content, **message}
    return Reply({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]})


def error(status, message="It went wrong.", code=None, headers=None):
    return Reply({"error": {"message": message, "code": code}}, status, headers or {})


def score_of(translation):
    """What the endpoint gives, unless a test says otherwise."""
    return 1 + zlib.crc32(translation.encode()) % 100


def judgment(request):
    """The first word is always an error."""
    words = request.translation.split()[:1]
    errors = [{"text": word, "category": "Accuracy/Mistranslation", "severity": "major"} for word in words]
    return says({"errors": errors, "score": score_of(request.translation)})


class Endpoint(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, reply=lambda request: None, delay=0):
        """`reply` runs on the call's thread. Where it gives None, the usual judgment follows the delay."""
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.delay = reply, delay
        self.requests = []
        self.attempts = {}
        self.running = 0
        self.lock = threading.Lock()
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answer(self, path, headers, body):
        with self.lock:
            self.running += 1
            segment = body["messages"][-1]["content"]
            attempt = self.attempts[segment] = self.attempts.get(segment, -1) + 1
            request = Request(path, headers, body, len(self.requests), attempt, self.running)
            self.requests.append(request)
        try:
            reply = self.reply(request)
            if reply is None or reply is HANG:
                self.closing.wait(None if reply else self.delay)
            return reply or judgment(request)
        finally:
            with self.lock:
                self.running -= 1


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # The caller gave up, or was killed.
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        if reply.status <= 0:
            self.close_connection = True
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(content), **reply.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
