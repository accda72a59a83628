"""Reads a pairwise campaign, whose judgments are verdicts as they stand."""

from collections import Counter
from typing import Any

import numpy as np

from assessments.analysis.bootstrap import ALPHA, Bootstrap
from assessments.analysis.counting import is_counted, is_late, is_seated
from assessments.analysis.evaluators import LEFT, RIGHT, describe_habits
from assessments.analysis.figures import PairTest, Rank
from assessments.analysis.ranking import Tournament, mean_chances, rank
from assessments.analysis.significance import compare_pairs, holm
from assessments.analysis.verdicts import COPIED, TIED, Floats, Ints, Items, Judgments, Mask, positions
from assessments.models import Campaign
from assessments.models.judgments import Reused
from assessments.protocols.pairwise.planning import pairs
from metrics.meta.differences import Differences

from ..building.remarks import MOST_QUOTED, read_remarks
from ..building.verdicts import Arrays, Verdicts, read
from ..figures import Quote, Reason, Remarks
from .figures import EvaluatorHabits, PairQuote

ITEM = ("item__segment", "item__system1", "item__system2")
SAID = (*ITEM, "item__system1__name", "item__system2__name", "evaluator")


class PairwiseVerdicts(Verdicts):
    def __init__(self, campaign: Campaign, domain: str) -> None:
        columns = (*ITEM, "evaluator", "verdict", "attempt", "spare", "swapped", "seconds", "reused")
        everything = read(campaign.judgments.all(), *columns)
        # Names are read after the judgments, so that they cover whatever was added in between.
        super().__init__(campaign, domain)
        self._sort_out(everything[self.are_in_domain(everything)])
        self.pairs, self.unshown_identical = self._read_pairs(), self._read_unshown()

    def compare_systems(self, bootstrap: Bootstrap) -> tuple[list[Rank], list[PairTest], Floats]:
        tournament, anytime = Tournament(self.items, bootstrap), self.campaign.is_sequential
        tests = compare_pairs(self.items, bootstrap.units, anytime, planned=len(self.pairs) if anytime else 0)
        return rank(tournament, tests, self.systems, anytime), tests, tournament.expected_wins

    def merits(self, bootstrap: Bootstrap) -> tuple[Floats, Floats]:
        tournament = Tournament(self.items, bootstrap)
        draws = np.full((len(bootstrap.weights), len(self.systems)), np.nan)
        for group in tournament.groups():
            draws[:, group] = mean_chances(tournament.strengths(group))
        return draws, tournament.sizes

    def differences(self, systems: Mask) -> Differences:
        return Differences.of_verdicts(self.items, systems)

    def own_counts(self) -> dict[str, int]:
        return {"sides_unknown": self.sides_unknown}

    def describe_evaluators(self) -> list[EvaluatorHabits]:
        habits = describe_habits(self.items, self.repeats, self.sides, self.seconds, len(self.evaluators))
        # In a crowd someone leans to one side by chance, so the flag allows for their number.
        tested = [row["side_bias_p"] for row in habits if row["side_bias_p"] is not None]
        biased = {p for p, adjusted in zip(tested, holm(np.array(tested)), strict=True) if adjusted <= ALPHA}
        return [
            {
                "evaluator": str(pk),
                "left_out": left_out,
                "judgments_left_out": int(set_aside),
                **row,
                "side_biased": row["side_bias_p"] in biased,
            }
            for (_, pk, left_out), row, set_aside in zip(self.evaluators, habits, self.set_aside, strict=True)
            if row["judgments"] or left_out
        ]

    def collect_remarks(self) -> tuple[Remarks, Arrays]:
        comments, skips, ticks = read_remarks(self, SAID, ("verdict",))
        arrays = {"comments": self._entries(comments), "skips": self._entries(skips)}
        counts: list[Reason] = []
        for index, (reason, own) in enumerate(ticks.items()):
            losers = [{1: tick[4], 0: None, -1: tick[3]}[tick[-1]] for tick in own]
            against = dict.fromkeys(self.systems, 0) | Counter(filter(None, losers))
            counts.append({"reason": reason, "count": len(own), "against": against})
            lost_by = np.array([self.systems.index(loser) if loser else -1 for loser in losers], dtype=int)
            arrays[f"reason:{index}"] = np.vstack([self._entries(own), lost_by])
        section: Remarks = {
            "comment_count": len(comments),
            "comments": self._quote(comments),
            "skip_count": len(skips),
            "skips": self._quote(skips),
            "reasons": counts,
        }
        return section, arrays

    def _entries(self, rows: list[tuple[Any, ...]]) -> Ints:
        """A row of item keys, and a row of evaluators' ids."""
        numbers = np.array([(*row[:3], row[5]) for row in rows], dtype=int).reshape(-1, 4)
        return np.array([self.keys(numbers), numbers[:, 3]])

    def _quote(self, rows: list[tuple[Any, ...]]) -> list[Quote]:
        names = {pk: name for name, pk, _ in self.evaluators}
        ordered = sorted(rows, key=lambda row: (row[0], sorted(row[3:5]), names.get(row[5], ""), row[6]))
        return [
            PairQuote(segment=segment, system1=min(a, b), system2=max(a, b), evaluator=str(person), id=pk)
            for segment, _, _, a, b, person, _, pk in ordered[:MOST_QUOTED]
        ]

    def _read_unshown(self) -> Ints:
        hidden = self.campaign.items.filter(identical=True, seats=0)
        rows = read(hidden, "segment", "system1", "system2")
        compared = np.isin(rows[:, 1:], self.system_ids).all(axis=1)
        rows = rows[compared & self.are_in_domain(rows)]
        return np.setdiff1d(self.keys(rows), self.items.keys)

    def _read_pairs(self) -> list[tuple[int, int]]:
        ids = read(self.campaign.items.distinct(), "system1", "system2")
        if self.campaign.adaptive and not self.campaign.baseline_id:
            ids = np.vstack([ids, np.reshape(pairs(self.campaign), (-1, 2))])
        ids = ids[np.isin(ids, self.system_ids).all(axis=1)]
        return sorted({(min(pair), max(pair)) for pair in positions(ids, self.system_ids).tolist()})

    def _sort_out(self, rows: Floats) -> None:
        segment, _, _, person, verdict, attempt, spare, swapped, seconds, reused = rows.T
        first, second = positions(rows[:, 1:3], self.system_ids).T
        evaluator = positions(person, self.evaluator_ids)
        # A stored verdict is 1 for the item's first system, which need not be the first by name.
        for_first = np.where(first < second, verdict, -verdict).astype(int)
        judgments = Judgments(
            segment.astype(int),
            np.minimum(first, second),
            np.maximum(first, second),
            np.where((reused == Reused.AGAIN) & (attempt == 0), COPIED, evaluator),
            TIED - for_first,
        )
        left_out = self.left_out[evaluator]
        counted = is_counted(attempt, spare, left_out)
        self.items = Items(judgments.where(counted), len(self.systems))
        self.repeats = judgments.where((attempt > 0) & ~left_out)
        self.late = int(is_late(attempt, spare, left_out).sum())
        self.set_aside = np.bincount(
            evaluator[is_seated(attempt, spare) & left_out], minlength=len(self.evaluators)
        )
        for_left = (verdict * (1 - 2 * swapped))[counted]
        self.sides = np.select([for_left > 0, for_left < 0], [LEFT, RIGHT], TIED)
        self.seconds = seconds[counted]
        self.sides_unknown = int(np.isnan(swapped[counted & (reused == Reused.NO)]).sum())
        self.reused = int(np.count_nonzero(reused[counted]))
        self.reused_again = int((reused[counted] == Reused.AGAIN).sum())
