"""A run of segments with its translations, and the part of it that a browser may see."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from django.utils.functional import cached_property  # Python 3.11's has one lock for all instances.

from assessments.analysis.weights import CATEGORIES, Span, Weights
from assessments.bulk import insert_rows
from assessments.errors import InputError
from assessments.judging import sql
from assessments.models import Campaign, Judgment, Rating
from assessments.protocols.base import Columns, Task
from assessments.texts.identical import identity

from . import checks
from .layout import Cell, Layout
from .presets import PRESETS, Given, Preset
from .schema import Answer

SEGMENTS_EACH_WAY, WITHOUT_DOCUMENTS = 100, 3  # Of context.
# Texts that stand in the place of a system's id. Those beside the lead's own count down from it.
SOURCE, REFERENCE, LEADS_OWN = 0, -1, -2
COLUMNS = """
    c.id, c.protocol, s.ordering, c.categories, c.weights, s.ratings, i.layout,
    p.segment, p.text1, p.details, p.explanation"""
TEXTS = f"""
    SELECT {SOURCE}, g.number, {sql.SOURCE}, {sql.REFERENCE} FROM assessments_campaign c
    JOIN assessments_segment g ON g.test_set_id = c.test_set_id WHERE c.id = %s AND g.number BETWEEN %s AND %s
    UNION ALL SELECT translation_id, number, text, NULL FROM assessments_line
    WHERE translation_id IN ({{}}) AND number BETWEEN %s AND %s"""
JUDGMENT = "SELECT id FROM assessments_judgment WHERE item_id = %s AND evaluator_id = %s AND attempt = %s"


class Slot(NamedTuple):
    """A translation to rate."""

    number: int
    text: str
    systems: list[int]


@dataclass
class Run(Task):
    campaign_id: int
    protocol: str
    ordering: str
    # As JSON, which only some calls need parsed.
    categories: str
    weights: str
    probe_answer: str | None
    item_layout: str | None
    probe_segment: int | None
    probe_text: str | None
    probe_details: str | None
    explanation: str | None

    @property
    def size(self) -> int:
        return sum(map(len, self._slots))

    @property
    def characters(self) -> int:
        return sum(len(slot.text) for row in self._slots for slot in row)

    def for_browser(self) -> dict[str, Any]:
        segments: list[dict[str, Any]] = []
        read_only = []
        for number, slots in self._rows:
            shown = self._row(number, self._texts, slots)
            if slots:
                segments.append(shown | {"translations": [slot.text for slot in slots]})
            else:
                read_only.append(shown | {"before": len(segments)})
        task = {"id": self.key, "segments": segments, "read_only": read_only}
        if self.is_practice:
            known = {key: self._details[key] for key in ("lowest", "highest", "spans")}
            task["practice"] = known | {"why": self.explanation}
        return task

    def context(self, campaign: Campaign) -> dict[str, Any]:
        """Each column goes on in its own system's words."""
        if own := list(self._leads_texts):  # Empty columns would give a check away.
            systems = campaign.systems.order_by("pk").values_list("pk", flat=True)
            self._layout["systems"] = [*systems, *own][: len(own)]
        first, last = self._layout["segments"][0], self._layout["segments"][-1]
        near = campaign.test_set.segments.filter(
            number__range=(first - SEGMENTS_EACH_WAY, last + SEGMENTS_EACH_WAY)
        )
        same = near.filter(document=near.get(number=first).document).order_by("number")
        found = same.values_list("number", "document")
        numbers = [n for n, document in found if document or abs(n - first) <= WITHOUT_DOCUMENTS]
        texts = self._read(numbers[0], numbers[-1])
        return {
            "before": [self._row(n, texts, []) for n in numbers if n < first],
            "after": [self._row(n, texts, []) for n in numbers if n > last],
        }

    def checked(self, answer: Answer) -> Answer:
        if answer.skip:
            return answer
        sizes = [len(row) for row in self._slots]
        if [len(row) for row in answer.ratings] != sizes:
            raise InputError(
                f"ratings: Send a list for each segment, and in them this many ratings: {sizes}."
            )
        categories = json.loads(self.categories) or CATEGORIES
        ratings: list[list[Given]] = []
        for row, (slots, given) in enumerate(zip(self._slots, answer.ratings, strict=True), 1):
            ratings.append([])
            source = self._texts.get((SOURCE, slots[0].number), "")
            for place, (slot, one) in enumerate(zip(slots, given, strict=True), 1):
                try:
                    ratings[-1].append(self._preset.checked(dict(one), source, slot.text, categories))
                except InputError as error:
                    raise InputError(f"Segment {row}, translation {place}: {error}") from None
        return answer.model_copy(update={"ratings": ratings})

    def columns(self, answer: Answer) -> tuple[Columns, Columns]:
        if self.item_id or answer.skip:
            return {}, {}
        passed = checks.passes(self._details, self._preset, self.tested(answer.ratings), self.evaluator_id)
        return {"ratings": json.dumps(answer.ratings), "failed": not passed}, {}

    def store_details(self, answer: Answer) -> None:
        if judgment_id := self.judgment_id:
            Rating.objects.filter(judgment=judgment_id).delete()
        else:
            self.cursor.execute(JUDGMENT, [self.item_id, self.evaluator_id, self.attempt])
            [(judgment_id,)] = self.cursor.fetchall()
        rows = []
        for slot, given, score in self._scored(answer.ratings):
            for place, system in enumerate(slot.systems):
                spans = given.get("spans", [])
                if place and spans:
                    spans = carried(spans, slot.text, self._texts[system, slot.number])
                rows.append(
                    (judgment_id, slot.number, system, score, json.dumps(spans) if spans else "[]", place > 0)
                )
        insert_rows(Rating, ["judgment", "segment", "system", "score", "spans", "copy"], rows)

    def habits(self, answer: Answer) -> Columns:
        if self.item_id is None:
            return {}
        earlier = self._stored() if self.judgment_id else []
        new, old = ([score for *_, score in self._scored(each)] for each in (answer.ratings, earlier))
        squares = sum(x * x for x in new) - sum(x * x for x in old)
        return {"rated": len(new) - len(old), "score_sum": sum(new) - sum(old), "score_squares": squares}

    def said(self, judgment: Judgment | None) -> dict[str, Any]:
        return {"ratings": self._stored() if judgment else json.loads(self.probe_answer or "[]")}

    def tested(self, ratings: Any) -> list[tuple[Given, float]]:
        """For a probe: of these ratings, those by which it is passed or failed, with their scores."""
        system, numbers = self._details.get("system", LEADS_OWN), self._details.get("texts")
        return [
            (given, score)
            for slot, given, score in self._scored(ratings)
            if system in slot.systems and (numbers is None or str(slot.number) in numbers)
        ]

    def _stored(self) -> list[list[Given]]:
        rows = Rating.objects.filter(judgment=self.judgment_id).values_list(
            "segment", "system", "score", "spans"
        )
        given = {(number, system): self._preset.form(score, spans) for number, system, score, spans in rows}
        return [[given[slot.number, slot.systems[0]] for slot in row] for row in self._slots]

    def _scored(self, ratings: Any) -> Iterator[tuple[Slot, Given, float]]:
        weights = None if self._preset.has_score else Weights(json.loads(self.weights))
        for slots, row in zip(self._slots, ratings, strict=False):  # A skip has no ratings.
            for slot, given in zip(slots, row, strict=True):
                yield slot, given, weights.score(given["spans"]) if weights else given["score"]

    @property
    def _preset(self) -> Preset:
        return PRESETS[self.protocol]

    @cached_property
    def _details(self) -> Any:
        return json.loads(self.probe_details or "{}")

    @property
    def _leads_texts(self) -> dict[int, str]:
        """Empty unless it is a lead's practice or check."""
        if not checks.is_leads(self._details):
            return {}
        texts = [self.probe_text or "", *self._details.get("beside", [])]
        return {LEADS_OWN - place: text for place, text in enumerate(texts)}

    @cached_property
    def _layout(self) -> Layout:
        if self.item_layout:
            return json.loads(self.item_layout)
        ids = list(self._leads_texts)
        own = {"systems": ids, "segments": [self.probe_segment], "rated": [[[one] for one in ids]]}
        return self._details.get("layout", own)

    @cached_property
    def _columns(self) -> list[int]:
        """The layout's, from left to right."""
        return [column for column in map(int, self.ordering) if column < len(self._layout["systems"])]

    @cached_property
    def _texts(self) -> dict[Cell, str]:
        texts = self._read(self._layout["segments"][0], self._layout["segments"][-1])
        if "texts" in self._details:
            texts |= {(self._details["system"], int(n)): text for n, text in self._details["texts"].items()}
        elif self.probe_segment:
            texts |= {(one, self.probe_segment): text for one, text in self._leads_texts.items()}
        return texts

    @cached_property
    def _rows(self) -> list[tuple[int, list[Slot]]]:
        """Each segment, with its translations to rate in the order shown."""
        texts, columns = self._texts, self._columns
        return [
            (n, [Slot(n, texts.get((row[c][0], n), ""), row[c]) for c in columns if row[c]])
            for n, row in zip(self._layout["segments"], self._layout["rated"], strict=True)
        ]

    @cached_property
    def _slots(self) -> list[list[Slot]]:
        return [slots for _, slots in self._rows if slots]

    def _row(self, number: int, texts: dict[Cell, str], slots: list[Slot]) -> dict[str, Any]:
        columns: list[int | str] = list(range(len(slots)))
        if len(slots) < len(self._columns):
            places = {identity(slot.text): place for place, slot in enumerate(slots)}
            own = (texts.get((system, number), "") for system in self._systems_at(number))
            columns = [places.get(identity(text), text) for text in own]
        row = {"source": texts.get((SOURCE, number), ""), "columns": columns}
        return row | {"reference": text} if (text := texts.get((REFERENCE, number))) else row

    def _systems_at(self, number: int) -> list[int]:
        """From left to right. A column may hold one that was identical until its own was replaced."""
        layout = self._layout
        row = layout["rated"][layout["segments"].index(number)] if number in layout["segments"] else None
        return [row[c][0] if row and row[c] else layout["systems"][c] for c in self._columns]

    def _read(self, first: int, last: int) -> dict[Cell, str]:
        systems = set(self._layout["systems"]).union(*chain(*self._layout["rated"]))
        values = [self.campaign_id, first, last, *systems, first, last]
        self.cursor.execute(TEXTS.format(", ".join(["%s"] * len(systems))), values)
        rows = self.cursor.fetchall()
        texts = {(system, number): text for system, number, text, _ in rows}
        return texts | {(REFERENCE, number): reference for _, number, _, reference in rows if reference}


def carried(spans: list[Span], rated: str, identical: str) -> list[Span]:
    """Onto the same words of a text that may have other white space around them."""
    shift = len(rated.lstrip()) - len(rated) + len(identical) - len(identical.lstrip())

    def moved(span: Any) -> Any:
        return {key: min(max(span[key] + shift, 0), len(identical)) for key in ("start", "end")}

    return [span | moved(span) if "start" in span and "side" not in span else span for span in spans]
