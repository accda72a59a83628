"""The people who judge: their links, quotas, working time and quality flags."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models
from assessments.campaigns import evaluators, quality, shares

from ..bodies import Input, NameQuery
from ..viewsets import Operation, ViewSet
from . import campaigns


class EvaluatorSerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField(help_text="Null if it was revoked or never issued.")
    assigned = serializers.IntegerField(help_text="Judgments left in their share.")
    checks = serializers.IntegerField(source="conduct.checks", help_text="Attention checks answered.")
    failed_checks = serializers.IntegerField(source="conduct.failed")
    flags = serializers.DictField(
        source="conduct.flags", child=serializers.CharField(), help_text="With evidence."
    )

    class Meta:
        model = models.Evaluator
        fields = [
            *("id", "campaign", "name", "link", "quota", "left_out", "last_seen"),
            *("judged", "reused", "answered", "rated", "assigned", "finished", "active_seconds"),
            *("checks", "failed_checks", "flags"),
        ]

    def get_link(self, evaluator: models.Evaluator) -> str | None:
        return evaluators.link(evaluator)


class NewEvaluators(Input):
    evaluators = campaigns.People(help_text="How many, or their names.")


class EvaluatorChanges(Input):
    name = serializers.CharField(max_length=200, required=False)
    quota = serializers.IntegerField(min_value=1, required=False, allow_null=True)
    left_out = serializers.BooleanField(required=False, help_text="Nothing is deleted, so it can be undone.")


class CampaignEvaluatorViewSet(ViewSet):
    serializer_class = EvaluatorSerializer

    @Operation("list_evaluators", NameQuery)
    def list(self, request: Request, pk: int) -> Response:
        """List a campaign's evaluators."""
        campaign = self.find(access.visible_campaigns)
        shares.deal_if_due(pk)
        return self.reply(_with_conduct(campaign, self.page(campaign.evaluators.all())))

    @Operation("add_evaluators", json=NewEvaluators, many=True, status=201)
    def create(self, request: Request, pk: int) -> Response:
        """Add evaluators. The answer lists the new ones."""
        campaign = self.find(access.visible_campaigns)
        return self.reply(_with_conduct(campaign, evaluators.add(campaign, self.body["evaluators"])))


class EvaluatorViewSet(ViewSet):
    serializer_class = EvaluatorSerializer

    def get_queryset(self) -> Any:
        return access.visible_evaluators(self.request.user)

    @Operation("get_evaluator")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read an evaluator."""
        evaluator = self.get_object()
        return self.reply(*_with_conduct(evaluator.campaign, [evaluator]))

    @Operation("change_evaluator", json=EvaluatorChanges)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Rename them, set their quota, or leave them out of the results."""
        evaluator, left_out = self.get_object(), self.body.pop("left_out", None)
        if self.body:
            evaluators.change(evaluator, **self.body)
        if left_out is not None:
            evaluators.set_left_out(evaluator, left_out)
        return self.retrieve(request, pk)

    @Operation("delete_evaluator")
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete an evaluator who has no judgments. Their items return to the pool."""
        evaluators.delete(self.get_object())
        return self.reply()

    @action(["post"], detail=True, url_path="link")
    def reissue_link(self, request: Request, pk: int) -> Response:
        """Issue a new link. The old one stops working."""
        evaluators.reissue(self.get_object())
        return self.retrieve(request, pk)

    @reissue_link.mapping.delete
    def revoke_link(self, request: Request, pk: int) -> Response:
        """Revoke their link. Their judgments stay."""
        evaluators.revoke(self.get_object())
        return self.reply()

    @action(["post"], detail=True, url_path="erase-name")
    def erase_name(self, request: Request, pk: int) -> Response:
        """Erase their name for good. Their judgments stay."""
        evaluators.erase_name(self.get_object())
        return self.retrieve(request, pk)


def _with_conduct(campaign: models.Campaign, people: Sequence[Any]) -> Sequence[Any]:
    for person, conduct in zip(people, quality.conduct(campaign, people), strict=True):
        person.conduct = conduct
    return people
