"""One call, through the `openai` client. Nothing that leaves this module holds the key."""

import json
import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from metrics.scoring.base import Input

from ..base import Answer
from .failures import Cause, Failure, failure_of
from .replies import answer_of

ECHOES = ("input", "body", "messages", "failed_generation")  # parts of an error that repeat the call

# They would log the endpoint's own words.
for library in ("openai", "httpx2", "httpcore2"):
    logging.getLogger(library).setLevel(logging.WARNING)


class Endpoint:
    def __init__(self, url: str, key: str, timeout: float, local: bool) -> None:
        parts = urlsplit(url)
        self.name, self.key = parts.netloc, key
        self.client = openai.OpenAI(
            base_url=parts._replace(query="").geturl(),
            default_query=dict(parse_qsl(parts.query)),
            api_key="set in own_headers",
            max_retries=0,  # Its retries would escape the cap on calls, and would not wait together.
            timeout=httpx2.Timeout(timeout + 5, connect=5),  # It only closes calls that were given up.
            http_client=httpx2.Client(
                follow_redirects=False,  # The text goes only where the lead was told.
                trust_env=not local,  # nor through a proxy, if that was this machine
                limits=httpx2.Limits(max_connections=None),
                event_hooks={"request": [self.own_headers]},
            ),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.client.close()

    def own_headers(self, request: httpx2.Request) -> None:
        """The client adds whatever OPENAI_* variables hold, which was meant for another endpoint."""
        request.headers = httpx2.Headers(
            {
                "Host": request.url.netloc.decode(),
                "User-Agent": "evalsite",
                "Accept": "application/json",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
                **({"Authorization": f"Bearer {self.key}"} if self.key else {}),
            }
        )

    def ask(self, body: Mapping[str, Any], given: Input) -> Answer | Failure:
        try:
            response = self.client.post("/chat/completions", body=body, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            return self.unanswered(error.__cause__)
        try:
            reply = json.loads(response.text)
        except (ValueError, RecursionError):
            reply = None
        match response.is_success, reply:
            case True, {"choices": [dict(choice), *_]}:
                return answer_of(choice, given)
            case True, {"error": {"code": int(status)}} if status >= 400:  # as some gateways report errors
                pass
            case True, _:
                return Failure(Cause.SERVER, f"What {self.name} sent is not a chat completion.")
            case _:
                status = response.status_code
        complaint = " ".join(words_in(reply)) or response.text
        for text in (given.source, given.hypothesis, *given.references):
            if " " in text:  # An echoed sentence about keys or credit is no complaint.
                complaint = complaint.replace(text, "")
        shown = self.hidden(message_of(reply))[:200].strip(" .")
        return failure_of(status, complaint[:4000], shown, wait_of(response.headers))

    def unanswered(self, error: BaseException | None) -> Failure:
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            why = self.hidden(str(error))[:200]
            return Failure(Cause.CONNECTION, f"{self.name} cannot be reached ({why}).")
        return Failure(Cause.SERVER, f"{self.name} dropped the connection.")

    def hidden(self, text: str) -> str:
        """Without any word that has a piece of the key, since endpoints also echo it cut or escaped."""
        size = min(len(self.key), 6)
        pieces = {self.key[at : at + size] for at in range(len(self.key) - size + 1)} - {""}

        def shown(word: re.Match[str]) -> str:
            return "[hidden]" if "***" in word[0] or any(piece in word[0] for piece in pieces) else word[0]

        printable = "".join(letter if letter.isprintable() else " " for letter in text[:4000])
        return re.sub(r"[^\s\"]+", shown, printable)


def words_in(error: object) -> Iterator[str]:
    if isinstance(error, dict):
        error = [value for name, value in error.items() if name not in ECHOES]
    if isinstance(error, list):
        for part in error:
            yield from words_in(part)
    elif isinstance(error, str):
        yield error


def message_of(error: object) -> str:
    match error:
        case {"error": inner} | {"message": inner} | {"detail": inner} | {"msg": inner} | [inner, *_]:
            return message_of(inner)
    return error if isinstance(error, str) else ""


def wait_of(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return None
