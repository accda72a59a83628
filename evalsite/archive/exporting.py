"""Writing a study archive, in pieces to stream."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice

from django.db.models import QuerySet
from pydantic_core import to_json

from assessments.campaigns.exporting import check_intact
from assessments.campaigns.plans import planning
from assessments.errors import InputError
from assessments.models import Campaign, Standing, TestSet, Translation
from assessments.texts.glossaries import glossary_of
from metrics.models import CustomMetric
from metrics.runs.plan import Plan
from metrics.tagging.tags import stored_tags

from . import layout
from .campaigns import rows_of
from .layout import fields_of
from .metrics import metric_members
from .paging import PAGE, Member, Row, paged

Outline = list[object]


def export_study(test_set: TestSet, campaigns: QuerySet[Campaign]) -> Iterator[bytes]:
    """The test set, with those of `campaigns` that ran on it."""
    chosen = list(campaigns.filter(test_set=test_set).select_related("baseline").order_by("pk"))
    outline = _outline(test_set, chosen)
    for campaign in chosen:
        if planning(campaign):
            raise InputError(
                f"The items of '{campaign}' are not all prepared. Export the study when they are."
            )
    plan = Plan(test_set)
    translations = list(test_set.translations.all())
    if plan.tagger:
        # The tags that the scores came from travel, so that the other site needs no tagger.
        for text in translations:
            text.has_tags = text.tagged_lines.filter(tagger=plan.tagger).count() == test_set.segment_count
            text.tagged_by = plan.tagger.signature if text.has_tags else ""
        if plan.job and plan.job.is_pending and not all(text.has_tags for text in translations):
            raise InputError(f"'{test_set}' is still being tagged. Export it when its scores are complete.")
    return _zipped(_checked_members(plan, translations, chosen, outline))


def _checked_members(
    plan: Plan, translations: list[Translation], chosen: list[Campaign], before: Outline
) -> Iterator[Member]:
    """The members are read one after another. If they may not fit together, the archive is never ended."""
    test_set = plan.test_set
    names = [dict(campaign.evaluators.values_list("pk", "name")) for campaign in chosen]
    yield from _members(plan, translations, chosen)
    if not TestSet.objects.filter(pk=test_set.pk, segment_count=test_set.segment_count).exists():
        raise InputError(f"'{test_set}' was deleted or extended during the export.")
    for campaign, people in zip(chosen, names, strict=True):
        check_intact(campaign, people)
    texts = set(test_set.translations.values_list("pk", "revision"))
    if _outline(test_set, chosen) != before or not texts >= {(t.pk, t.revision) for t in translations}:
        raise InputError(f"'{test_set}' was changed during the export. Export it again.")


def _outline(test_set: TestSet, campaigns: list[Campaign]) -> Outline:
    """What the manifest promises of the other members: metrics, plans, imports and errors' weights."""
    metrics = set(CustomMetric.objects.filter(test_set=test_set).values_list("pk", "signature"))
    plans = [
        (set(each.systems.all()), set(each.imported_systems.all()), len(each.sample())) for each in campaigns
    ]
    stored = Campaign.objects.filter(pk__in=[each.pk for each in campaigns])
    weights = dict(stored.values_list("pk", "weights"))
    return [metrics, plans, [list(each.imports.all()) for each in campaigns], weights]


def _members(plan: Plan, translations: list[Translation], campaigns: list[Campaign]) -> Iterator[Member]:
    test_set = plan.test_set
    names = {text.pk: text.name for text in translations}
    exports = [rows_of(campaign.protocol).Export(campaign, names) for campaign in campaigns]
    glossary = glossary_of(test_set, with_terms=True)
    versions = [one.version for one in exports]
    versions += [layout.VERSION_WITH_WEIGHTS for metric in plan.custom if metric.weights]
    versions += [layout.VERSION_WITH_REUSE for one in campaigns if one.earlier_sample or one.reused]
    if glossary or any(metric.signature for metric in plan.custom):
        versions.append(layout.VERSION_WITH_LEARNED)
    manifest = {
        "format": layout.FORMAT,
        "version": max(versions, default=1),
        "test_set": fields_of(layout.TestSet, test_set),
        "translations": [fields_of(layout.Translation, text) for text in translations],
        "metrics": [fields_of(layout.Metric, metric) for metric in plan.custom],
        "campaigns": [_description(campaign, campaigns) for campaign in campaigns],
        "glossary": glossary and fields_of(layout.Glossary, glossary),
    }
    yield layout.MANIFEST, [manifest]
    for number, export in enumerate(exports, 1):
        yield from export.members(number)
    yield from metric_members(plan)
    if glossary:
        yield layout.GLOSSARY, (term._asdict() for term in glossary.load().terms)
    if test_set.has_texts:
        yield layout.SEGMENTS, paged(test_set.segments.all(), "number", layout.Segment.model_fields)
        for number, text in enumerate(translations, 1):
            yield layout.LINES.format(number), _lines(text, plan)
    elif test_set.segments.exists():
        yield layout.IDS, paged(test_set.segments.all(), "number", layout.SegmentId.model_fields)


def _description(campaign: Campaign, campaigns: list[Campaign]) -> Row:
    reused = set(campaign.reuses.all())
    return {
        "name": campaign.name,
        "systems": list(campaign.systems.values_list("name", flat=True)),
        "baseline": campaign.baseline and campaign.baseline.name,
        "sample": campaign.sample(),
        "stopped": Standing.objects.filter(campaign=campaign, stopped=True).exists(),
        "imports": [fields_of(layout.Import, record) for record in campaign.imports.all()],
        "reuses": [place for place, one in enumerate(campaigns, 1) if one in reused],
        "options": fields_of(layout.CampaignOptions, campaign),
    }


def _lines(text: Translation, plan: Plan) -> Iterator[Row]:
    tags = stored_tags(text, plan.tagger) if text.has_tags else {}
    for number, row in enumerate(paged(text.lines.all(), "number", ["text"]), 1):
        yield {**row, "tags": tags.get(number, "")}


class _Pipe(io.BytesIO):
    """Cannot seek, so that a zip file is written to it front to back and can be sent as it grows."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def _zipped(members: Iterable[Member]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, rows in members:
            lines = (to_json(row, indent=2 if name == layout.MANIFEST else None) + b"\n" for row in rows)
            with archive.open(name, "w") as member:
                while batch := b"".join(islice(lines, PAGE)):
                    member.write(batch)
                    yield pipe.drain()
    yield pipe.drain()
