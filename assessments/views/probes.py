"""Where a lead picks practice pairs and writes attention checks."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from assessments import access
from assessments.campaigns import quality
from assessments.forms.probes import ProbeForm
from assessments.models import Line, Probe
from assessments.protocols.pairwise.known_pairs import add_probe

from .base import errors_on, get_campaign, posted


def probes(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    form = ProbeForm(posted(request), campaign=campaign, initial={"segment": 1})
    if form.is_valid():
        with errors_on(form):
            add_probe(campaign, **form.cleaned_data)
            return redirect("probes", pk)
    typed = (request.POST or request.GET).get("segment", "1")
    number = int(typed) if typed.isdecimal() and len(typed) < 9 else 0
    lines = Line.objects.filter(translation__in=campaign.test_set.translations.all(), number=number)
    context = {
        "campaign": campaign,
        "form": form,
        "probes": campaign.probes.filter(kind__in=Probe.BY_LEAD).order_by("-kind", "pk"),
        "segment": campaign.test_set.segments.filter(number=number).first(),
        "lines": lines.select_related("translation").order_by("translation"),
    }
    return render(request, "campaigns/probes.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    mine = Probe.objects.filter(campaign__in=access.visible_campaigns(request.user), kind__in=Probe.BY_LEAD)
    probe = get_object_or_404(mine, pk=pk)
    quality.remove_probe(probe)
    return redirect("probes", probe.campaign_id)
