"""The people who judge: their links, quotas, working time and quality flags."""

from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access, models
from assessments.campaigns import evaluators, quality, shares

from ..bodies import Input
from ..paging import NameQuery, page, page_of
from ..routing import call
from . import campaigns


class Evaluator(serializers.ModelSerializer):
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
            *(
                "judged",
                "answered",
                "assigned",
                "finished",
                "active_seconds",
                "checks",
                "failed_checks",
                "flags",
            ),
        ]

    def get_link(self, evaluator: models.Evaluator) -> str | None:
        return evaluators.link(evaluator)


class NewEvaluators(Input):
    evaluators = campaigns.People(help_text="How many, or their names.")


class EvaluatorChanges(Input):
    name = serializers.CharField(max_length=200, required=False)
    quota = serializers.IntegerField(min_value=1, required=False, allow_null=True)
    left_out = serializers.BooleanField(required=False, help_text="Nothing is deleted, so it can be undone.")


def _visible(request: Request, pk: int) -> models.Evaluator:
    mine = models.Evaluator.objects.filter(campaign__in=access.visible_campaigns(request.user))
    return get_object_or_404(mine.select_related("campaign"), pk=pk)


def _with_conduct(campaign: models.Campaign, people: Sequence[Any]) -> Sequence[Any]:
    for person, conduct in zip(people, quality.conduct(campaign, people), strict=True):
        person.conduct = conduct
    return people


def _shown(evaluator: models.Evaluator) -> Any:
    return _with_conduct(evaluator.campaign, [evaluator])[0]


@call("GET", "campaigns/<int:pk>/evaluators/", query=NameQuery, returns=page_of(Evaluator))
def list_evaluators(request: Request, pk: int, **query: Any) -> Any:
    """List a campaign's evaluators."""
    campaign = campaigns.visible(request, pk)
    shares.deal_if_due(pk)
    found = page(request, campaign.evaluators.all(), **query)
    _with_conduct(campaign, found["results"])
    return found


@call("POST", "campaigns/<int:pk>/evaluators/", json=NewEvaluators, returns=page_of(Evaluator), status=201)
def add_evaluators(request: Request, pk: int, **values: Any) -> Any:
    """Add evaluators. The answer lists the new ones."""
    campaign = campaigns.visible(request, pk)
    added = evaluators.add(campaign, values["evaluators"])
    return {"next": None, "results": _with_conduct(campaign, added)}


@call("GET", "evaluators/<int:pk>/", returns=Evaluator)
def get_evaluator(request: Request, pk: int) -> Any:
    """Read an evaluator."""
    return _shown(_visible(request, pk))


@call("PATCH", "evaluators/<int:pk>/", json=EvaluatorChanges, returns=Evaluator)
def change_evaluator(request: Request, pk: int, left_out: bool | None = None, **values: Any) -> Any:
    """Rename them, set their quota, or leave them out of the results."""
    evaluator = _visible(request, pk)
    if values:
        evaluators.change(evaluator, **values)
    if left_out is not None:
        evaluators.set_left_out(evaluator, left_out)
    return _shown(_visible(request, pk))


@call("DELETE", "evaluators/<int:pk>/")
def delete_evaluator(request: Request, pk: int) -> None:
    """Delete an evaluator who has no judgments. Their pairs return to the pool."""
    evaluators.delete(_visible(request, pk))


@call("POST", "evaluators/<int:pk>/link/", returns=Evaluator)
def reissue_link(request: Request, pk: int) -> Any:
    """Issue a new link. The old one stops working."""
    evaluators.reissue(evaluator := _visible(request, pk))
    return _shown(evaluator)


@call("DELETE", "evaluators/<int:pk>/link/")
def revoke_link(request: Request, pk: int) -> None:
    """Revoke their link. Their verdicts stay."""
    evaluators.revoke(_visible(request, pk))


@call("POST", "evaluators/<int:pk>/erase-name/", returns=Evaluator)
def erase_name(request: Request, pk: int) -> Any:
    """Erase their name for good. Their verdicts stay."""
    evaluators.erase_name(evaluator := _visible(request, pk))
    return _shown(evaluator)
