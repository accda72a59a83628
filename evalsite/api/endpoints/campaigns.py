"""Human evaluations: creating them, steering them, and their practice and attention checks."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models, protocols
from assessments.campaigns import configuring, known_answers, plans, quality, shares
from assessments.campaigns.staffing import staffing
from assessments.formats.judgments.reading import SPELLINGS, VERDICTS
from assessments.forms.campaigns import HELP_TEXTS, LABELS
from assessments.judging import crowd
from assessments.models.campaigns import with_progress
from assessments.texts import deletion

from ..bodies import Confirmation, Input, NameQuery, PageQuery, confirm_loss, id_field, named, names_field
from ..viewsets import Operation, ViewSet
from .test_sets import Sharing, sharing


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
    categories = names_field(required=False, help_text=f"For mqm. {HELP_TEXTS['categories']}")
    weights = serializers.DictField(
        child=serializers.FloatField(), required=False, help_text=f"For mqm. {HELP_TEXTS['weights']}"
    )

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
    reuse = serializers.ListField(
        child=id_field(),
        required=False,
        max_length=1000,
        help_text="Earlier campaigns whose judgments of the same texts it takes over, with their sample.",
    )

    class Meta(CampaignChanges.Meta):
        fields = [*configuring.OPTIONS, "test_set", "systems", "sample_size", "evaluators", "reuse"]


class CampaignSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(allow_null=True)
    judged = serializers.IntegerField(help_text="Counted judgments, less any beyond its plan.")
    planned = serializers.IntegerField(
        help_text="Judgments wanted: verdicts, or rating tasks. It grows in an adaptive campaign."
    )

    class Meta:
        model = models.Campaign
        fields = ["id", "name", "test_set", "protocol", "state", "owner", "created", "simulated"]
        fields += ["judged", "planned", "reused"]


class OutlookSerializer(serializers.Serializer):
    leader = serializers.CharField(allow_null=True)
    settled = serializers.BooleanField()
    rivals = names_field(help_text="Those that the leader is not yet known to beat.")
    judgments_needed = serializers.IntegerField(allow_null=True)
    sample_suffices = serializers.BooleanField()


class StaffingSerializer(serializers.Serializer):
    unclaimed = serializers.IntegerField(help_text="Judgments that nobody who is left will make.")
    lacking = serializers.IntegerField(help_text="Evaluators whom an adaptive campaign lacks.")
    awaited = serializers.IntegerField(help_text="Evaluators with work left, while none is at it.")


class CampaignDetailSerializer(CampaignSerializer):
    systems: Any = serializers.StringRelatedField(many=True)
    imported_systems: Any = serializers.StringRelatedField(
        many=True, help_text="Also in its results, though evaluators are not asked about them."
    )
    baseline = serializers.CharField(allow_null=True)
    reasons = names_field()
    categories = names_field(help_text="Empty for MQM's.")
    weights = serializers.DictField(child=serializers.FloatField(), help_text="Where they are not MQM's.")
    sample_size = serializers.SerializerMethodField()
    open_link = serializers.SerializerMethodField()
    planning = serializers.SerializerMethodField(help_text="The job that is still preparing its items.")
    outlook = serializers.SerializerMethodField(help_text="For an adaptive or self-stopping campaign.")
    staffing = serializers.SerializerMethodField(help_text="Whether its people can finish it.")

    class Meta(CampaignSerializer.Meta):
        fields = [
            *dict.fromkeys([*CampaignSerializer.Meta.fields, *configuring.OPTIONS]),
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

    @extend_schema_field(OutlookSerializer(allow_null=True))
    def get_outlook(self, campaign: models.Campaign) -> Any:
        outlook = protocols.named(campaign.protocol).setup.outlook(campaign)
        return outlook and OutlookSerializer(outlook).data

    @extend_schema_field(StaffingSerializer)
    def get_staffing(self, campaign: models.Campaign) -> Any:
        return StaffingSerializer(staffing(campaign)).data


class CampaignQuery(NameQuery):
    test_set = id_field(required=False)


class Widening(Input):
    systems = names_field(default=list, help_text="Those to add.")
    sample_size = id_field(required=False, help_text="The new size, with the segments that it has.")


class Span(Input):
    start = id_field(required=False, help_text="In Unicode code points. An omission may have no offsets.")
    end = id_field(required=False, help_text="Exclusive.")
    severity = serializers.CharField()
    category = serializers.CharField(required=False)
    side = serializers.ChoiceField(["source", "target"], required=False)


class NewProbe(Input):
    kind = serializers.ChoiceField([kind.value for kind in models.Probe.BY_LEAD])
    segment = id_field()
    system1 = serializers.CharField(required=False, help_text="A system or reference, in place of text1.")
    system2 = serializers.CharField(required=False, help_text="A system or reference, in place of text2.")
    text1 = serializers.CharField(required=False)
    text2 = serializers.CharField(required=False)
    expected = VerdictField(required=False, help_text="A pair needs it.")
    system = serializers.CharField(required=False, help_text="A system or reference, in place of text.")
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="The translation to rate.")
    lowest = serializers.FloatField(required=False, help_text="The lowest score that is right.")
    highest = serializers.FloatField(required=False)
    spans = Span(many=True, required=False, help_text="A right answer marks some part of each.")
    explanation = serializers.CharField(required=False, allow_blank=True)


class ProbeSerializer(serializers.Serializer):
    """It has the fields of its campaign's protocol."""

    id = serializers.IntegerField()
    kind = serializers.ChoiceField([kind.value for kind in models.Probe.BY_LEAD])
    segment = serializers.IntegerField()
    text1 = serializers.CharField(required=False)
    text2 = serializers.CharField(required=False)
    expected = VerdictField(required=False)
    text = serializers.CharField(required=False)
    lowest = serializers.FloatField(required=False, allow_null=True)
    highest = serializers.FloatField(required=False, allow_null=True)
    spans = Span(many=True, required=False)
    explanation = serializers.CharField()

    def to_representation(self, probe: models.Probe) -> dict[str, Any]:
        own = protocols.named(probe.campaign.protocol).setup.probe_fields
        every = super().to_representation(vars(probe) | {"text": probe.text1} | (probe.details or {}))
        return {name: value for name, value in every.items() if name in ("id", *known_answers.FIELDS, *own)}


