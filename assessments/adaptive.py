"""Adaptive campaigns: which items to add next, and when the answer is settled."""

from .models import Campaign


def extend(campaign: Campaign) -> None:
    """Add the next few items to an adaptive campaign, and raise `planned` by their seats."""


def outlook(campaign: Campaign) -> None:
    """Who leads, whether that is settled, and about how many judgments are still needed."""
