"""Gives a campaign's report, and computes it again when something has changed.

`user_id` is who asks, or None for a visitor with a share link.
"""

import hashlib
import json
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from assessments import jobs
from assessments.errors import InputError
from assessments.models import Campaign, Job
from assessments.protocols.rating.presets import PRESETS
from metrics.runs.scores import scores_version
from metrics.scoring.arrays import to_bytes

from .models import StoredArray, StoredReport
from .options import Options
from .pairwise.report import PairwiseReport
from .rating.report import RatingReport
from .report import Report

REPORTS: dict[str, type[Report]] = {"pairwise": PairwiseReport, **dict.fromkeys(PRESETS, RatingReport)}
# Raise this whenever the stored figures or arrays change in shape or meaning. Others are never served.
LAYOUT = 15
# So many for accounts, and as many again for visitors, who therefore displace none of a lead's.
KEPT_PER_CAMPAIGN = 6
# Fewer than a worker has threads, so that no one client holds up scoring or anyone else's report.
QUEUED_PER_ACCOUNT = 2
# Memory grows with the square of the systems, and reaches about 1.5 GB here.
MOST_SYSTEMS = 120
# A web process computes a report itself up to this much work (see `work_of`), which takes
# about a tenth of a second. An answer that cannot be filled in later is worth about a second.
QUICK, PATIENT = 10_000, 100_000


def current_report(campaign: Campaign, options: Options | None = None) -> Report:
    """The report as of now, computed in this process if need be."""
    return REPORTS[campaign.protocol](campaign, _refresh(campaign, options or Options()))


def latest_report(
    campaign: Campaign, options: Options, user_id: int | None, limit: int = PATIENT
) -> Report | None:
    """For a web process: current if that takes little work, and otherwise left to the worker.

    Meanwhile this gives the last report, marked `out_of_date`, or None if there is none yet.
    """
    kind, stored = REPORTS[campaign.protocol], _stored(campaign, options).first()
    if stored and stored.stamp == stamp(campaign):
        return kind(campaign, stored)
    if work_of(campaign) <= limit:
        return kind(campaign, _refresh(campaign, options, _is_visitors_own(options, user_id)))
    ask_worker(campaign, options, user_id)
    return kind(campaign, stored, out_of_date=True) if stored else None


def ask_worker(campaign: Campaign, options: Options, user_id: int | None) -> None:
    """Queue the report, unless it is queued or this client has had their share. Whoever waits asks again."""
    if not _may_queue(campaign, options, user_id):  # So a flood of requests costs no write.
        return
    _check(campaign, options)
    with transaction.atomic():
        # Requests that come together take turns.
        list(Campaign.objects.select_for_update(no_key=True).filter(pk=campaign.pk).values_list("pk"))
        if _may_queue(campaign, options, user_id):
            jobs.enqueue("refresh_report", **_call(campaign, options), user_id=user_id)


def report_version(campaign: Campaign, options: Options, versions: list[int]) -> Report | None:
    """One of the reports that a page has shown, so that its charts and links agree with it."""
    kind, stored = REPORTS[campaign.protocol], _stored(campaign, options).filter(pk__in=versions).first()
    return kind(campaign, stored, out_of_date=stored.stamp != stamp(campaign)) if stored else None


def newest_version(campaign: Campaign, options: Options) -> tuple[int, str]:
    """The id and the stamp of the last report, or (0, "")."""
    return _stored(campaign, options).values_list("pk", "stamp").first() or (0, "")


def last_job(campaign: Campaign, options: Options) -> Job | None:
    call = _call(campaign, options)
    mine = _jobs().filter(arguments__campaign_id=campaign.pk)
    return next((job for job in mine.order_by("-pk")[:20] if call.items() <= job.arguments.items()), None)


def refresh_report(
    job: Job, campaign_id: int, margin: float, domain: str, user_id: int | None = None
) -> None:
    if campaign := Campaign.objects.filter(pk=campaign_id).first():
        options = Options(margin, domain)
        _refresh(campaign, options, _is_visitors_own(options, user_id))


def stamp(campaign: Campaign) -> str:
    fields = ("revision", "adaptive", "auto_stop")
    state = Campaign.objects.filter(pk=campaign.pk).values_list(*fields).first()
    return _era(campaign) + hashlib.sha1(f"{state}{scores_version(campaign.test_set)}".encode()).hexdigest()


