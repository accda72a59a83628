"""Reads a campaign of ratings, and gives the verdicts that they imply."""

from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from assessments.analysis.bootstrap import Bootstrap
from assessments.analysis.counting import is_counted, is_late, is_seated
from assessments.analysis.figures import PairTest, Rank
from assessments.analysis.ranking import Tournament
from assessments.analysis.ratings import Ratings, implied_verdicts
from assessments.analysis.scores import SystemScores, score_draws
from assessments.analysis.units import number_documents
from assessments.analysis.verdicts import NOBODY, Floats, Items, Mask, positions
from assessments.analysis.wmt_ranking import wmt_ranking
from assessments.models import Campaign, Rating
from assessments.protocols.rating.presets import PRESETS
from metrics.meta.differences import Differences

from ..building.verdicts import Arrays, Verdicts, read
from ..figures import Remarks
from .detail_figures import Rater
from .details import Details
from .remarks import collect_remarks
from .score_figures import ScoreFigures

OF_JUDGMENT = ("judgment", "judgment__evaluator", "judgment__attempt", "judgment__spare", "judgment__seconds")


class RatingVerdicts(Verdicts):
    ratings: Ratings  # those that count
    repeated: Ratings

    def __init__(self, campaign: Campaign, domain: str) -> None:
        stored = Rating.objects.filter(judgment__campaign=campaign)
        everything = read(
            stored, "segment", "system", "pk", "score", "copy", *OF_JUDGMENT, "judgment__reused"
        )
        # Names are read after the ratings, so that they cover whatever was added in between.
        super().__init__(campaign, domain)
        self.preset = PRESETS[campaign.protocol]
        self.sign = self.preset.sign
        self._sort_out(everything[self.are_in_domain(everything)])
        del everything  # Memory is at its tightest below.
        segments = np.unique(self.ratings.segment)
        # As [system, segment of `items.segments`], with the scores' own sign, and NaN where nobody rated.
        self.means = self.ratings.means(len(self.systems), segments)
        implied = implied_verdicts(self.ratings, self.means, segments, self.sign)
        self.items = Items(implied, len(self.systems), segments)
        self.repeats = implied.where(np.zeros(len(implied), dtype=bool))
        self.pairs = list(combinations(range(len(self.systems)), 2))
        self.unshown_identical = np.zeros(0, dtype=int)

    def compare_systems(self, bootstrap: Bootstrap) -> tuple[list[Rank], list[PairTest], Floats]:
        self._scores = SystemScores(
            self.means, self.sign, self.preset.scale, Tournament(self.items, bootstrap)
        )
        tests = self._scores.compare_pairs()
        return self._scores.rank(tests, self.systems), tests, self.sign * self._scores.draws

    def merits(self, bootstrap: Bootstrap) -> tuple[Floats, Floats]:
        sizes = np.array([bootstrap.units.effective(row) for row in ~np.isnan(self.means)])
        return self.sign * score_draws(self.means, bootstrap), sizes

    def own_counts(self) -> dict[str, int]:
        return {
            "ratings": len(self.ratings),
            "copies": int(self.ratings.copy.sum()),
            "verdicts_from_means": int((self.items.judgments.evaluator == NOBODY).sum()),
            "evaluators": len(np.unique(self.ratings.evaluator)),
            "repeats": len(self.repeated),
        }

    def own_figures(self) -> dict[str, Any]:
        return {**self._score_figures(), **self._details.figures()}

    def _score_figures(self) -> ScoreFigures:
        campaign = self.campaign
        names = list(campaign.test_set.segments.order_by("number").values_list("domain", flat=True))
        # Without texts there may be no segments, and then no domains.
        domain = number_documents(names or [""] * len(self.subset))[self.items.segments - 1]
        references = campaign.compared_systems().filter(is_reference=True)
        return {
            "wmt_ranking": wmt_ranking(self.means, domain, self.sign, self.systems),
            "scoring": {
                "fitted": self._scores.fitted,
                "references": sorted(references.values_list("name", flat=True)),
                "has_imports": campaign.imports.exists(),
            },
        }

    def differences(self, systems: Mask) -> Differences:
        return Differences.of_scores(self.sign * self.means, systems)

    def own_arrays(self) -> Arrays:
        return self._details.arrays()

    def describe_evaluators(self) -> list[Rater]:
        rows = zip(self.evaluators, self._details.habits(self.seconds), self.set_aside, strict=True)
        return [
            {"evaluator": str(pk), "left_out": left_out, "judgments_left_out": int(set_aside), **habits}
            for (_, pk, left_out), habits, set_aside in rows
            if habits["ratings"] or left_out
        ]

    def collect_remarks(self) -> tuple[Remarks, Arrays]:
        return collect_remarks(self)

    @cached_property
    def _details(self) -> Details:
        return Details(self, self.ratings, self.repeated)

    def _sort_out(self, rows: Floats) -> None:
        segment, system, pk, score, copy, judgment, person, attempt, spare, seconds, reused = rows.T
        evaluator = positions(person, self.evaluator_ids)
        where = segment.astype(int), positions(system, self.system_ids)
        ratings = Ratings(pk.astype(int), judgment.astype(int), *where, evaluator, score, copy == 1)
        left_out = self.left_out[evaluator]
        seated = is_seated(attempt, spare)
        # Someone may rate here what a file already has from them.
        again = np.zeros(len(ratings), dtype=bool)
        again[seated] = ~ratings.where(seated).are_first()
        counted = is_counted(attempt, spare, left_out) & ~again
        self.ratings, self.seconds = ratings.where(counted), seconds[counted]
        self.reused = int(np.count_nonzero(reused[counted]))
        self.reused_again = int(np.count_nonzero((reused * copy)[counted]))
        self.repeated = ratings.where(((attempt > 0) | again) & ~left_out)
        self.late = int(is_late(attempt, spare, left_out).sum())
        self.set_aside = np.bincount(evaluator[seated & ~again & left_out], minlength=len(self.evaluators))
