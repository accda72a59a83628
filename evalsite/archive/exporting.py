"""Writing a study archive, in pieces to stream."""

import io
import math
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from pydantic_core import to_json

from assessments.campaigns.plans import planning
from assessments.errors import InputError
from assessments.formats.judgments.reading import VERDICTS
from assessments.models import Campaign, Showing, Standing, TestSet, Translation
from assessments.protocols.pairwise.exporting import check_intact
from metrics.models import CustomMetric
from metrics.runs.plan import Plan
from metrics.runs.scores import scores_of
from metrics.tagging.tags import stored_tags

from . import layout
from .layout import fields_of

PAGE = 5000
Row = dict[str, Any]
Member = tuple[str, Iterable[Row]]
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
    """What the manifest promises of the other members: metrics, and each campaign's plan and imports."""
    metrics = set(CustomMetric.objects.filter(test_set=test_set))
    plans = [
        (set(each.systems.all()), set(each.imported_systems.all()), len(each.sample())) for each in campaigns
    ]
    return [metrics, plans, [list(each.imports.all()) for each in campaigns]]


def _members(plan: Plan, translations: list[Translation], campaigns: list[Campaign]) -> Iterator[Member]:
    test_set = plan.test_set
    weighted = any(metric.weights for metric in plan.custom)
    manifest = {
        "format": layout.FORMAT,
        "version": layout.VERSION if weighted else layout.VERSION_WITHOUT_WEIGHTS,
        "test_set": fields_of(layout.TestSet, test_set),
        "translations": [fields_of(layout.Translation, text) for text in translations],
        "metrics": [fields_of(layout.Metric, metric) for metric in plan.custom],
        "campaigns": [_description(campaign) for campaign in campaigns],
    }
    yield layout.MANIFEST, [manifest]
    for number, campaign in enumerate(campaigns, 1):
        yield from _campaign(campaign, number, {text.pk: text.name for text in translations})
    for number, metric in enumerate(plan.custom, 1):
        if not metric.parts:
            yield layout.SCORES.format(number), _outside_scores(plan, metric.key)
    if test_set.has_texts:
        yield layout.SEGMENTS, _paged(test_set.segments.all(), "number", layout.Segment.model_fields)
        for number, text in enumerate(translations, 1):
            yield layout.LINES.format(number), _lines(text, plan)
    elif test_set.segments.exists():
        yield layout.IDS, _paged(test_set.segments.all(), "number", layout.SegmentId.model_fields)


def _description(campaign: Campaign) -> Row:
    return {
        "name": campaign.name,
        "systems": list(campaign.systems.values_list("name", flat=True)),
        "baseline": campaign.baseline and campaign.baseline.name,
        "sample": campaign.sample(),
        "stopped": Standing.objects.filter(campaign=campaign, stopped=True).exists(),
        "imports": [fields_of(layout.Import, record) for record in campaign.imports.all()],
        "options": fields_of(layout.CampaignOptions, campaign),
    }


def _campaign(campaign: Campaign, number: int, systems: dict[int, str]) -> Iterator[Member]:
    """Judging may go on. What is referred to is read after what refers to it, so nothing dangles."""
    shown = Showing.objects.filter(evaluator__in=campaign.evaluators.values("pk"))
    skips = shown.filter(state=Showing.State.SKIPPED, item__isnull=False)
    places = {record.pk: place for place, record in enumerate(campaign.imports.all(), 1)}
    judgments = _about_items(campaign.judgments.all(), layout.Judgment, systems)
    placed = (row | {"imported_by": places.get(row["imported_by"])} for row in judgments)
    yield layout.JUDGMENTS.format(number), placed
    yield layout.SKIPS.format(number), _about_items(skips, layout.Skip, systems)
    yield layout.PROBES.format(number), _probes(campaign)
    yield layout.ITEMS.format(number), _about_items(campaign.items.all(), layout.Item, systems)
    people = _paged(campaign.evaluators.all(), "pk", layout.Evaluator.model_fields)
    yield layout.EVALUATORS.format(number), people


def _about_items(
    rows: QuerySet[Any], record: type[layout.AboutItem], systems: dict[int, str]
) -> Iterator[Row]:
    lookups = {"evaluator": "evaluator__name"}
    if record is not layout.Item:
        lookups |= {name: f"item__{name}" for name in layout.AboutItem.model_fields}
    for row in _paged(rows, "pk", record.model_fields, lookups):
        if row["system1"] not in systems or row["system2"] not in systems:
            continue  # That system was added after the export began, which fails at its end.
        row["system1"], row["system2"] = systems[row["system1"]], systems[row["system2"]]
        if "verdict" in row:
            row["verdict"] = VERDICTS[row["verdict"]]
        yield row


def _probes(campaign: Campaign) -> Iterator[Row]:
    answers = defaultdict(list)
    given = Showing.objects.filter(
        probe__campaign=campaign, state__in=[Showing.State.ANSWERED, Showing.State.SKIPPED]
    )
    for row in _paged(given, "pk", ["probe", *layout.Answer.model_fields], {"evaluator": "evaluator__name"}):
        answers[row.pop("probe")].append(row)
    for row in _paged(campaign.probes.all(), "pk", layout.Probe.model_fields, {"answers": "pk"}):
        yield {**row, "expected": VERDICTS[row["expected"]], "answers": answers[row["answers"]]}


def _outside_scores(plan: Plan, key: str) -> Iterator[Row]:
    for system in plan.systems:
        if plan.state(system.name, key).done:
            scores = scores_of(plan, [system.name], [key]).segments(system.name, key).tolist()
            yield {"system": system.name, "scores": [None if math.isnan(x) else x for x in scores]}


def _lines(text: Translation, plan: Plan) -> Iterator[Row]:
    tags = stored_tags(text, plan.tagger) if text.has_tags else {}
    for number, row in enumerate(_paged(text.lines.all(), "number", ["text"]), 1):
        yield {**row, "tags": tags.get(number, "")}


def _paged(
    rows: QuerySet[Any], order: str, names: Iterable[str], lookups: dict[str, str] | None = None
) -> Iterator[Row]:
    """A page at a time, so that a slow download holds no cursor open."""
    values = rows.order_by(order).values_list(*((lookups or {}).get(name, name) for name in names), order)
    last = 0
    while page := list(values.filter(**{f"{order}__gt": last})[:PAGE]):
        yield from (dict(zip(names, row, strict=False)) for row in page)
        last = page[-1][-1]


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
