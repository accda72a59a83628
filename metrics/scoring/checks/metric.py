"""Counts the outcomes of the checks as a metric."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats, Ints, Numbers, ratio
from metrics.scoring.base import Context, Counter, Metric
from metrics.scoring.checks.base import CHECKS

COLUMNS = {check.key: column for column, check in enumerate(CHECKS, 2)}


class Checks(Metric):
    """Its statistics are: 1 if the segment is clean, 1, and then 1 for each check that it fails."""

    key = "checks"
    label = "Checks"
    description = "The share of segments that pass every check, in percent. It needs no reference."
    uses_source = True
    uses_references = False
    uses_glossary = True
    bounds = (0, 100)
    version = 1
    threaded = False

    def settings(self, language: str) -> str:
        return f"rules:{self.version}"

    def counter(self, context: Context) -> Counter:
        # Imported late, so that the other metrics start without the rules' libraries.
        from metrics.scoring.checks.checker import Checker

        checker = Checker(context)

        def count(texts: Sequence[str], segments: Ints) -> Numbers:
            rows = np.zeros((len(texts), 2 + len(CHECKS)), np.uint8)
            rows[:, :2] = 1
            for row, (text, segment) in enumerate(zip(texts, segments.tolist(), strict=True)):
                for finding in checker.findings(context.sources[segment], text):
                    rows[row, 0], rows[row, COLUMNS[finding.check]] = 0, 1
            return rows

        return count

    def corpus_score(self, totals: Floats) -> Floats:
        return 100 * ratio(totals[..., 0], totals[..., 1])

    def details(self, totals: Floats) -> dict[str, Any]:
        return {"counts": {key: int(totals[column]) for key, column in COLUMNS.items()}}


def failed(rows: Numbers, check: str) -> Numbers:
    """A mask of the segments that fail a check, from the rows of this metric's `Statistics`."""
    return rows[:, COLUMNS[check]] > 0


def failed_checks(rows: Numbers) -> list[list[str]]:
    """The keys of the checks that each of those rows fails."""
    return [[] if row[0] else [key for key, at in COLUMNS.items() if row[at]] for row in rows.tolist()]
