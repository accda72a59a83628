"""What the reader of a report may choose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from assessments.errors import InputError

DEFAULT_PERCENT = 10


@dataclass(frozen=True)
class Options:
    margin: float = DEFAULT_PERCENT / 100
    domain: str = ""

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        """From a query or a command line, where `margin` is in percent."""
        text = "" if given.get("margin") is None else str(given["margin"])
        try:
            percent = float(text.strip().removesuffix("%").replace(",", ".") or DEFAULT_PERCENT)
        except ValueError:
            percent = -1
        if not 0 <= percent <= 100:
            raise InputError("The margin must be a percentage from 0 to 100, such as 10.")
        domain = given.get("domain") or ""
        if "\0" in domain:
            raise InputError("No domain has a NUL character in its name.")
        return cls(abs(round(percent / 100, 6)), domain)

    @property
    def percent(self) -> str:
        return f"{self.margin * 100:g}"

    def query(self) -> dict[str, str]:
        """The choices that differ from the defaults, as `parse` reads them."""
        chosen = {"margin": self.percent if self.margin != Options.margin else "", "domain": self.domain}
        return {key: value for key, value in chosen.items() if value}

    def added_to(self, address: str) -> str:
        return f"{address}?{urlencode(self.query())}".removesuffix("?")