def _era(campaign: Campaign) -> str:
    """How the stamp begins of every report that may be shown, even as out of date."""
    return f"{LAYOUT}:{campaign.test_set.edition}:"


def _jobs() -> QuerySet[Job]:
    return Job.objects.filter(name="refresh_report")


def _call(campaign: Campaign, options: Options) -> dict[str, Any]:
    return {"campaign_id": campaign.pk, "margin": options.margin, "domain": options.domain}


def _is_visitors_own(options: Options, user_id: int | None) -> bool:
    """The report with the default options is everyone's. One with other options is not."""
    return user_id is None and options != Options()


def _may_queue(campaign: Campaign, options: Options, user_id: int | None) -> bool:
    pending = _jobs().filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    queued = [
        (call["campaign_id"], Options(call["margin"], call["domain"]), call.get("user_id"))
        for call in pending.values_list("arguments", flat=True)
    ]
    if any((pk, chosen) == (campaign.pk, options) for pk, chosen, _ in queued):
        return False
    if user_id:
        return sum(asker == user_id for _, _, asker in queued) < QUEUED_PER_ACCOUNT
    # Visitors cannot be told apart, so all of a campaign's share one place.
    taken = any(pk == campaign.pk and _is_visitors_own(chosen, asker) for pk, chosen, asker in queued)
    return not (taken and _is_visitors_own(options, user_id))


def _stored(campaign: Campaign, options: Options) -> QuerySet[StoredReport]:
    usable = StoredReport.objects.filter(campaign=campaign, ready=True, stamp__startswith=_era(campaign))
    return usable.filter(margin=options.margin, domain=options.domain).order_by("-pk")


def work_of(campaign: Campaign) -> int:
    """A verdict and a line of text each cost about 1, and a pair of systems about 100."""
    verdicts = REPORTS[campaign.protocol].count_verdicts(campaign)
    systems = campaign.test_set.systems.count()
    return verdicts + campaign.test_set.segment_count * systems + 50 * systems**2


def _check(campaign: Campaign, options: Options) -> None:
    if (systems := campaign.compared_systems().count()) > MOST_SYSTEMS:
        raise InputError(
            f"A report compares up to {MOST_SYSTEMS} systems, and this campaign has {systems:,}. "
            "Its judgments can still be exported."
        )
    if options.domain and not campaign.test_set.segments.filter(domain=options.domain).exists():
        raise InputError(f"The test set “{campaign.test_set}” has no domain “{options.domain}”.")


def _refresh(campaign: Campaign, options: Options, for_visitor: bool = False) -> StoredReport:
    # Taken first: whatever changes during the work leaves the result marked as out of date.
    before = stamp(campaign)
    if stored := _stored(campaign, options).filter(stamp=before).first():
        return stored
    _check(campaign, options)
    from .building.figures import build  # SciPy and the metrics would slow every command's start.

    fresh = Campaign.objects.select_related("test_set").get(pk=campaign.pk)
    figures, arrays = build(REPORTS[fresh.protocol].read(fresh, options.domain), options)
    stored = StoredReport.objects.create(
        campaign=campaign,
        margin=options.margin,
        domain=options.domain,
        stamp=before,
        for_visitor=for_visitor,
        figures=json.dumps(figures, allow_nan=False),
    )
    # Many short transactions, so that no evaluator waits for one long one.
    for name, array in arrays.items():
        StoredArray.objects.create(report=stored, name=name, content=to_bytes(array))
    StoredReport.objects.filter(pk=stored.pk).update(ready=True)
    _forget_old(campaign, for_visitor)
    return stored


def _forget_old(campaign: Campaign, for_visitor: bool) -> None:
    reports = (
        StoredReport.objects.filter(campaign=campaign, for_visitor=for_visitor).order_by("-pk").only("pk")
    )
    # An unfinished one may be in the hands of another process, unless it is old.
    if oldest_kept := reports.filter(ready=True)[KEPT_PER_CAMPAIGN - 1 :].first():
        usual, _ = newest_version(campaign, Options())
        old = reports.filter(pk__lt=oldest_kept.pk).exclude(pk=usual)
        for report in old.filter(Q(ready=True) | Q(created__lt=timezone.now() - timedelta(hours=1))):
            report.delete()
