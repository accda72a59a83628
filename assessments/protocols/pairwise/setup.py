"""Setting up a campaign of pairs."""

from assessments.models import Campaign, Evaluator
from assessments.protocols.setup import Setup
from assessments.words import count

from . import adaptive, known_pairs, planning


class PairwiseSetup(Setup):
    purpose = "Which of two translations is better? The simplest, and the only one that can be adaptive."
    task_word, answer_word = "pair", "verdict"
    options = ("baseline", "show_identical", "adaptive", "auto_stop")
    fewest_systems = 2
    hidden_count = staticmethod(planning.hidden_identical_count)
    outlook = staticmethod(adaptive.outlook)
    probe_fields = ("system1", "text1", "system2", "text2", "expected")
    probe_help = {"explanation": "Shown after a practice pair. Sides are random, so quote the words."}
    fill_probe = staticmethod(known_pairs.fill)
    describe_probe = staticmethod(known_pairs.describe)
    describe_failure = staticmethod(known_pairs.describe_failure)

    def workload(self, campaign: Campaign, systems: int, sample_size: int | None) -> tuple[str, int]:
        pairs = systems - 1 if campaign.baseline else systems * (systems - 1) // 2
        segments, overlap = sample_size or campaign.test_set.segment_count, campaign.overlap
        total = pairs * segments * overlap
        text = f"{count(pairs, 'pair')} × {count(segments, 'segment')} × {overlap} = "
        return f"{text}{'at most ' if campaign.adaptive else ''}{count(total, 'judgment')}", total

    def describe(self, campaign: Campaign) -> str:
        pairs = f"each against {campaign.baseline}" if campaign.baseline else "all pairs"
        return f"{pairs}. Sampled with seed {campaign.seed} ({campaign.get_sampling_display().lower()})."

    def figures(self, campaign: Campaign) -> dict[str, int]:
        return {"Identical pairs, not shown": hidden} if (hidden := self.hidden_count(campaign)) else {}

    def habits(self, evaluator: Evaluator) -> dict[str, str]:
        return {"Left / right": f"{evaluator.lefts:,} / {evaluator.rights:,}"}
