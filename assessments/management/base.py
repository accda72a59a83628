"""What commands share: declaring their arguments, and finding what those name."""

import sys
from argparse import Action, ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import UnsupportedOperation
from select import select
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand
from django.db.models import QuerySet

from assessments.access import Owned, existing_campaigns
from assessments.errors import InputError
from assessments.jobs import QUEUES
from assessments.models import Campaign, TestSet

SCRIPT_REPLY_SECONDS = 2

Argument = Callable[[ArgumentParser], Action]


def argument(*names: str, **options: Any) -> Argument:
    return lambda parser: parser.add_argument(*names, **options)


OWNER = argument("--owner", metavar="USERNAME", help="without one, only admins see what is made")
QUEUE = argument("--queue", choices=QUEUES, help="take only these jobs: learned metrics, or all the others")
CONFIRMATION = argument("--judgments", type=int, default=0, metavar="N", help="how many you agree to lose")


class SiteCommand(BaseCommand):
    requires_system_checks = []  # They would load every page's code.
    arguments: Sequence[Argument] = ()
    run: Callable[..., str | None]  # It takes the `arguments` by name, and returns what to print.

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.names = [add(parser).dest for add in self.arguments]

    def handle(self, *args: Any, **options: Any) -> str | None:
        return self.run(**{name: options[name] for name in self.names})

    def note(self, message: str, ending: str = "\n") -> None:
        """To standard error, and not in the colour of an error."""
        self.stderr.write(message, str, ending)

    def confirm(self, question: str, otherwise: str) -> None:
        self.note(f"{question} [y/N] ", ending="")
        if _reply().strip().lower() not in ("y", "yes"):
            raise InputError(f"{otherwise} To accept without being asked, give --yes.")


def _reply() -> str:
    """A script's input may be closed, or stay open and silent for ever."""
    with suppress(UnsupportedOperation):
        if not (sys.stdin and (sys.stdin.isatty() or select([sys.stdin], [], [], SCRIPT_REPLY_SECONDS)[0])):
            return ""
    return sys.stdin.readline()


def owner_named(username: str | None) -> User | None:
    if username is None:
        return None
    if owner := User.objects.filter(username=username).first():
        return owner
    raise InputError(f"There is no account named '{username}'.")


def test_set_named(name: str) -> TestSet:
    return named(TestSet.objects.all(), name)


def campaign_named(name: str) -> Campaign:
    return named(existing_campaigns(), name)


def find_named(rows: QuerySet[Owned], name: str) -> Owned | None:
    """Owners may use the same name, and OWNER/NAME then says whose is meant."""
    username, slash, rest = name.partition("/")
    if slash and (exact := rows.filter(owner__username=username or None, name=rest).first()):
        return exact
    found = list(rows.filter(name=name)[:2])
    if len(found) > 1:
        owners = rows.filter(name=name).order_by("pk").values_list("owner__username", flat=True)
        choices = ", ".join(f"'{owner or ''}/{name}'" for owner in owners)
        raise InputError(f"Several owners use the name '{name}'. Say which: {choices}.")
    return found[0] if found else None


def named(rows: QuerySet[Owned], name: str) -> Owned:
    found = find_named(rows, name)
    if found is None:
        known = ", ".join(rows.order_by("-pk").values_list("name", flat=True)[:20]) or "none"
        raise InputError(f"There is no {rows.model._meta.verbose_name} named '{name}'. There are: {known}.")
    return found
