"""Human evaluations: creating them, steering them, and their practice pairs and attention checks."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access, models
from assessments.campaigns import configuring, plans, quality, shares
from assessments.campaigns.staffing import staffing
from assessments.formats.judgments.reading import SPELLINGS, VERDICTS
from assessments.forms.campaigns import HELP_TEXTS, LABELS
from assessments.judging import crowd
from assessments.models.campaigns import with_progress
from assessments.protocols.pairwise import adaptive, known_pairs
from assessments.texts import deletion

from ..bodies import Confirmation, Input, confirm_loss, id_field, named, names_field
from ..paging import NameQuery, PageQuery, page, page_of
from ..routing import call
from . import test_sets


@extend_schema_field(
    {"oneOf": [{"type": "integer", "minimum": 0}, {"type": "array", "items": {"type": "string"}}]}
)
class People(serializers.Field):
    def to_internal_value(self, data: Any) -> Any:
        if type(data) is int:
            return data
        if isinstance(data, list) and all(isinstance(name, str) for name in data):
            return names_field().run_validation(data)
        raise serializers.ValidationError("Expected a number of evaluators, or a list of their names.")


class VerdictField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([*VERDICTS.values()], **options)

    def to_representation(self, value: Any) -> str:
        return VERDICTS[value]


class CampaignChanges(Input, serializers.ModelSerializer):
    reasons = names_field(required=False, help_text="What evaluators can tick.")

    class Meta:
        model = models.Campaign
        fields = [*configuring.SETTINGS, "state"]
        # The domain function checks that the name is free.
        extra_kwargs = {
            name: {"help_text": HELP_TEXTS.get(name) or LABELS.get(name), "required": False}
            for name in configuring.OPTIONS
        } | {"name": {"validators": [], "required": False}}


class NewCampaign(CampaignChanges):
    name = serializers.CharField(max_length=200)
    test_set = id_field()
    systems = names_field(required=False, help_text="All systems by default. References can be named too.")
    baseline = serializers.CharField(
        required=False, allow_null=True, help_text="Compare each only with this one."
    )
    sample_size = id_field(required=False, allow_null=True, help_text="Every segment by default.")
    evaluators = People(required=False, help_text="How many (2 by default), or their names.")

    class Meta(CampaignChanges.Meta):
        fields = [*configuring.OPTIONS, "test_set", "systems", "sample_size", "evaluators"]


class Campaign(serializers.ModelSerializer):
    owner = serializers.CharField(allow_null=True)
    judged = serializers.IntegerField(help_text="Counted judgments, less any beyond its plan.")
    planned = serializers.IntegerField(help_text="Judgments wanted. It grows in an adaptive campaign.")

    class Meta:
        model = models.Campaign
        fields = ["id", "name", "test_set", "state", "owner", "created", "simulated", "judged", "planned"]


class Outlook(serializers.Serializer):
    leader = serializers.CharField(allow_null=True)
    settled = serializers.BooleanField()
    rivals = names_field(help_text="Those that the leader is not yet known to beat.")
    judgments_needed = serializers.IntegerField(allow_null=True)
    sample_suffices = serializers.BooleanField()


class Staffing(serializers.Serializer):
    unclaimed = serializers.IntegerField(help_text="Judgments that nobody who is left will make.")
    lacking = serializers.IntegerField(help_text="Evaluators whom an adaptive campaign lacks.")
    awaited = serializers.IntegerField(help_text="Evaluators with work left, while none is at it.")


class CampaignDetail(Campaign):
    systems: Any = serializers.StringRelatedField(many=True)
    imported_systems: Any = serializers.StringRelatedField(
        many=True, help_text="Also in its results, though evaluators are not asked about them."
    )
    baseline = serializers.CharField(allow_null=True)
    reasons = names_field()
    sample_size = serializers.SerializerMethodField()
    open_link = serializers.SerializerMethodField()
    planning = serializers.SerializerMethodField(help_text="The job that is still preparing its items.")
    outlook = serializers.SerializerMethodField(help_text="For an adaptive or self-stopping campaign.")
    staffing = serializers.SerializerMethodField(help_text="Whether its people can finish it.")

    class Meta(Campaign.Meta):
        fields = [
            *dict.fromkeys([*Campaign.Meta.fields, *configuring.OPTIONS]),
            *("systems", "imported_systems", "surplus", "sample_size", "open_link", "planning", "outlook"),
            "staffing",
        ]

    def get_sample_size(self, campaign: models.Campaign) -> int:
        return len(campaign.sample())

    def get_open_link(self, campaign: models.Campaign) -> str | None:
        return crowd.link(campaign)

    def get_planning(self, campaign: models.Campaign) -> int | None:
        job = plans.planning(campaign)
        return job.pk if job else None

    @extend_schema_field(Outlook(allow_null=True))
    def get_outlook(self, campaign: models.Campaign) -> Any:
        outlook = adaptive.outlook(campaign)
        return outlook and Outlook(outlook).data

    @extend_schema_field(Staffing)
    def get_staffing(self, campaign: models.Campaign) -> Any:
        return Staffing(staffing(campaign)).data


class CampaignQuery(NameQuery):
    test_set = id_field(required=False)


class Widening(Input):
    systems = names_field(default=list, help_text="Those to add.")
    sample_size = id_field(required=False, help_text="The new size, with the segments that it has.")


class NewProbe(Input):
    kind = serializers.ChoiceField([kind.value for kind in models.Probe.BY_LEAD])
    segment = id_field()
    system1 = serializers.CharField(required=False, help_text="A system or reference, in place of text1.")
    system2 = serializers.CharField(required=False, help_text="A system or reference, in place of text2.")
    text1 = serializers.CharField(required=False)
    text2 = serializers.CharField(required=False)
    expected = VerdictField()
    explanation = serializers.CharField(required=False, allow_blank=True)


class Probe(serializers.ModelSerializer):
    kind = serializers.ChoiceField([kind.value for kind in models.Probe.BY_LEAD])
    expected = VerdictField()

    class Meta:
        model = models.Probe
        fields = ["id", "kind", "segment", "text1", "text2", "expected", "explanation"]


def visible(request: Request, pk: int) -> models.Campaign:
    return get_object_or_404(_with_progress(request), pk=pk)


def managed(request: Request, pk: int) -> models.Campaign:
    return get_object_or_404(access.managed_campaigns(request.user), pk=pk)


def _with_progress(request: Request) -> QuerySet[models.Campaign]:
    return with_progress(access.visible_campaigns(request.user).select_related("owner"))


@call("GET", "campaigns/", query=CampaignQuery, returns=page_of(Campaign))
def list_campaigns(request: Request, **query: Any) -> Any:
    """List the campaigns that you own or were given."""
    return page(request, _with_progress(request), **query)


@call("POST", "campaigns/", json=NewCampaign, returns=CampaignDetail, status=201)
def create_campaign(request: Request, test_set: int, **values: Any) -> Any:
    """Create a campaign. It opens at once."""
    on = test_sets.visible(request, test_set)
    if "systems" in values:
        values["systems"] = named(values["systems"], on.contenders, "systems")
    if values.get("baseline"):
        [values["baseline"]] = named([values["baseline"]], on.contenders, "baseline")
    return visible(request, configuring.create(on, request.user, **values).pk)


@call("GET", "campaigns/<int:pk>/", returns=CampaignDetail)
def get_campaign(request: Request, pk: int) -> Any:
    """Read a campaign's options and progress."""
    return visible(request, pk)


