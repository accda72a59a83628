"""How good each translation is on its own: a score, its errors, or both."""

import json
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from assessments.analysis.trends import Trend
from assessments.models import Campaign, Evaluator, Probe, Rating, Showing
from assessments.models.campaigns import MOST_SIDE_BY_SIDE
from assessments.protocols.base import Change, Columns, Protocol, Withdrawal

from . import checks, page, planning, presets, reusing, schema, tasks, withdrawing
from .setup import RatingSetup

if TYPE_CHECKING:
    from assessments.imports.merging import Merge

FEWEST_FOR_SAME_SCORE = 50
LEAST_SPREAD = {True: 1.0, False: 0.001}  # Standard deviations, by whether evaluators give the score.
PREVIEWED_RUNS = 3


class Ratings(Protocol):
    template = "judging/rating.html"
    tasks_key, rows_are = "tasks", "ratings"
    task, task_columns, task_joins = tasks.Run, tasks.COLUMNS, ""
    answer, stored, progress, context = schema.Answer, schema.Stored, schema.Progress, schema.Context
    tasks_ahead, repeat_distance = 3, 5
    run_length, has_parts = planning.RUN_LENGTH, True
    characters_ahead = 4000
    count_items = staticmethod(planning.count_items)
    plan = staticmethod(planning.plan)
    segments_of = staticmethod(withdrawing.segments_of)
    damaged_check = staticmethod(checks.damaged_check)
    correct_copies = staticmethod(reusing.correct_copies)

    def __init__(self, name: str) -> None:
        self.preset, self.setup = presets.PRESETS[name], RatingSetup(name)

    def arrange(self, first: Showing | None) -> Columns:
        """An order of as many columns as a task can have. One with fewer passes over the others."""
        columns = random.SystemRandom().sample(range(MOST_SIDE_BY_SIDE), MOST_SIDE_BY_SIDE)
        return {"ordering": first.ordering[::-1] if first else "".join(map(str, columns))}

    def count_judgments(self, campaign: Campaign) -> int:
        return Rating.objects.filter(judgment__campaign=campaign).count()

    def withdrawal(self, campaign: Campaign, change: Change) -> Withdrawal:
        return withdrawing.LostRatings(campaign, change)

    def flags(self, evaluator: Evaluator) -> dict[str, str]:
        if (count := evaluator.rated) < FEWEST_FOR_SAME_SCORE:
            return {}
        mean = evaluator.score_sum / count
        if evaluator.score_squares / count - mean**2 >= LEAST_SPREAD[self.preset.has_score] ** 2:
            return {}
        return {"Same score": f"Their {count} ratings all come to about {mean:.0f}."}

    def for_page(self, campaign: Campaign) -> dict[str, Any]:
        return page.context(self.preset, campaign)

    def preview(self, campaign: Campaign) -> list[dict[str, Any]]:
        """From the plan and not the pool, which may be unfinished or used up."""
        runs = planning.runs_of(campaign, set(campaign.sample()))
        runs = random.sample(runs, min(len(runs), PREVIEWED_RUNS))
        practice = campaign.probes.filter(kind=Probe.Kind.PRACTICE).order_by("pk")
        shown = [self._unsaved(campaign, probe, None) for probe in practice]
        shown += [self._unsaved(campaign, Probe(), one) for one in planning.layouts(campaign, runs)]
        return shown

    def formats(self, campaign: Campaign) -> list[str]:
        return ["csv", "mqm"] if self.preset.has_categories and campaign.test_set.has_texts else ["csv"]

    def export(self, campaign: Campaign, format: str) -> Iterator[str]:
        from .exporting import export  # The formats are slow to load.

        return export(campaign, format)

    def merge(self, *arguments: Any) -> "Merge":
        from .merging import RatingMerge

        return RatingMerge(*arguments)

    def question(self, campaign: Campaign) -> dict[str, Any]:
        return {"categories": set(presets.categories_of(campaign))}

    def saving(self, *arguments: Any) -> tuple[int, int]:
        return reusing.RatingTaking(*arguments).saving()

    def trend(self, *arguments: Any) -> Trend:
        from .trend import trend  # SciPy is slow to load.

        return trend(*arguments)

    def _unsaved(self, campaign: Campaign, probe: Probe, layout: Any) -> dict[str, Any]:
        return tasks.Run.unsaved(
            *(probe.kind, campaign.pk, campaign.protocol),
            *(self.arrange(None)["ordering"], "[]", "{}", None, layout and json.dumps(layout)),
            *(probe.segment, probe.text1, json.dumps(probe.details or {}), probe.explanation),
        ).previewed(campaign)


PRESETS = {name: Ratings(name) for name in presets.PRESETS}
