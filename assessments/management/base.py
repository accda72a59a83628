"""What every command shares."""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from typing import Any

from django.core.management.base import BaseCommand

Argument = Callable[[ArgumentParser], object]


def argument(*names: str, **options: Any) -> Argument:
    return lambda parser: parser.add_argument(*names, **options)


OWNER = argument("--owner", metavar="USERNAME", help="without one, only admins see what is made")
CONFIRMATION = argument("--judgments", type=int, default=0, metavar="N", help="how many you agree to lose")


class SiteCommand(BaseCommand):
    requires_system_checks = []  # They would load every page's code.
    arguments: Sequence[Argument] = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        for add in self.arguments:
            add(parser)
