"""COMET, embedding models and LLM judges: admins add them, and leads run them after a quote."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access
from metrics import models
from metrics.learned import adding, runs
from metrics.learned.engines import KINDS
from metrics.learned.engines.comet import CATALOGUE
from metrics.learned.wording import describe_outcome, describe_quote

from ..bodies import Input, PageQuery, id_field, named
from ..errors import ApiError
from ..viewsets import IsAdmin, Operation, ViewSet
from .jobs import JobSerializer


class LearnedMetricSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="key")
    description = serializers.CharField(source="engine.description")
    destination = serializers.CharField(source="engine.destination", help_text="Where the text is sent.")
    uses_references = serializers.BooleanField(source="engine.uses_references")
    signature = serializers.SerializerMethodField(help_text="Null until it is ready.")
    settings = serializers.SerializerMethodField(help_text="Null unless you are an admin.")
    installation = serializers.SerializerMethodField(help_text="For admins, until it is ready.")

    class Meta:
        model = models.LearnedMetric
        fields = [
            *("id", "name", "kind", "ready", "description", "destination", "uses_references"),
            *("signature", "settings", "installation"),
        ]

    def get_signature(self, metric: models.LearnedMetric) -> str | None:
        return metric.engine.signature if metric.ready else None

    @extend_schema_field(serializers.DictField(allow_null=True))
    def get_settings(self, metric: models.LearnedMetric) -> Any:
        return metric.settings if self.context["request"].user.is_staff else None

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_installation(self, metric: models.LearnedMetric) -> Any:
        job = adding.installation(metric)  # A lead is given only those that are ready.
        return job and JobSerializer(job).data


class FactsSerializer(serializers.Serializer):
    size = serializers.IntegerField(allow_null=True, help_text="Bytes on disk, with the libraries.")
    licence = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())


class CometModelSerializer(serializers.Serializer):
    name = serializers.CharField()
    about = serializers.CharField()
    size = serializers.IntegerField(help_text="In bytes, rounded.")
    licence = serializers.CharField()
    references = serializers.CharField(help_text="needed, optional or unused.")
    gated = serializers.BooleanField()
    commercial = serializers.BooleanField(help_text="Whether its licence allows commercial use.")


class QuoteSerializer(serializers.Serializer):
    terms = serializers.CharField(help_text="Send it back to start this run.")
    calls = serializers.IntegerField(help_text="One for each distinct translation that has no answer yet.")
    cap = serializers.IntegerField(
        allow_null=True, help_text="Holds unless you give another. It leaves room to repeat failed calls."
    )
    segments = serializers.IntegerField()
    translations = serializers.IntegerField()
    already_scored = serializers.IntegerField(source="answered", help_text="Of those translations.")
    tokens = serializers.IntegerField(source="cost.tokens", allow_null=True, help_text="An estimate.")
    seconds = serializers.FloatField(source="cost.seconds", allow_null=True, help_text="An estimate.")
    destination = serializers.CharField(source="scope.engine.destination")
    replaces = serializers.BooleanField(help_text="Whether scores from other settings would be lost.")
    message = serializers.SerializerMethodField()

    def get_message(self, quote: runs.Quote) -> str:
        return describe_quote(quote)


class RunSerializer(serializers.ModelSerializer):
    metric = serializers.CharField(source="metric.key")
    owner = serializers.CharField(allow_null=True)
    state = serializers.CharField(help_text=models.Run.state.__doc__)
    message = serializers.SerializerMethodField()

    class Meta:
        model = models.Run
        fields = [
            *("id", "metric", "test_set", "campaign", "owner", "created", "state", "message"),
            *("planned", "scored", "failed", "calls", "cap"),
        ]

    def get_message(self, run: models.Run) -> str:
        return describe_outcome(run)


class JudgeSettings(Input):
    model = serializers.CharField(
        max_length=1000, required=False, help_text="The endpoint's, one on Hugging Face, or a path."
    )
    uses_references = serializers.BooleanField(required=False)
    url = serializers.CharField(required=False, help_text="A judge's endpoint, up to /chat/completions.")
    key_env = serializers.CharField(
        required=False, allow_blank=True, help_text="The name of the variable that holds its key."
    )
    prompt = serializers.CharField(required=False, allow_blank=True, help_text="Empty for the standard one.")
    concurrency = serializers.IntegerField(required=False)
    requests_per_minute = serializers.IntegerField(required=False, allow_null=True)
    timeout = serializers.FloatField(required=False, help_text="Seconds for one call.")


class NewLearnedMetric(JudgeSettings):
    name = serializers.CharField(max_length=100)
    kind = serializers.ChoiceField([kind for kind in KINDS if kind not in adding.SHELL_ONLY])


class Wanted(Input):
    metric = serializers.CharField(max_length=100, help_text="A learned metric's name.")
    campaign = id_field(required=False, help_text="Only its systems, on its judged segments.")


class NewRun(Wanted):
    terms = serializers.CharField(max_length=100, help_text="From the quote.")
    cap = serializers.IntegerField(required=False, help_text="The most calls to make.")


class LearnedMetricViewSet(ViewSet):
    serializer_class = LearnedMetricSerializer

    def get_permissions(self) -> Any:
        for_leads = self.action in ("list", "retrieve", None)  # None is a method that the address lacks.
        return super().get_permissions() if for_leads else [IsAdmin()]

    def get_queryset(self) -> QuerySet[models.LearnedMetric]:
        return models.LearnedMetric.objects.filter(**{} if self.request.user.is_staff else {"ready": True})

    def proposal(self) -> tuple[str, str, dict[str, Any]]:
        settings = dict(self.body)
        return settings.pop("name"), settings.pop("kind"), settings

    @Operation("list_learned_metrics", PageQuery)
    def list(self, request: Request) -> Response:
        """List the site's learned metrics, and where each sends the text."""
        return self.reply(self.page(self.get_queryset()))

    @Operation("get_learned_metric")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read one, and see whether it is ready."""
        return self.reply(self.get_object())

    @action(detail=False, url_path="catalogue")
    @Operation(returns=CometModelSerializer, many=True)
    def list_comet_models(self, request: Request) -> Response:
        """List the best known of COMET's models."""
        return self.reply(CATALOGUE)

    @action(["post"], detail=False, url_path="facts")
    @Operation(json=NewLearnedMetric, returns=FactsSerializer)
    def look_up_learned_metric(self, request: Request) -> Response:
        """See the size and licence of what you would add. Nothing is stored."""
        return self.reply(adding.propose(*self.proposal()).facts())

    @Operation("add_learned_metric", json=NewLearnedMetric, status=201)
    def create(self, request: Request) -> Response:
        """Add one. A worker installs a model.

        A command can be added only from the server's shell.
        """
        adding.propose(*self.proposal()).facts()  # It refuses what plainly cannot work.
        return self.reply(adding.add(*self.proposal()))

    @Operation("change_judge", json=JudgeSettings)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change an LLM judge.

        Stored scores stay. With another URL, model, prompt or use of references, the next run replaces them.
        """
        adding.change(self.get_object(), self.body)
        return self.reply(self.get_object())

    @Operation("remove_learned_metric")
    def destroy(self, request: Request, pk: int) -> Response:
        """Remove one. Its runs stop, and its scores stay on their test sets."""
        adding.remove(self.get_object())
        return self.reply()


class TestSetRunViewSet(ViewSet):
    serializer_class = RunSerializer

    def quote(self, wanted: dict[str, Any]) -> runs.Quote:
        test_set = self.find(access.visible_test_sets)
        campaign = self.find(access.visible_campaigns, wanted["campaign"]) if "campaign" in wanted else None
        [metric] = named([wanted["metric"]], models.LearnedMetric.objects.filter(ready=True), "metric")
        return runs.quote(metric, test_set, campaign, self.request.user)

    @Operation("list_runs", PageQuery)
    def list(self, request: Request, pk: int) -> Response:
        """List each metric's latest run on the test set, and on each of its campaigns."""
        return self.reply(self.page(runs.runs_of(self.find(access.visible_test_sets))))

    @action(detail=False, url_path="quote")
    @Operation(query=Wanted, returns=QuoteSerializer)
    def quote_run(self, request: Request, pk: int) -> Response:
        """See the calls that a run would make, their cost, and where the text would go. Nothing is sent."""
        return self.reply(self.quote(self.query))

    @Operation("start_run", json=NewRun, status=202)
    def create(self, request: Request, pk: int) -> Response:
        """Start the run that was quoted, or go on with the rest of an earlier one.

        If the quote no longer holds, the answer is 409 and nothing starts.
        """
        quote = self.quote(self.body)
        try:
            return self.reply(
                runs.start_as_quoted(quote, self.body["terms"], request.user, self.body.get("cap"))
            )
        except runs.Outdated as error:
            raise ApiError(409, "out_of_date", f"{error} {describe_quote(quote)}") from None


class RunViewSet(ViewSet):
    serializer_class = RunSerializer

    @Operation("get_run")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read a run's progress or outcome."""
        return self.reply(self.find(runs.visible_runs))

    @action(["post"], detail=True, url_path="cancel")
    def cancel_run(self, request: Request, pk: int) -> Response:
        """Cancel your own run, or any on a test set that you own. Its scores so far are kept."""
        runs.cancel(self.find(runs.managed_runs))
        return self.reply(self.find(runs.visible_runs))