@call("PATCH", "campaigns/<int:pk>/", json=CampaignChanges, returns=CampaignDetail)
def change_campaign(request: Request, pk: int, state: str | None = None, **values: Any) -> Any:
    """Change its name or settings, or pause, close or reopen it."""
    campaign = visible(request, pk)
    with transaction.atomic():
        if values:
            configuring.change(campaign, request.user, **values)
        if state:
            plans.set_state(campaign, state)
    return visible(request, pk)


@call("DELETE", "campaigns/<int:pk>/", query=Confirmation)
def delete_campaign(request: Request, pk: int, judgments: int) -> None:
    """Delete a campaign.

    If it holds judgments, the answer is 409 and says how many. Send that number to confirm.
    """
    campaign = managed(request, pk)
    confirm_loss(judgments, campaign.judgments.count())
    deletion.delete_campaign(campaign)


@call("POST", "campaigns/<int:pk>/widen/", json=Widening, returns=CampaignDetail)
def widen_campaign(request: Request, pk: int, **values: Any) -> Any:
    """Add systems or segments while it runs."""
    campaign = visible(request, pk)
    outsiders = campaign.test_set.contenders.exclude(pk__in=campaign.systems.all())
    values["systems"] = named(values["systems"], outsiders, "systems")
    configuring.widen(campaign, **values)
    return visible(request, pk)


@call("POST", "campaigns/<int:pk>/recall/", returns=CampaignDetail)
def recall_evaluators(request: Request, pk: int) -> Any:
    """Share out the remaining work among all invited evaluators, including those who had finished."""
    shares.recall(visible(request, pk))
    return visible(request, pk)


@call("POST", "campaigns/<int:pk>/open-link/", returns=CampaignDetail)
def issue_open_link(request: Request, pk: int) -> Any:
    """Issue a new open link, for up to `max_participants` people. An earlier one stops working."""
    crowd.set_link(visible(request, pk), enabled=True)
    return visible(request, pk)


@call("DELETE", "campaigns/<int:pk>/open-link/")
def withdraw_open_link(request: Request, pk: int) -> None:
    """Withdraw the open link. Those who have joined keep their own."""
    crowd.set_link(visible(request, pk), enabled=False)


@call("GET", "campaigns/<int:pk>/sharing/", returns=test_sets.Sharing)
def get_campaign_sharing(request: Request, pk: int) -> Any:
    """See with whom it is shared."""
    return test_sets.sharing(managed(request, pk))


@call("PUT", "campaigns/<int:pk>/sharing/", json=test_sets.Sharing, returns=test_sets.Sharing)
def share_campaign(request: Request, pk: int, shared_with: list[str]) -> Any:
    """Share it with exactly these leads."""
    return test_sets.sharing(managed(request, pk), shared_with)


@call("GET", "campaigns/<int:pk>/probes/", query=PageQuery, returns=page_of(Probe))
def list_probes(request: Request, pk: int, **query: Any) -> Any:
    """List the practice pairs and attention checks that were added to it."""
    return page(request, visible(request, pk).probes.filter(kind__in=models.Probe.BY_LEAD), **query)


@call("POST", "campaigns/<int:pk>/probes/", json=NewProbe, returns=Probe, status=201)
def add_probe(request: Request, pk: int, **values: Any) -> Any:
    """Add a practice pair or an attention check."""
    campaign = visible(request, pk)
    for side in values.keys() & {"system1", "system2"}:
        [values[side]] = named([values[side]], campaign.test_set.translations.all(), side)
    values["expected"] = SPELLINGS[values["expected"]]
    return known_pairs.add_probe(campaign, **values)


@call("DELETE", "campaigns/<int:pk>/probes/<int:probe_id>/")
def remove_probe(request: Request, pk: int, probe_id: int) -> None:
    """Remove a practice pair or an attention check."""
    probes = visible(request, pk).probes.filter(kind__in=models.Probe.BY_LEAD)
    quality.remove_probe(get_object_or_404(probes, pk=probe_id))
