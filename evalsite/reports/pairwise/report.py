from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from assessments.models import Campaign

from ..figures import OTHER_SIDE, Data, Finding, Terms, judged_pairs
from ..layout.overview import places, share_bar
from ..layout.pictures import Picture
from ..report import Report
from ..sentences.listing import Listing
from ..tables import evaluators, pairs
from . import findings, methods, sentences, tables

if TYPE_CHECKING:
    from .verdicts import PairwiseVerdicts

TERMS: Terms = {
    "given": "judgment",
    "judged": "judged",
    "verdict": "judgment",
    "verdict_rule": "",
    "planned": "judgment",
    "standing": "expected_wins",
    "standings": "expected wins",
    "are_shares": True,
    "higher_is_better": True,
}


class PairwiseReport(Report):
    own_tables = {
        "systems": [tables.ranking, pairs.verdicts, tables.significance, tables.head_to_head],
        "evaluators": [evaluators.agreement, tables.habits],
        "remarks": [tables.reasons, tables.comments, tables.skips],
    }
    shows = sentences.SHOWS

    @classmethod
    def has_section(cls, campaign: Campaign, key: str) -> bool:
        return key != "errors"

    def listing(self, query: Mapping[str, Any]) -> Listing:
        return sentences.JudgedPairs(self, query)

    @staticmethod
    def read(campaign: Campaign, domain: str) -> "PairwiseVerdicts":
        from .verdicts import PairwiseVerdicts  # SciPy would slow every command's start.

        return PairwiseVerdicts(campaign, domain)

    @property
    def terms(self) -> Terms:
        return TERMS

    def words(self, data: Data) -> tuple[list[Finding], list[str], str]:
        return findings.list_findings(data), findings.list_notes(data), methods.describe_methods(data)

    def picture_agreement(self) -> list[Picture]:
        agreement = self.data["evaluator_agreement"]
        if agreement["observed"] is None or agreement["by_chance"] is None:
            return []
        bars = [
            share_bar("Two evaluators", agreement["observed"], "chosen"),
            share_bar("Two who guess", agreement["by_chance"], "plain"),
        ]
        return [Picture("How often two people give the same verdict", bars)]

    def picture_systems(self) -> Picture:
        pair, *others = judged_pairs(self.data["pairs"])
        if others:
            return places(self.data["ranking"], self.data["winner"])
        votes, winner, total = pair["all"], pair["test"]["winner"], sum(pair["all"].values())
        sides = sorted(OTHER_SIDE, key=lambda side: -votes[side])
        bars = [
            share_bar(pair[side], votes[side] / total, "chosen" if side == winner else "") for side in sides
        ]
        bars.append(share_bar("Neither", votes["tied"] / total, "plain"))
        return Picture("How often people preferred each", bars)
