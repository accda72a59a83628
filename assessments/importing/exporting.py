"""A campaign's judgments as a file."""

from collections.abc import Iterator

from assessments.errors import InputError
from assessments.formats.judged import DESIGNS, Judged
from assessments.formats.judgments import write_judgments
from assessments.formats.languages import Languages
from assessments.formats.rankings import write_rankings
from assessments.models import Campaign

FORMATS = ("csv", "wmt")
PAGE = 5000


def export_judgments(campaign: Campaign, format: str = "csv") -> Iterator[str]:
    """Our CSV or WMT's pairwise one, in pieces to stream."""
    if format not in FORMATS:
        raise InputError(f"The format must be one of: {', '.join(FORMATS)}.")
    if format == "wmt":
        languages = Languages(campaign.test_set.source_language, campaign.test_set.target_language)
        return write_rankings(_judgments(campaign), languages)
    return write_judgments(_judgments(campaign), [name for name in DESIGNS if getattr(campaign, name)])


def _judgments(campaign: Campaign) -> Iterator[Judged]:
    """Read a page at a time, so that a slow download holds no cursor open."""
    rows = campaign.judgments.order_by("pk").values_list(
        *("item__segment", "item__system1__name", "item__system2__name", "evaluator__name", "verdict"),
        *("swapped", "seconds", "comment", "reasons", "attempt", "spare", "evaluator__left_out", "created"),
        "pk",
    )
    last = 0
    while page := list(rows.filter(pk__gt=last)[:PAGE]):
        yield from (Judged(*row[:-1]) for row in page)
        last = page[-1][-1]
