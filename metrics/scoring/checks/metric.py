"""Runs every check on a translation, and counts the outcomes as a metric."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats, Ints, Numbers, ratio
from metrics.scoring.base import Context, Counter, Metric
from metrics.scoring.checks.base import CHECKS, Finding, Rule
from metrics.scoring.checks.carried import carried
from metrics.scoring.checks.codes import find_codes
from metrics.scoring.checks.length import is_empty, length
from metrics.scoring.checks.locales import numerals
from metrics.scoring.checks.looping import looping
from metrics.scoring.checks.numbers import ChangedNumbers
from metrics.scoring.checks.terms import terms_rule
from metrics.scoring.checks.untranslated import Untranslated

COLUMNS = {check.key: column for column, check in enumerate(CHECKS, 2)}


class Checker:
    """Reads none of the context's segments, so a page needs to load only those that it shows."""

    def __init__(self, context: Context) -> None:
        languages = context.source_language, context.target_language
        self._from, self._into = map(numerals, languages)
        self._rules: list[Rule] = [Untranslated(*languages), length, ChangedNumbers(*languages)]
        if context.glossary:
            self._rules.append(terms_rule(context.glossary, *languages))

    def findings(self, source: str, translation: str) -> list[Finding]:
        """At most one for each check. An empty translation fails no other."""
        if is_empty(source, translation):
            return [Finding("empty")]
        loop = looping(source, translation)  # codes can loop too
        sides = find_codes(source, self._from, translation), find_codes(translation, self._into, source)
        (wanted, source), (given, translation) = sides
        found = [finding for rule in self._rules if (finding := rule(source, translation))]
        if wanted or given:
            found += carried(wanted, given)
        return [loop, *found] if loop else found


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
