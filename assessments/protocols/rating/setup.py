"""Setting up a campaign of ratings."""

from assessments.campaigns import sampling
from assessments.models import Campaign, Evaluator, Rating
from assessments.protocols.setup import Setup
from assessments.words import count

from . import known_ratings, planning, typology
from .presets import PRESETS

PURPOSES = {
    "da": "A score from 0 to 100. Says how good each system is.",
    "esa": "Minor and major errors, then a score. WMT's way to rank.",
    "mqm": "Errors by category, for experts. Says what goes wrong.",
}
SPANS_HELP = (
    "One a line, like “{}: the wrong words”. For an omission, quote the source. "
    "An answer is right if it marks some part of each, with any severity."
)


class RatingSetup(Setup):
    task_word, answer_word, segment_word = "task", "rating", "From segment"
    defaults = {"show_context": True}
    fewest_systems = 1
    paid_totals = {"translations_rated": "rated"}
    fill_probe = staticmethod(known_ratings.fill)
    describe_probe = staticmethod(known_ratings.describe)
    describe_failure = staticmethod(known_ratings.describe_failure)

    def __init__(self, name: str) -> None:
        self.purpose, self.preset = PURPOSES[name], PRESETS[name]
        self.options = ("side_by_side", *(("categories", "weights") if self.preset.has_categories else ()))
        self.probe_fields = ("system", "text", *(("lowest", "highest") if self.preset.has_score else ()))
        self.probe_fields += ("spans",) if self.preset.severities else ()
        example = "major Accuracy/Mistranslation" if self.preset.has_categories else "major"
        self.probe_help = {"spans": SPANS_HELP.format(example)} if self.preset.severities else {}

    def workload(self, campaign: Campaign, systems: int, sample_size: int | None) -> tuple[str, int]:
        sample, overlap = campaign.sample() or sampling.draw(campaign, sample_size), campaign.overlap
        segments, ratings = len(sample), systems * len(sample) * overlap
        tasks = planning.count_tasks(campaign, sample, systems) * overlap
        text = f"{count(systems, 'system')} × {count(segments, 'segment')} × {overlap}"
        return f"{text} = {count(ratings, 'rating')} in at most {count(tasks, 'task')}", tasks

    def describe(self, campaign: Campaign) -> str:
        drawn = campaign.get_sampling_display().lower()
        if campaign.sampling == Campaign.Sampling.SEGMENTS:
            drawn = "at random"
        width = (
            f"up to {campaign.side_by_side} side by side" if campaign.side_by_side > 1 else "one at a time"
        )
        if campaign.test_set.segments.exclude(document="").exists():
            width += f", in runs of up to {planning.RUN_LENGTH} segments of a document"
        return f"{width}. Sampled with seed {campaign.seed} ({drawn})."

    def figures(self, campaign: Campaign) -> dict[str, int]:
        if not campaign.planned:
            return {}
        tasks = campaign.judgments.counted().filter(item__part__isnull=False)
        ratings = Rating.objects.filter(judgment__in=tasks)
        reused = {"Ratings reused": ratings.filter(judgment__reused__gt=0).count()} if campaign.reused else {}
        return {"Ratings in tasks": ratings.count(), **reused}

    def habits(self, evaluator: Evaluator) -> dict[str, str]:
        if not (rated := evaluator.rated):
            return {}
        return {"Translations rated": f"{rated:,}", "Mean score": f"{evaluator.score_sum / rated:.1f}"}

    def judgment_word(self, campaign: Campaign) -> str:
        """Each imported rating is a judgment of its own."""
        return "task" if campaign.planned else "rating"

    def personal_heading(self, campaign: Campaign) -> str:
        if not campaign.planned:
            return "Ratings"
        return "Tasks and imported ratings" if campaign.imports.exists() else "Tasks done"

    def fixed_options(self, campaign: Campaign) -> set[str]:
        return {"categories"} if typology.has_begun(campaign) else set()

    def apply(self, campaign: Campaign, changed: set[str]) -> None:
        if "categories" in changed:
            typology.check_categories(campaign)
        if {"categories", "weights"} & changed:
            typology.check_weights(campaign)
        if "weights" in changed:
            typology.rescore(campaign)
