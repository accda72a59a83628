"""The texts and metric scores on one sentences page. A protocol adds what people said."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from assessments.analysis.verdicts import Ints, find
from assessments.models import Judgment, TestSet
from assessments.texts.searching import ids_by_number, texts_at
from metrics.results.flags import Flags
from metrics.results.model_errors import model_errors
from metrics.runs.plan import Plan

from ..figures import scored_metrics
from ..report import Report
from ..tables.table import Table
from .cross_table import cross_table
from .listing import Card, Side
from .selection import Selection


class Pairs(Selection):
    @abstractmethod
    def add_answers(self, cards: list[Card], keys: Ints) -> None: ...

    def cross_table(self) -> Table | None:
        return cross_table(self)

    def cards(self, keys: Ints) -> list[Card]:
        if not len(keys):
            return []
        numbers, *pairs = (column.tolist() for column in self.unpack(keys))
        names = [
            [self.systems[index] for index in ((second, first) if turned else (first, second))]
            for first, second, turned in zip(*pairs, self.turned(keys), strict=True)
        ]
        cards = with_texts(self.report.campaign.test_set, numbers, names)
        _add_scores(self, keys, cards)
        self.add_answers(cards, keys)
        return cards


def with_texts(test_set: TestSet, numbers: Sequence[int], names: Sequence[Sequence[str]]) -> list[Card]:
    """A card for each segment's number, with a side for each of its systems' names."""
    translations = list(test_set.translations.order_by("pk"))
    ids = {text.name: text.pk for text in translations}
    references = [text.pk for text in translations if text.is_reference]
    wanted = {ids[name] for own in names for name in own if name in ids}
    texts = texts_at([*references, *wanted], numbers)
    known = test_set.segments.filter(number__in=numbers) if test_set.has_texts else ()
    segments = {segment.number: segment for segment in known}
    labels = ids_by_number(test_set, numbers)
    cards = [
        Card(
            number,
            labels.get(number, ""),
            segments.get(number),
            [text for pk in references if (text := texts.get((pk, number), "")).strip()],
            [Side(name, pk := ids.get(name, 0), texts.get((pk, number), "")) for name in own],
        )
        for number, own in zip(numbers, names, strict=True)
    ]
    _add_marks(Plan(test_set), cards)
    return cards


def _add_marks(plan: Plan, cards: list[Card]) -> None:
    """What the checks and any LLM judge say of the systems' translations."""
    sides = [(card.segment, side) for card in cards for side in card.sides if card.segment]
    errors = model_errors(plan, {(side.system_id, at.number): (at.source, side.text) for at, side in sides})
    shown = {side.system_id for _, side in sides}
    flags = Flags(plan, [system for system in plan.systems if system.pk in shown])
    for at, side in sides:
        side.flags = flags.of(side.name, at.number, at.source, side.text)
        side.model_errors = errors[side.system_id, at.number]


def why_uncounted(judgment: Judgment) -> str:
    if judgment.evaluator.left_out:
        return "left out"
    return "repeat" if judgment.attempt else "late" if judgment.spare else ""


def skip_remark(report: Report, skip: Any, what: str) -> dict[str, Any]:
    """Of one of `listed_skips`."""
    name = report.evaluator_names.get(skip.evaluator_id)
    return {"evaluator": name, "verdict": f"skipped {what}", "reasons": skip.reasons, "text": skip.text}


def _add_scores(selection: Selection, keys: Ints, cards: list[Card]) -> None:
    at, turned = find(keys, selection.keys), selection.turned(keys)
    metrics = scored_metrics(selection.report.data)
    selection.fetch(
        "translations", *(f"{kind}:{key}" for key in metrics for kind in ("scores", "preference"))
    )
    for key, metric in metrics.items():
        scores = selection.scores(key, keys)
        preferences = selection.preference(key, selection.view)[at]
        for place in np.flatnonzero((at >= 0) & (preferences >= 0)):
            first, second = (f"{x:z.{max(metric['decimals'] - 1, 0)}f}" for x in scores[:, place])
            preference = int(preferences[place])
            if turned[place]:
                first, second, preference = second, first, 2 - preference
            score = {"label": metric["label"], "first": first, "second": second, "preference": preference}
            cards[place].scores.append(score | {"chosen": key == selection.metric})
