"""A campaign's judgments as a file."""

from collections.abc import Iterator

from assessments.campaigns.exporting import DETAILS, design_of, pages
from assessments.formats.judgments.reading import Judged
from assessments.formats.judgments.writing import write_judgments, write_rankings
from assessments.formats.languages import Languages
from assessments.models import Campaign
from assessments.texts.searching import ids_by_number


def export(campaign: Campaign, format: str) -> Iterator[str]:
    """Our CSV or WMT's pairwise one."""
    if format == "wmt":
        languages = Languages(campaign.test_set.source_language, campaign.test_set.target_language)
        return write_rankings(_judgments(campaign), languages)
    ids = ids_by_number(campaign.test_set, campaign.items.values("segment"))
    return write_judgments(_judgments(campaign), design_of(campaign), ids)


def _judgments(campaign: Campaign) -> Iterator[Judged]:
    rows = campaign.judgments.values_list(
        *("item__segment", "item__system1__name", "item__system2__name", "evaluator__name", "verdict"),
        *("swapped", *DETAILS, "pk"),
    )
    return (Judged(*row[:-1]) for page in pages(campaign, rows) for row in page)
