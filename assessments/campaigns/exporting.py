"""What every export of judgments needs: it is whole, or shows that it is not."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from assessments import protocols
from assessments.errors import InputError
from assessments.formats.judgments.records import DESIGNS
from assessments.models import Campaign

PAGE = 5000
# The fields with which every protocol's record of a file ends.
DETAILS = ("seconds", "comment", "reasons", "attempt", "spare", "evaluator__left_out", "created", "reused")
BROKEN_OFF = '"ERROR: this export is incomplete.\n'  # The quote is left open on purpose.


def export_judgments(campaign: Campaign, format: str = "csv") -> Iterator[str]:
    """In pieces to stream."""
    protocol = protocols.named(campaign.protocol)
    if format not in (offered := protocol.formats(campaign)):
        raise InputError(f"The format for '{campaign}' must be {' or '.join(offered)}.")
    return _whole(protocol.export(campaign, format))


def _whole(pieces: Iterator[str]) -> Iterator[str]:
    """A table that is cut short looks complete, so a failure leaves a last line that no reader takes."""
    try:
        yield from pieces
    except Exception:
        yield BROKEN_OFF
        raise


def design_of(campaign: Campaign) -> list[str]:
    return [name for name in DESIGNS if getattr(campaign, name)]


def pages(campaign: Campaign, judgments: QuerySet[Any, Any], size: int = PAGE) -> Iterator[list[Any]]:
    """Rows that end with their id. Read a page at a time, so that a slow download holds no cursor open."""
    names, last = dict(campaign.evaluators.values_list("pk", "name")), 0
    while page := list(judgments.filter(pk__gt=last).order_by("pk")[:size]):
        yield page
        last = page[-1][-1]
    check_intact(campaign, names)


def check_intact(campaign: Campaign, names: dict[int, str]) -> None:
    """After the last row is read. `names` are its evaluators' by id, from before the first.

    A deletion hides the campaign before it removes a row, so one that is still in view has lost none.
    """
    if not Campaign.objects.filter(pk=campaign.pk, test_set__ready=True).exists():
        raise InputError(f"'{campaign}' was deleted during the export.")
    if not names.items() <= set(campaign.evaluators.values_list("pk", "name")):
        raise InputError(f"An evaluator of '{campaign}' was renamed during the export. Export it again.")
