from typing import TYPE_CHECKING

from assessments.models import Campaign

from ..figures import Data, Finding
from ..report import Report
from ..tables import pairs
from . import findings, methods, tables

if TYPE_CHECKING:
    from .verdicts import PairwiseVerdicts


class PairwiseReport(Report):
    own_tables = {
        "systems": [tables.ranking, pairs.verdicts, tables.significance, tables.head_to_head],
        "evaluators": [tables.habits],
        "remarks": [tables.reasons],
    }

    @staticmethod
    def read(campaign: Campaign, domain: str) -> "PairwiseVerdicts":
        from .verdicts import PairwiseVerdicts  # SciPy would slow every command's start.

        return PairwiseVerdicts(campaign, domain)

    def words(self, data: Data) -> tuple[list[Finding], str]:
        return findings.list_findings(data), methods.describe_methods(data)
