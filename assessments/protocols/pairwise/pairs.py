"""A showing with its texts, and the part of it that a browser may see."""

from typing import Any, NamedTuple

from assessments.judging.desk import Desk, Refusal
from assessments.models import Campaign, Probe
from assessments.models.judgments import CHOICES, verdict_of

# The reference is the first of `Campaign.shown_references` that is not empty there.
SELECT_PAIRS = """
    SELECT s.id, s.key, s.item_id, s.attempt, s.swapped, s.state, s.choice, p.kind, p.expected, p.explanation,
           g.number, g.source, COALESCE(a.text, p.text1), COALESCE(b.text, p.text2),
           CASE WHEN %s THEN (
               SELECT r.text FROM assessments_translation t
               JOIN assessments_line r ON r.translation_id = t.id AND r.number = g.number
               WHERE t.test_set_id = g.test_set_id AND t.is_reference AND t.ready AND r.text <> ''
                 AND t.id NOT IN (SELECT c.translation_id FROM assessments_campaign_systems c
                                  JOIN assessments_evaluator e ON e.campaign_id = c.campaign_id
                                  WHERE e.id = s.evaluator_id)
               ORDER BY t.id LIMIT 1) END
    FROM assessments_showing s
    LEFT JOIN assessments_item i ON i.id = s.item_id
    LEFT JOIN assessments_probe p ON p.id = s.probe_id
    LEFT JOIN assessments_segment g ON g.test_set_id = %s AND g.number = COALESCE(i.segment, p.segment)
    LEFT JOIN assessments_line a ON a.translation_id = i.system1_id AND a.number = i.segment
    LEFT JOIN assessments_line b ON b.translation_id = i.system2_id AND b.number = i.segment
    WHERE s.evaluator_id = %s AND """


class Pair(NamedTuple):
    showing_id: int
    key: int
    item_id: int | None
    attempt: int
    swapped: bool
    state: str
    choice: str
    probe_kind: str | None
    expected: int
    explanation: str
    segment: int
    source: str
    text1: str
    text2: str
    reference: str | None

    @property
    def is_item(self) -> bool:
        """Whether it wants one of an item's seats, as no repeat, check or practice pair does."""
        return self.item_id is not None and self.attempt == 0

    @property
    def is_practice(self) -> bool:
        return self.probe_kind == Probe.Kind.PRACTICE

    def for_browser(self, asked_by: Desk | Campaign) -> dict[str, Any]:
        left, right = (self.text2, self.text1) if self.swapped else (self.text1, self.text2)
        source = "" if asked_by.prompt == Campaign.Prompt.REFERENCE else self.source
        shown: dict[str, Any] = {"id": self.key, "source": source, "left": left, "right": right}
        if self.reference:
            shown["reference"] = self.reference
        if self.is_practice:
            shown["practice"] = {"answer": choice_of(self.expected, self.swapped), "why": self.explanation}
        return shown


def choice_of(verdict: int, swapped: bool) -> str:
    return next(choice for choice in CHOICES if verdict_of(choice, swapped) == verdict)


def held(desk: Desk) -> list[Pair]:
    """Practice comes first, even if the lead added it after the link was opened."""
    return sorted(_select(desk, "s.state = 'held' ORDER BY s.id"), key=lambda pair: not pair.is_practice)


def by_key(desk: Desk, key: int) -> Pair:
    found = _select(desk, "s.key = %s", key) if key < 2**63 else []
    if not found:
        raise Refusal(404, "not_found", "You were not given this pair.")
    return found[0]


def _select(desk: Desk, condition: str, *values: Any) -> list[Pair]:
    with_reference = desk.prompt != Campaign.Prompt.SOURCE
    found = desk.rows(SELECT_PAIRS + condition, with_reference, desk.test_set_id, desk.evaluator_id, *values)
    return [Pair(*row) for row in found]
