from assessments.management.base import SiteCommand
from metrics.models import LearnedMetric


class Command(SiteCommand):
    help = "List the learned metrics: name, kind and signature."

    def run(self) -> str:
        return "\n".join(
            "\t".join([metric.key, metric.kind, metric.engine.signature if metric.ready else "not installed"])
            for metric in LearnedMetric.objects.order_by("pk")
        )
