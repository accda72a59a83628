"""What evaluators said. To import judgments, see Uploads."""

from typing import Any

from django.db.models import F, OuterRef, Prefetch, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.http import StreamingHttpResponse
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models, protocols
from assessments.analysis.counting import is_counted
from assessments.campaigns import exporting, undoing

from ..bodies import Confirmation, Input, PageQuery, id_field, names_field
from ..viewsets import Operation, ViewSet
from . import campaigns, uploads

SEGMENT = models.Segment.objects.filter(
    test_set=OuterRef("item__campaign__test_set"), number=OuterRef("item__segment")
)
SUBJECT: dict[str, Any] = {
    "segment_id": Coalesce(Subquery(SEGMENT.values("label")), Value(""), output_field=TextField()),
    "segment": F("item__segment"),
    "system1": F("item__system1__name"),
    "system2": F("item__system2__name"),
    "evaluator_name": F("evaluator__name"),
}


class AboutItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    segment = serializers.IntegerField(help_text="Of a rating task, its first.")
    segment_id = serializers.CharField(help_text="Its id in its file, if it had one.")
    system1 = serializers.CharField(allow_null=True, help_text="Null for a rating task.")
    system2 = serializers.CharField(allow_null=True, help_text="Null for any rating.")
    evaluator = serializers.CharField(source="evaluator_name")
    comment = serializers.CharField()
    reasons = names_field()


class RatingSerializer(serializers.Serializer):
    segment = serializers.IntegerField()
    system = serializers.CharField(source="system_name")
    score = serializers.FloatField(help_text="In MQM, the sum of the errors' weights.")
    spans = campaigns.Span(many=True)
    copy = serializers.BooleanField(help_text="Of the rating of an identical translation.")


class JudgmentSerializer(AboutItemSerializer):
    verdict = campaigns.VerdictField(allow_null=True, help_text="Null for ratings.")
    ratings = RatingSerializer(many=True, help_text="All of a task's, or one that was imported.")
    counted = serializers.SerializerMethodField(help_text="False for a repeat, a spare or someone left out.")
    reused = serializers.BooleanField(help_text="It was given in an earlier campaign.")
    attempt = serializers.IntegerField(help_text="Above 0 for a repeat.")
    swapped = serializers.BooleanField(allow_null=True, help_text="Whether system2 was on the left.")
    seconds = serializers.FloatField(allow_null=True)
    created = serializers.DateTimeField()

    def get_counted(self, judgment: Any) -> bool:
        return is_counted(judgment.attempt, judgment.spare, judgment.left_out)


class SkipSerializer(AboutItemSerializer):
    reason = serializers.CharField(source="skip_reason")


class ImportSerializer(serializers.ModelSerializer):
    class Meta:
        model = models.Import
        fields = ["id", "file_name", "added", "created"]


class JudgmentQuery(PageQuery):
    evaluator = id_field(required=False, help_text="Only those of the evaluator with this id.")


class FormatQuery(Input):
    format = serializers.ChoiceField(list(protocols.FORMATS), default="csv", help_text=protocols.FORMATS_HELP)


class JudgmentViewSet(uploads.ImportsJudgments):
    serializer_class = JudgmentSerializer

    @Operation("list_judgments", JudgmentQuery)
    def list(self, request: Request, pk: int) -> Response:
        """List a campaign's judgments, oldest first."""
        ratings = models.Rating.objects.annotate(system_name=F("system__name")).order_by("segment", "system")
        judgments = self.find(access.visible_campaigns).judgments.prefetch_related(
            Prefetch("ratings", ratings)
        )
        return self.reply(self.page(judgments.annotate(**SUBJECT, left_out=F("evaluator__left_out"))))

    @action(detail=False, url_path="export")
    @Operation(query=FormatQuery, downloads=sorted({each.media_type for each in protocols.FORMATS.values()}))
    def export_judgments(self, request: Request, pk: int) -> StreamingHttpResponse:
        """Download them all as a table."""
        format = self.query["format"]
        pieces = exporting.export_judgments(self.find(access.visible_campaigns), format)
        media_type = protocols.FORMATS[format].media_type
        return StreamingHttpResponse(pieces, content_type=f"{media_type}; charset=utf-8")


class RecordViewSet(ViewSet):
    @action(detail=True, url_path="skips")
    @Operation(query=PageQuery, returns=SkipSerializer)
    def list_skips(self, request: Request, pk: int) -> Response:
        """List the items that were skipped, with the reasons given."""
        shown = models.Showing.objects.in_campaign(self.find(access.visible_campaigns))
        skips = shown.filter(state=models.Showing.State.SKIPPED)
        return self.reply(self.page(skips.filter(item__isnull=False).annotate(**SUBJECT)))

    @action(detail=True, url_path="imports")
    @Operation(query=PageQuery, returns=ImportSerializer)
    def list_imports(self, request: Request, pk: int) -> Response:
        """List the files that added judgments to it."""
        return self.reply(self.page(self.find(access.visible_campaigns).imports.all()))


class ImportViewSet(ViewSet):
    @Operation("undo_import", Confirmation)
    def destroy(self, request: Request, pk: int) -> Response:
        """Undo an import of judgments.

        The answer is 409 and says how many would be deleted. Send that number to confirm.
        """
        undoing.undo_import(self.find(access.undoable_imports), self.query["judgments"])
        return self.reply()
