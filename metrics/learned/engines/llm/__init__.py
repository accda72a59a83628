"""An LLM judge, at any endpoint that speaks OpenAI's chat completions."""

import ipaddress
import os
import re
from collections.abc import Iterable, Iterator
from typing import Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, field_validator

from metrics.scoring.base import Input

from ..base import Answer, Cost, Engine, Facts, Failed, Host, digest
from . import asking
from .calling import Calls
from .failures import Failure
from .pace import Pace

SITE_SECRETS = ("EVALSITE_SECRET_KEY", "EVALSITE_DATABASE_URL", "EVALSITE_REDIS_URL")


class Judge(Engine):
    model_config = ConfigDict(hide_input_in_errors=True)  # It may be a key, pasted in the wrong place.

    label = "LLM judge"
    needs_install = False
    url: str = Field(max_length=2000)
    model: str = Field(min_length=1, max_length=300)
    key_env: str = ""
    prompt: str = Field(asking.PROMPT, max_length=50_000)
    concurrency: int = Field(16, ge=1, le=256)
    requests_per_minute: int | None = Field(None, ge=1)
    timeout: float = Field(120, gt=0, le=3600)  # seconds for one call

    @field_validator("url")
    @classmethod
    def base_url(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            name = (parts.hostname or "").encode("idna")
            usable = bool(parts.scheme in ("http", "https") and name and parts.port != 0)
        except ValueError:
            usable = False
        if not usable or not url.isprintable() or " " in url:
            raise ValueError("Give the endpoint's address, such as http://localhost:8080/v1.")
        if "@" in parts.netloc or not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
            raise ValueError(
                "The address is stored and shown, so it cannot hold a password or a query. "
                "Put the key in an environment variable, and give that variable's name."
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return parts._replace(netloc=parts.netloc.lower(), path=path, fragment="").geturl()

    @field_validator("key_env")
    @classmethod
    def variable(cls, name: str) -> str:
        name = name.removeprefix("$")
        random_looking = any(
            len(word) > 15 and not re.fullmatch("[A-Z]+|[a-z]+", word) for word in name.split("_")
        )
        if random_looking or not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]{0,99})?", name):
            raise ValueError(
                "Give the name of an environment variable, such as OPENAI_API_KEY, and never the key itself."
            )
        if name in SITE_SECRETS:
            raise ValueError("That variable holds one of this site's own secrets.")
        return name

    @field_validator("prompt")
    @classmethod
    def own_or_default(cls, prompt: str) -> str:
        """A browser sends other line ends, which must not make it another prompt."""
        return prompt.replace("\r\n", "\n") or asking.PROMPT

    @property
    def signature(self) -> str:
        prompt = digest(self.prompt, asking.FIXED)[:12]
        return f"llm:{self.model}|prompt:{prompt}|refs:{'yes' if self.uses_references else 'no'}"

    @property
    def description(self) -> str:
        seen = "the source and the references" if self.uses_references else "the source"
        return f"The score from 0 to 100 that {self.model} gives a translation, having seen {seen}."

    @property
    def identity(self) -> str:
        """Two endpoints can serve different models under one name."""
        return digest(super().identity, self.url)

    @property
    def local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            address = ipaddress.ip_address(name)
        except ValueError:
            return name == "localhost"
        return address.is_loopback or address.is_unspecified

    @property
    def destination(self) -> str:
        where = "on the machine that runs the judge" if self.local else "which is outside this machine"
        return f"The text is sent to {urlsplit(self.url).netloc}, {where}."

    def sees(self, given: Input) -> Input:
        return given if self.uses_references else given._replace(references=())

    def facts(self) -> Facts:
        notes = []
        if not self.local:
            notes.append("The endpoint's owner sees the text, and may charge for each call.")
            if self.url.startswith("http:"):
                notes.append("The address is not https, so the text and any key travel unencrypted.")
        if self.key_env and not os.environ.get(self.key_env):
            notes.append(f"{self.key_env} is not set here. The worker that runs the judge needs it.")
        return Facts(size=0, licence="The terms of the model and of its endpoint", notes=notes)

    def install(self, host: Host) -> Self:
        """Nothing is tried: a call may cost money, and only a worker may have the key."""
        return self

    def cost(self, inputs: Iterable[Input]) -> Cost:
        sizes = [asking.tokens(asking.segment(self.sees(given))) for given in inputs]
        tokens = sum(sizes) + len(sizes) * (asking.tokens(self.prompt) + asking.OTHER_TOKENS)
        seconds = 60 * len(sizes) / self.requests_per_minute if self.requests_per_minute else None
        return Cost(round(tokens), seconds)

    def answers(self, inputs: Iterable[Input], host: Host) -> Iterator[tuple[Input, Answer]]:
        from .endpoint import Endpoint  # Late, since the client takes most of a second to load.

        with Endpoint(self.url, self.key(), self.timeout, self.local) as endpoint:

            def ask(given: Input, form: asking.Form) -> Answer | Failure:
                return endpoint.ask(asking.request(self.model, self.prompt, self.sees(given), form), given)

            pace = Pace(self.concurrency, self.requests_per_minute, self.timeout)
            yield from Calls(ask, pace, host).answers(inputs)

    def key(self) -> str:
        if not self.key_env:
            return ""
        key = os.environ.get(self.key_env, "").strip()
        if not key:
            raise Failed(
                "The key is not set where the judge runs.", f"Set {self.key_env} to the endpoint's key."
            )
        if not (key.isascii() and key.isprintable()):
            raise Failed("The judge's key holds characters that no key has.", f"It is in {self.key_env}.")
        return key
