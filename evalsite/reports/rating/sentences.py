"""What a sentences page can list of ratings: pairs, single translations, or the tasks behind remarks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django import forms

from assessments.analysis.verdicts import SYSTEM1, SYSTEM2, Ints, Mask, find
from assessments.analysis.weights import Kind, with_top
from assessments.models import Item, Judgment
from assessments.protocols.rating.layout import of_item, systems_by_segment
from assessments.protocols.rating.planning import RUN_LENGTH

from ..listed import listed_skips
from ..report import Report
from ..sentences.cards import Pairs, skip_remark, with_texts
from ..sentences.filters import Filters, are_chosen
from ..sentences.listing import Card, Listing
from ..sentences.selection import OF_VERDICTS
from .cards import add_comments, add_ratings
from .detail_figures import Role, details_in

OF_ERRORS = {"errors": "Errors", "clean": "Ratings without an error"}
OF_RATINGS = {
    "ratings": "Every rating",
    **OF_ERRORS,
    "shared": "Rated by two or more",
    "repeats": "Rated twice by one evaluator",
}
OF_REMARKS = {"comments": "With a comment", "reasons": "With a reason ticked", "skips": "Skipped"}
SHOWS = OF_RATINGS | OF_VERDICTS | {"": "Every pair of translations"} | OF_REMARKS
TEMPLATES = "reports/rated_card.html", "reports/error_legend.html"


def listing(report: Report, query: Mapping[str, Any]) -> Listing:
    given = dict(query.items())
    if given.get("category") or given.get("severity"):
        given.setdefault("show", "errors")
    elif given.get("system") or len(report.data["systems"]) < 2:
        given.setdefault("show", "ratings")
    show = given.get("show")
    return (Translations if show in OF_RATINGS else Tasks if show in OF_REMARKS else RatedPairs)(
        report, given
    )


class RatingFilters(Filters):
    system = forms.ChoiceField(required=False)
    category = forms.ChoiceField(required=False)
    severity = forms.ChoiceField(required=False)
    field_order = ["show", "system", "category", "severity"]

    def __init__(self, report: Report, given: Mapping[str, Any], *unused: str) -> None:
        offered = {"system": report.data["systems"], "category": [], "severity": []}
        if errors := details_in(report.data)["errors"]:
            offered |= {"category": sorted(errors["categories"]), "severity": errors["severities"]}
            # Another domain may have errors of a kind that this one lacks.
            for name in ("category", "severity"):
                offered[name] = [*offered[name], *filter(None, [given.get(name)])]
        super().__init__(report, given, **{key: {name: name for name in own} for key, own in offered.items()})
        for name in unused:
            del self.fields[name]


class RatedPairs(Pairs):
    card_template, legend_template = TEMPLATES

    def __init__(self, report: Report, query: Mapping[str, Any]) -> None:
        super().__init__(report, {**query, "reason": ""})
        del self.filters.fields["reason"]  # Reasons are about tasks.

    def add_answers(self, cards: list[Card], keys: Ints) -> None:
        add_comments(self.report, cards, add_ratings(self.report, cards))
        votes = self.array("votes")[find(keys, self.keys)][:, [SYSTEM1, SYSTEM2]].tolist()
        for card, own, turned in zip(cards, votes, self.turned(keys), strict=True):
            first, second = card.sides
            first.votes, second.votes = own[::-1] if turned else own
            people = [{one.evaluator for one in side.ratings if one.counted} for side in card.sides]
            card.is_by_means = people[0].isdisjoint(people[1])


class Translations(Listing):
    card_template, legend_template = TEMPLATES
    noun = "translation"

    def __init__(self, report: Report, query: Mapping[str, Any]) -> None:
        unused = () if query["show"] == "errors" else ("category", "severity")
        self.filters = RatingFilters(report, query, "reason", *unused)
        super().__init__(report.stored, self.filters.chosen())
        self.report, self.systems = report, report.data["systems"]

    @property
    def unit(self) -> str:
        return {"errors": "error", "repeats": "repeat"}.get(self.show, "rating")

    def find(self) -> tuple[Ints, int]:
        segment, system, evaluator, role = self.array("rated_again" if self.show == "repeats" else "ratings")
        keep = are_chosen(self.report, self.chosen, segment) & _are_by(self.report, self.chosen, evaluator)
        # A copy counts for its system, but is no second rating by its evaluator.
        keep &= (
            system == self.systems.index(self.chosen["system"])
            if "system" in self.chosen
            else role != Role.COPY
        )
        if self.show == "shared":
            keep &= role == Role.SHARED
        counts = keep.astype(int)
        if self.show in OF_ERRORS:
            errors = details_in(self.report.data)["errors"]
            wanted = np.array(
                [self._is_wanted(Kind(*kind)) for kind in errors["kinds"]] if errors else [], bool
            )
            rating, kind = self.array("errors")
            marks = np.bincount(rating[wanted[kind]], minlength=len(keep))
            counts *= marks if self.show == "errors" else marks == 0
        keys = segment.astype(np.int64) * len(self.systems) + system
        return np.unique(keys[counts > 0]), int(counts.sum())

    def cards(self, keys: Ints) -> list[Card]:
        numbers, systems = np.divmod(keys, max(len(self.systems), 1))
        cards = with_texts(
            self.report.campaign.test_set, numbers.tolist(), [[self.systems[s]] for s in systems]
        )
        judgments = add_ratings(self.report, cards, self._is_chosen if self.show == "errors" else None)
        add_comments(self.report, cards, judgments)
        return cards

    def _is_wanted(self, kind: Kind) -> bool:
        category, severity = self.chosen.get("category"), self.chosen.get("severity")
        return category in (None, *with_top(kind.category)) and severity in (None, kind.severity)

    def _is_chosen(self, evaluator: int, kind: Kind) -> bool:
        return self._is_wanted(kind) and bool(_are_by(self.report, self.chosen, np.array([evaluator]))[0])


class Tasks(Listing):
    """A card for each segment of each task. Its key is the task's item, and the segment's place in it."""

    card_template, legend_template = TEMPLATES
    noun = "segment"

    def __init__(self, report: Report, query: Mapping[str, Any]) -> None:
        unused = () if query["show"] == "reasons" else ("reason",)
        self.filters = RatingFilters(report, query, "system", "category", "severity", *unused)
        super().__init__(report.stored, self.filters.chosen())
        self.report = report

    @property
    def unit(self) -> str:
        return self.show.removesuffix("s")

    def find(self) -> tuple[Ints, int]:
        first, last, item, evaluator, reason = self.array(self.show)
        places = np.arange(RUN_LENGTH)
        segments = first[:, None] + places
        within = segments <= last[:, None]
        named = are_chosen(self.report, self.chosen, segments.ravel()).reshape(segments.shape)
        keep = (within & named).any(axis=1) & _are_by(self.report, self.chosen, evaluator)
        if "reason" in self.chosen:
            keep &= reason == int(self.chosen["reason"])
        _, at = np.unique([first[keep], item[keep]], axis=1, return_index=True)
        return (item[keep][at, None] * RUN_LENGTH + places)[within[keep][at]], int(keep.sum())

    def cards(self, keys: Ints) -> list[Card]:
        report, test_set = self.report, self.report.campaign.test_set
        items = Item.objects.in_bulk((keys // RUN_LENGTH).tolist())
        shown = [
            (items[pk], place) for pk, place in (divmod(int(k), RUN_LENGTH) for k in keys) if pk in items
        ]
        names = dict(test_set.translations.values_list("pk", "name"))
        numbers = [item.segment + place for item, place in shown]
        rated = [
            systems_by_segment(of_item(item.segment, item.system1_id, item.layout)).get(number, [])
            for (item, _), number in zip(shown, numbers, strict=True)
        ]
        cards = with_texts(
            test_set, numbers, [sorted(names[pk] for pk in own if pk in names) for own in rated]
        )
        add_ratings(report, cards)
        judgments = list(Judgment.objects.filter(item__in=items).order_by("pk"))
        add_comments(report, cards, [[one for one in judgments if one.item_id == i.pk] for i, _ in shown])
        for skip in listed_skips(report.campaign).filter(item__in=items).order_by("pk"):
            for card, (item, _) in zip(cards, shown, strict=True):
                if item.pk == skip.item_id:
                    card.remarks.append(skip_remark(report, skip, "the task"))
        return cards


def _are_by(report: Report, chosen: Mapping[str, Any], evaluators: Ints) -> Mask:
    if "evaluator" not in chosen:
        return np.ones(len(evaluators), bool)
    return np.asarray(evaluators == report.evaluator_ids.get(chosen["evaluator"]))
