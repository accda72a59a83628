"""A project's pages."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Count, F, Window
from django.db.models.functions import RowNumber
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from assessments.campaigns import evaluators
from assessments.judging import crowd
from assessments.models import Evaluator, Translation
from assessments.texts import naming
from assessments.views import home
from assessments.views.base import SAVED, errors_as_message, errors_on, posted
from assessments.views.campaigns import USUAL_SAMPLE_SIZE
from assessments.views.evaluators import download_csv

from . import campaigns, matching, members
from .access import managed_projects, visible_projects
from .forms import CampaignsForm, NameForm, NewProjectForm, TestSetsForm
from .models import Member, Project

LINKS_SHOWN = 12  # Of each campaign. Its own page and the CSV have all.


def new(request: HttpRequest) -> HttpResponse:
    form = NewProjectForm(posted(request), request.user)
    if form.is_valid():
        with errors_on(form):
            return redirect(members.create_project(owner=request.user, **form.cleaned_data))
    return render(request, "projects/new.html", {"form": form})


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(visible_projects(request.user).select_related("owner"), pk=pk)
    shown: list[Any] = members.members_of(project, request.user)
    systems = Translation.objects.filter(test_set__in=[one.test_set_id for one in shown], is_reference=False)
    counts = dict(systems.order_by().values_list("test_set").annotate(Count("pk")))
    running = campaigns.running(shown)
    people = Evaluator.objects.filter(campaign__in=running).exclude(token=None)
    links = defaultdict(list)
    place = Window(RowNumber(), partition_by=F("campaign"), order_by="pk")
    for person in people.annotate(place=place).filter(place__lte=LINKS_SHOWN + 1).order_by("pk"):
        links[person.campaign_id].append((person, evaluators.link(person)))
    for member in shown:
        member.system_count = counts.get(member.test_set_id, 0)
        for campaign in member.campaigns:
            campaign.links, campaign.has_more = (
                links[campaign.pk][:LINKS_SHOWN],
                links[campaign.pk][LINKS_SHOWN:],
            )
            campaign.open_link = campaign in running and crowd.link(campaign)
    hidden = project.members.filter(test_set__ready=True).count() - len(shown)
    return _render(request, "progress", project, members=shown, running=running, hidden=hidden)


def links(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(visible_projects(request.user), pk=pk)
    return download_csv("links.csv", campaigns.links_csv(members.members_of(project, request.user)))


def new_campaigns(request: HttpRequest, pk: int) -> HttpResponse:
    project = _managed(request, pk)
    with_texts = [member for member in members.members_of(project) if member.test_set.has_texts]
    if not with_texts:
        messages.error(request, "The project has no test set with texts to show evaluators.")
        return redirect(project)
    largest = max(member.test_set.segment_count for member in with_texts)
    initial = {"sample_size": min(USUAL_SAMPLE_SIZE, largest)}
    form = CampaignsForm(posted(request), project, with_texts, request.user, initial=initial)
    if "estimate" in request.GET and form.is_bound:
        return render(request, "projects/cost.html", {"form": form})
    if form.is_valid():
        with errors_on(form):
            count = len(form.start())
            opened = f"{count} campaigns are" if count > 1 else "The campaign is"
            messages.success(request, f"{opened} open. Send each evaluator their link.")
            return redirect(project)
    return render(request, "projects/new_campaigns.html", {"form": form, "project": project})


def systems(request: HttpRequest, pk: int) -> HttpResponse:
    project = _managed(request, pk)
    shown: list[Any] = members.members_of(project)
    names, having = matching.names_in(shown), defaultdict(list)
    texts = defaultdict(list)
    for text in Translation.objects.filter(test_set__in=[one.test_set_id for one in shown]):
        texts[text.test_set_id].append(text)
    corrected = set(project.members.filter(matches__isnull=False).values_list("pk", flat=True))
    for member in shown:
        member.rows = [(text, names[member.pk].get(text.name, "")) for text in texts[member.test_set_id]]
        member.is_corrected = member.pk in corrected
        for name in (name for text, name in member.rows if name and not text.is_reference):
            having[name].append(member)
    partial = {name: found for name, found in sorted(having.items()) if len(found) < len(shown)}
    return _render(request, "systems", project, members=shown, names=sorted(having), partial=partial)


def settings(request: HttpRequest, pk: int) -> HttpResponse:
    project, adding = _managed(request, pk), "add" in request.POST
    shown = members.members_of(project)
    withdrawn = project.members.filter(test_set__ready=True).exclude(pk__in=[one.pk for one in shown])
    if "remove_withdrawn" in request.POST:
        withdrawn.delete()
        return redirect("project_settings", pk)
    form = NameForm(None if adding else posted(request), initial={"name": project.name})
    add = TestSetsForm(request.POST if adding else None, request.user, project)
    if (sent := add if adding else form).is_valid():
        with errors_on(sent):
            if adding:
                members.add_test_sets(project, sent.cleaned_data["test_sets"])
            else:
                naming.rename(project, sent.cleaned_data["name"], request.user)
            messages.success(request, SAVED)
            return redirect("project_settings", pk)
        project.refresh_from_db()
    return _render(
        request, "settings", project, form=form, add=add, members=shown, withdrawn=withdrawn.count()
    )


@require_POST
def change_member(request: HttpRequest, pk: int, test_set_id: int) -> HttpResponse:
    member, action = find_member(_managed(request, pk), test_set_id), request.POST.get("action")
    with errors_as_message(request):
        if action == "remove":
            member.delete()
            messages.success(request, f"'{member.test_set}' is out of the project. It is not deleted.")
        elif action == "people":
            offered = {"": None, **{str(campaign.pk): campaign for campaign in member.campaigns}}
            if (chosen := request.POST.get("campaign", "")) not in offered:
                raise Http404
            members.choose_campaign(member, offered[chosen])
            messages.success(request, f"The people's result on '{member.test_set}' is chosen.")
    return redirect("project_settings", pk)


@require_POST
def match(request: HttpRequest, pk: int, test_set_id: int) -> HttpResponse:
    member = find_member(_managed(request, pk), test_set_id)
    own = member.test_set.translations.all()
    typed = {text.name: request.POST[field] for text in own if (field := f"name_{text.pk}") in request.POST}
    with errors_as_message(request):
        members.correct_names(member, dict.fromkeys(typed) if "reset" in request.POST else typed)
        messages.success(request, f"The names on '{member.test_set}' are saved.")
    return redirect("project_systems", pk)


def share(request: HttpRequest, pk: int) -> HttpResponse:
    rights = (
        "read its report, and have the owner's own test sets in it, with the owner's campaigns on them and "
        "their evaluators' links, for as long as those are in the project. "
        "What belongs to others is not passed on"
    )
    return home.share(request, _managed(request, pk), rights)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    (project := _managed(request, pk)).delete()
    messages.success(request, f"Deleted '{project}'. Its test sets and campaigns stay.")
    return redirect("home")


def _managed(request: HttpRequest, pk: int) -> Project:
    return get_object_or_404(managed_projects(request.user).select_related("owner"), pk=pk)


def find_member(project: Project, test_set_id: int) -> Member:
    for member in members.members_of(project):
        if member.test_set_id == test_set_id:
            return member
    raise Http404


def _render(request: HttpRequest, page: str, project: Project, **context: Any) -> HttpResponse:
    managed = managed_projects(request.user).filter(pk=project.pk).exists()
    return render(request, f"projects/{page}.html", {"project": project, "managed": managed, **context})
