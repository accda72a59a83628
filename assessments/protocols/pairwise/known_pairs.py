"""The practice pairs and attention checks that a lead writes."""

from typing import Any

from assessments.errors import InputError, InvalidFields
from assessments.models import Campaign, Line, Probe, Translation, Verdict
from assessments.texts.identical import are_identical
from assessments.validation import assign

MAX_PROBES = 200
MAX_TEXT = 100_000


def add_probe(
    campaign: Campaign, system1: Translation | None = None, system2: Translation | None = None, **values: Any
) -> Probe:
    """Each side is a system's translation, or the lead's own text."""
    probe = Probe(campaign=campaign, kind=Probe.Kind.PRACTICE)
    assign(probe, values)
    if not campaign.test_set.segments.filter(number=probe.segment).exists():
        raise InvalidFields({"segment": f"The test set has no segment {probe.segment}."})
    references = Line.objects.filter(translation__in=campaign.shown_references(), number=probe.segment)
    if campaign.prompt == Campaign.Prompt.REFERENCE and not references.exclude(text="").exists():
        raise InvalidFields({"segment": "This segment has no reference to show."})
    if campaign.probes.filter(kind__in=Probe.BY_LEAD).count() >= MAX_PROBES:
        raise InputError(f"A campaign can have at most {MAX_PROBES} such pairs.")
    problems = {}
    for field, system, text in (("text1", system1, probe.text1), ("text2", system2, probe.text2)):
        if bool(system) == bool(text):
            problems[field] = "Choose a translation or write a text, one of the two."
        elif len(text) > MAX_TEXT:
            problems[field] = f"Keep it under {MAX_TEXT:,} characters."
        elif system:
            setattr(probe, field, system.lines.get(number=probe.segment).text)
    if problems:
        raise InvalidFields(problems)
    if are_identical(probe.text1, probe.text2) and probe.expected != Verdict.TIED:
        raise InvalidFields({"expected": "The two texts are identical, so neither is better."})
    probe.save()
    return probe
