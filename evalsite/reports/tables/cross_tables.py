"""The people's verdict against a metric's, 3 x 3."""

from dataclasses import replace
from itertools import product
from typing import Any

from ..report import Report
from ..wording.phrases import Data, label
from .coincidence import scored_metrics
from .systems import PAIR, VERDICTS, VIEWS, pair_query
from .table import Cell, Column, Kind, LazyRows, Table

CALIBRATED = (
    "A metric calls a tie when two scores are within its own threshold, which is fitted for each view on "
    "other segments than those it is applied to."
)


def overall(report: Report) -> Table:
    table = _cross_table("cross-tables", "Cross-tables over all pairs", [Column("Metric")])
    return _for_each_metric(report, table, "coincidence")


def calibrated(report: Report) -> Table:
    table = _cross_table("cross-tables-calibrated", "Cross-tables with calibrated ties", [Column("Metric")])
    table.explanation += f" {CALIBRATED}"
    return _for_each_metric(report, table, "calibrated", ties="calibrated")


def by_pair(report: Report) -> Table:
    table = _cross_table("cross-tables-by-pair", "Cross-tables for each pair", [*PAIR, Column("Metric")])
    metrics = scored_metrics(report.data)
    pairs = [pair for pair in report.data["pairs"] if pair["coincidence"]]

    def row(pair: Data, key: str, verdict: int) -> list[Any]:
        cells = _cross_row(report, pair["coincidence"][key], {**pair_query(pair), "metric": key}, verdict)
        return [pair["system1"], pair["system2"], metrics[key]["label"], *cells]

    return replace(table, rows=LazyRows(row, list(product(pairs, metrics, range(3)))))


def one_cross_table(report: Report, key: str, pair: Data | None) -> Table:
    """For a sentences page."""
    title = f"{label(report.data, key)} against the people"
    table = _cross_table("cross-table", title, [])
    figures = pair["coincidence"][key] if pair else report.data["metrics"][key]["coincidence"]
    for verdict in range(3):
        table.add(
            *_cross_row(report, figures, {**(pair_query(pair) if pair else {}), "metric": key}, verdict)
        )
    return table


def _for_each_metric(report: Report, table: Table, figures: str, **query: str) -> Table:
    for key, metric in scored_metrics(report.data).items():
        for verdict in range(3):
            cells = _cross_row(report, metric[figures], {"metric": key, **query}, verdict)
            table.add(metric["label"], *cells)
    return table


def _cross_table(key: str, title: str, labels: list[Column]) -> Table:
    counts = [
        Column(v, Kind.COUNT, f"Metric prefers ({view})")
        for view in VIEWS.values()
        for v in VERDICTS.values()
    ]
    explanation = "The people's verdict against the metric's."
    columns = [*labels, Column("People prefer"), *counts]
    return Table(
        key,
        title,
        explanation,
        columns,
        labels=len(labels) + 1,
        folded=True,
        emphasis="where they coincide",
        runs=(0, len(labels) - 1, len(labels)) if labels else (0,),
    )


def _cross_row(report: Report, figures: Data, query: Data, row: int) -> list[Cell]:
    verdict = list(VERDICTS)[row]
    counts = [
        Cell(
            n, link=report.link(**query, view=view, verdict=verdict, preference=said), strong=said == verdict
        )
        for view in VIEWS
        for said, n in zip(VERDICTS, figures[view]["table"][row], strict=True)
    ]
    return [Cell(VERDICTS[verdict]), *counts]
