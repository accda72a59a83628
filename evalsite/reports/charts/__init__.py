"""Which charts a report has. They are drawn only when asked for, by drawing.py."""

from abc import ABC, abstractmethod
from base64 import b64encode
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..figures import Data, scored_metrics
from ..report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Drawing(ABC):
    key: str
    title: str
    kind: str
    # The page already draws it inside a table, and only offers it for download.
    download_only: bool = field(default=False, kw_only=True)

    @abstractmethod
    def draw(self) -> "Figure": ...

    def render(self, file_format: str) -> bytes:
        from metrics.charts import render

        return render(self.draw(), file_format)

    def data_url(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.render('svg')).decode()}"


@dataclass(frozen=True)
class Chart(Drawing):
    data: Data
    metric: str = ""

    def draw(self) -> "Figure":
        from . import drawing  # matplotlib would slow every command's start.

        kinds = {"ranking": drawing.ranking, "bars": drawing.bars, "curve": drawing.curve}
        figure = drawing.scatter(self.data, self.metric) if self.metric else kinds[self.kind](self.data)
        return drawing.with_conditions(figure, self.data)


def of_systems(report: Report) -> list[Chart]:
    ranking = Chart("ranking-chart", "The ranking as a chart", "ranking", report.data, download_only=True)
    bars = Chart("verdicts-chart", "The verdicts as diverging bars", "bars", report.data, download_only=True)
    return [ranking] * bool(report.given) + [bars] * bool(report.data["counts"]["judgments"])


def scatter_plots(report: Report) -> list[Chart]:
    """BLEU's comes first, and then the others from the best down."""
    data = report.data
    metrics = {key: metric for key, metric in data["metrics"].items() if metric["systems"] >= 2}
    keys = sorted(metrics, key=lambda key: (key != "bleu", -(metrics[key]["soft_pairwise_accuracy"] or 0)))
    return [
        Chart(f"scatter-{k}", f"{metrics[k]['label']} against the people", "scatter", data, k) for k in keys
    ]


def margin_curve(report: Report) -> list[Chart]:
    chart = Chart("margin-chart", "Coincidence as the margin grows, with 95% bands", "curve", report.data)
    return [chart] if scored_metrics(report.data) else []


ROWS = {of_systems: "systems", scatter_plots: "metrics", margin_curve: "metrics"}  # and their sections
