"""What evaluators said. To import judgments, see Uploads."""

from typing import Any

from django.db.models import F, OuterRef, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access, models
from assessments.analysis.counting import is_counted
from assessments.campaigns import undoing
from assessments.protocols.pairwise import exporting

from ..bodies import Confirmation, Input, id_field, names_field
from ..paging import PageQuery, page, page_of
from ..routing import call
from . import campaigns

SEGMENT = models.Segment.objects.filter(
    test_set=OuterRef("item__system1__test_set"), number=OuterRef("item__segment")
)
SUBJECT: dict[str, Any] = {
    "segment_id": Coalesce(Subquery(SEGMENT.values("label")), Value(""), output_field=TextField()),
    "segment": F("item__segment"),
    "system1": F("item__system1__name"),
    "system2": F("item__system2__name"),
    "evaluator_name": F("evaluator__name"),
}


class AboutItem(serializers.Serializer):
    id = serializers.IntegerField()
    segment = serializers.IntegerField()
    segment_id = serializers.CharField(help_text="Its id in its file, if it had one.")
    system1 = serializers.CharField()
    system2 = serializers.CharField()
    evaluator = serializers.CharField(source="evaluator_name")


class Judgment(AboutItem):
    verdict = campaigns.VerdictField()
    counted = serializers.SerializerMethodField(help_text="False for a repeat, a spare or someone left out.")
    attempt = serializers.IntegerField(help_text="Above 0 for a repeat.")
    swapped = serializers.BooleanField(allow_null=True, help_text="Whether system2 was on the left.")
    seconds = serializers.FloatField(allow_null=True)
    comment = serializers.CharField()
    reasons = names_field()
    created = serializers.DateTimeField()

    def get_counted(self, judgment: Any) -> bool:
        return is_counted(judgment.attempt, judgment.spare, judgment.left_out)


class Skip(AboutItem):
    reason = serializers.CharField(source="skip_reason")
    comment = serializers.CharField()
    reasons = serializers.ListField(child=serializers.CharField())


class Import(serializers.ModelSerializer):
    class Meta:
        model = models.Import
        fields = ["id", "file_name", "added", "created"]


class JudgmentQuery(PageQuery):
    evaluator = id_field(required=False, help_text="Only those of the evaluator with this id.")


class ExportQuery(Input):
    format = serializers.ChoiceField(
        exporting.FORMATS, default="csv", help_text="wmt is WMT's pairwise format."
    )


@call("GET", "campaigns/<int:pk>/judgments/", query=JudgmentQuery, returns=page_of(Judgment))
def list_judgments(request: Request, pk: int, **query: Any) -> Any:
    """List a campaign's judgments, oldest first."""
    judgments = campaigns.visible(request, pk).judgments.annotate(
        **SUBJECT, left_out=F("evaluator__left_out")
    )
    return page(request, judgments, **query)


@call("GET", "campaigns/<int:pk>/skips/", query=PageQuery, returns=page_of(Skip))
def list_skips(request: Request, pk: int, **query: Any) -> Any:
    """List the items that were skipped, with the reasons given."""
    people = campaigns.visible(request, pk).evaluators.values("pk")
    skips = models.Showing.objects.filter(evaluator__in=people, state=models.Showing.State.SKIPPED)
    return page(request, skips.filter(item__isnull=False).annotate(**SUBJECT), **query)


@call("GET", "campaigns/<int:pk>/judgments/export/", query=ExportQuery, downloads=["text/csv"])
def export_judgments(request: Request, pk: int, format: str) -> Any:
    """Download them all as CSV."""
    pieces = exporting.export_judgments(campaigns.visible(request, pk), format)
    return StreamingHttpResponse(pieces, content_type="text/csv; charset=utf-8")


@call("GET", "campaigns/<int:pk>/imports/", query=PageQuery, returns=page_of(Import))
def list_imports(request: Request, pk: int, **query: Any) -> Any:
    """List the files that added judgments to it."""
    return page(request, campaigns.visible(request, pk).imports.all(), **query)


@call("DELETE", "imports/<int:pk>/", query=Confirmation)
def undo_import(request: Request, pk: int, judgments: int) -> None:
    """Undo an import of judgments.

    The answer is 409 and says how many would be deleted. Send that number to confirm.
    """
    undoing.undo_import(get_object_or_404(access.undoable_imports(request.user), pk=pk), judgments)
