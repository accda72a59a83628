"""Whether a checkpoint is no worse than a baseline. Ask until the verdict is complete."""

from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access
from metrics.results.gating import NoScore, gate
from metrics.runs.scores import current_plan
from metrics.scoring.gate import Rule

from ..bodies import NAMES_IN_QUERY, Input, named
from ..errors import ApiError
from ..viewsets import Operation, ViewSet
from .scores import known_metric


class GateQuery(Input):
    system = serializers.CharField(trim_whitespace=False)
    baseline = serializers.CharField(trim_whitespace=False)
    no_worse = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        min_length=1,
        max_length=NAMES_IN_QUERY,
        help_text="`KEY` fails a significant drop, and `KEY=DROP` one of more than DROP.",
    )


class SetbackSerializer(serializers.Serializer):
    segment = serializers.IntegerField()
    score = serializers.FloatField()
    baseline_score = serializers.FloatField()
    source = serializers.CharField()  # type: ignore[assignment]
    translation = serializers.CharField()
    baseline_translation = serializers.CharField()


class GateVerdictSerializer(serializers.Serializer):
    metric = serializers.CharField()
    passed = serializers.BooleanField()
    reason = serializers.CharField()
    drop = serializers.FloatField(help_text="How much worse it is. Below 0, it is better.")
    allowed_drop = serializers.FloatField(allow_null=True)
    p = serializers.FloatField(allow_null=True, help_text="By Holm's method, over the rules without a drop.")
    segments = serializers.IntegerField(help_text="How many both systems have a score for.")
    missing = serializers.IntegerField(help_text="How many only the baseline has a score for. Any fails it.")
    worst = SetbackSerializer(many=True, help_text="If it failed, the segments that lost most.")


class GateSerializer(serializers.Serializer):
    complete = serializers.BooleanField(help_text="No score that it needs is still to come.")
    passed = serializers.BooleanField(allow_null=True, help_text="Null until it is complete.")
    verdicts = GateVerdictSerializer(many=True)


class GateViewSet(ViewSet):
    @action(detail=True, url_path="gate")
    @Operation(query=GateQuery, returns=GateSerializer)
    def get_gate(self, request: Request, pk: int) -> Response:
        """Read the verdict of `evalsite score --no-worse`, on any metric that the test set has.

        With no score to wait for, as when a learned metric has not been run on a system, the answer is 409.
        """
        plan, query = current_plan(self.find(access.visible_test_sets)), self.query
        named([query["system"], query["baseline"]], plan.test_set.systems, "system")
        parsed = map(Rule.parse, query["no_worse"])
        rules = [Rule(known_metric(rule.key, plan.metrics), rule.drop) for rule in parsed]
        try:
            verdicts = gate(plan, query["system"], query["baseline"], rules)
        except NoScore as error:
            raise ApiError(409, "no_score", str(error)) from None
        passed = verdicts and all(verdict["passed"] for verdict in verdicts)
        return self.reply({"complete": verdicts is not None, "passed": passed, "verdicts": verdicts or []})