class CampaignViewSet(ViewSet):
    serializer_class = CampaignDetailSerializer

    def get_queryset(self) -> QuerySet[models.Campaign]:
        return with_progress(access.visible_campaigns(self.request.user).select_related("owner"))

    @Operation("list_campaigns", CampaignQuery, returns=CampaignSerializer)
    def list(self, request: Request) -> Response:
        """List the campaigns that you own or were given."""
        return self.reply(self.page(self.get_queryset()))

    @Operation("create_campaign", json=NewCampaign, status=201)
    def create(self, request: Request) -> Response:
        """Create a campaign. It opens at once."""
        values = self.body
        test_set = self.find(access.visible_test_sets, values.pop("test_set"))
        if "systems" in values:
            values["systems"] = named(values["systems"], test_set.contenders, "systems")
        if values.get("baseline"):
            [values["baseline"]] = named([values["baseline"]], test_set.contenders, "baseline")
        values["reuse"] = [self.find(access.visible_campaigns, pk) for pk in values.get("reuse", [])]
        campaign = configuring.create(test_set, request.user, **values)
        return self.reply(self.get_queryset().get(pk=campaign.pk))

    @Operation("get_campaign")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read a campaign's options and progress."""
        return self.reply(self.get_object())

    @Operation("change_campaign", json=CampaignChanges)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change its name or settings, or pause, close or reopen it."""
        campaign, state = self.get_object(), self.body.pop("state", None)
        with transaction.atomic():
            if self.body:
                configuring.change(campaign, request.user, **self.body)
            if state:
                plans.set_state(campaign, state)
        return self.reply(self.get_object())

    @Operation("delete_campaign", Confirmation)
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a campaign.

        If it holds judgments, the answer is 409 and says how many. Send that number to confirm.
        """
        campaign = self.find(access.managed_campaigns)
        confirm_loss(self.query["judgments"], deletion.judgments_in(campaign))
        deletion.delete_campaign(campaign)
        return self.reply()

    @action(["post"], detail=True, url_path="widen")
    @Operation(json=Widening)
    def widen_campaign(self, request: Request, pk: int) -> Response:
        """Add systems or segments while it runs."""
        campaign = self.get_object()
        systems = named(self.body["systems"], configuring.outsiders(campaign), "systems")
        configuring.widen(campaign, systems, self.body.get("sample_size"))
        return self.reply(self.get_object())

    @action(["post"], detail=True, url_path="recall")
    def recall_evaluators(self, request: Request, pk: int) -> Response:
        """Share out the remaining work among all invited evaluators, including those who had finished."""
        shares.recall(self.get_object())
        return self.reply(self.get_object())

    @action(["post"], detail=True, url_path="open-link")
    def issue_open_link(self, request: Request, pk: int) -> Response:
        """Issue a new open link, for up to `max_participants` people. An earlier one stops working."""
        crowd.set_link(self.get_object(), enabled=True)
        return self.reply(self.get_object())

    @issue_open_link.mapping.delete
    def withdraw_open_link(self, request: Request, pk: int) -> Response:
        """Withdraw the open link. Those who have joined keep their own."""
        crowd.set_link(self.get_object(), enabled=False)
        return self.reply()

    @action(detail=True, url_path="sharing", serializer_class=Sharing)
    def get_campaign_sharing(self, request: Request, pk: int) -> Response:
        """See with whom it is shared."""
        return self.reply(sharing(self.find(access.managed_campaigns)))

    @get_campaign_sharing.mapping.put
    @Operation(json=Sharing)
    def share_campaign(self, request: Request, pk: int) -> Response:
        """Share it with exactly these leads."""
        return self.reply(sharing(self.find(access.managed_campaigns), self.body["shared_with"]))


class ProbeViewSet(ViewSet):
    serializer_class = ProbeSerializer
    lookup_url_kwarg = "probe_id"

    def get_queryset(self) -> QuerySet[models.Probe]:
        return self.find(access.visible_campaigns).probes.filter(kind__in=models.Probe.BY_LEAD)

    @Operation("list_probes", PageQuery)
    def list(self, request: Request, pk: int) -> Response:
        """List the practice tasks and attention checks that were added to it."""
        return self.reply(self.page(self.get_queryset()))

    @Operation("add_probe", json=NewProbe, status=201)
    def create(self, request: Request, pk: int) -> Response:
        """Add a practice task or an attention check.

        A pair has two texts and `expected`. A rating task has one, with a range of scores, spans or both.
        """
        campaign, values = self.find(access.visible_campaigns), self.body
        for side in values.keys() & {"system", "system1", "system2"}:
            [values[side]] = named([values[side]], campaign.test_set.translations.all(), side)
        if "expected" in values:
            values["expected"] = SPELLINGS[values["expected"]]
        return self.reply(known_answers.add(campaign, **values))

    @Operation("remove_probe")
    def destroy(self, request: Request, pk: int, probe_id: int) -> Response:
        """Remove a practice task or an attention check."""
        quality.remove_probe(self.get_object())
        return self.reply()
