"""Each person's score and errors, on the cards of a sentences page."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Q

from assessments.analysis.weights import Kind, Span
from assessments.models import Campaign, Item, Judgment, Rating
from assessments.protocols.rating.planning import RUN_LENGTH
from metrics.results.marking import Marked, mark_errors
from metrics.scoring.colouring import Span as Words

from ..listed import listed_judgments
from ..report import Report
from ..sentences.cards import why_uncounted
from ..sentences.listing import Card

IsChosen = Callable[[int, Kind], bool]  # Whether the list counts such an error by the evaluator of that id.


@dataclass
class Shown:
    """One person's rating of one translation."""

    evaluator: str | None
    score: float
    spans: list[Span]
    uncounted: str
    copy: bool
    marked: Marked

    @property
    def counted(self) -> bool:
        return not self.uncounted


def add_ratings(report: Report, cards: list[Card], is_chosen: IsChosen | None = None) -> list[list[Judgment]]:
    """Returns the judgments that each card's ratings are part of."""
    cells = {(card.number, side.system_id) for card in cards for side in card.sides}
    numbers, systems = {number for number, _ in cells}, {system for _, system in cells}
    judgments = Judgment.objects.filter(item__in=_items(report.campaign, numbers, systems))
    stored = Rating.objects.filter(judgment__in=judgments, segment__in=numbers, system__in=systems)
    by_cell: dict[tuple[int, int], list[Rating]] = {}
    for rating in stored.select_related("judgment__evaluator").order_by("judgment__attempt", "judgment"):
        by_cell.setdefault((rating.segment, rating.system_id), []).append(rating)

    found = []
    for card in cards:
        own: dict[int, Judgment] = {}
        for side in card.sides:
            counted = set()
            for rating in by_cell.get((card.number, side.system_id), []):
                who = own.setdefault(rating.judgment_id, rating.judgment).evaluator_id
                uncounted = why_uncounted(rating.judgment) or "repeat" * (who in counted)
                if not uncounted:
                    counted.add(who)
                side.ratings.append(_show(report, rating, card, side.text, uncounted, is_chosen))
            if not any(one.marked.text for one in side.ratings):  # Or else it stands there with its marks.
                side.spans = [Words(side.text, None)]
        found.append(list(own.values()))
    return found


def add_comments(report: Report, cards: list[Card], judgments: list[list[Judgment]]) -> None:
    noted = {one.pk for own in judgments for one in own if one.comment or one.reasons}
    listed = set(listed_judgments(report.campaign).filter(pk__in=noted).values_list("pk", flat=True))
    for card, own in zip(cards, judgments, strict=True):
        card.remarks += [
            {
                "evaluator": report.evaluator_names.get(one.evaluator_id),
                "verdict": "on the whole task:",
                "reasons": one.reasons,
                "text": one.comment,
            }
            for one in own
            if one.pk in listed
        ]


def _items(campaign: Campaign, numbers: set[int], systems: set[int]) -> list[int]:
    """Ratings have no index by segment, but the tasks and the imported items that hold them do."""
    starts = {number - back for number in numbers for back in range(RUN_LENGTH)}
    tasks = Q(part__isnull=False, segment__in=starts)
    imported = Q(system1__isnull=False, system2__isnull=True, system1__in=systems, segment__in=numbers)
    items = Item.objects.filter(campaign=campaign).values_list("pk", flat=True)
    return [*items.filter(tasks), *items.filter(imported)]


def _show(
    report: Report, rating: Rating, card: Card, text: str, uncounted: str, is_chosen: IsChosen | None
) -> Shown:
    who, source = rating.judgment.evaluator_id, card.segment.source if card.segment else ""
    marked = mark_errors(
        source, text, rating.spans, lambda s: bool(is_chosen and not uncounted and is_chosen(who, Kind.of(s)))
    )
    return Shown(report.evaluator_names.get(who), rating.score, rating.spans, uncounted, rating.copy, marked)
