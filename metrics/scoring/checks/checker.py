"""Runs every check on a translation."""

from metrics.scoring.base import Context
from metrics.scoring.checks.base import Finding, Rule
from metrics.scoring.checks.carried import carried
from metrics.scoring.checks.codes import find_codes
from metrics.scoring.checks.length import is_empty, length
from metrics.scoring.checks.locales import numerals
from metrics.scoring.checks.looping import looping
from metrics.scoring.checks.numbers import ChangedNumbers
from metrics.scoring.checks.terms import terms_rule
from metrics.scoring.checks.untranslated import Untranslated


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
