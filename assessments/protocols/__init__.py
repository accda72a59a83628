"""What evaluators are asked. Each protocol is a folder whose `protocol.py` has a `PROTOCOL`."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .base import Protocol

FORMATS = ("csv", "wmt")  # In which each exports its judgments.


@cache
def named(name: str) -> "Protocol":
    return import_module(f"{__name__}.{name}.protocol").PROTOCOL
