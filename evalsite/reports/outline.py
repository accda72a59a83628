"""The order of the report, for one campaign or for several side by side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from . import charts
from .charts import Chart
from .report import Report
from .tables import coincidence, cross_tables, evaluators, scores, systems
from .tables.table import Cell, Column, Table

Part = Callable[[Report], Table] | Callable[[Report], list[Chart]]

OUTLINE: dict[str, tuple[str, list[Part]]] = {
    "systems": (
        "Systems",
        [systems.ranking, systems.verdicts, systems.significance, systems.head_to_head, charts.of_systems],
    ),
    "evaluators": ("Evaluators", [evaluators.agreement, evaluators.habits, evaluators.couples]),
    "metrics": (
        "Metrics",
        [
            scores.full_scores,
            scores.judged_scores,
            scores.contradictions,
            scores.system_level,
            charts.scatter_plots,
            coincidence.overall,
            coincidence.by_pair,
            cross_tables.overall,
            cross_tables.calibrated,
            cross_tables.by_pair,
            coincidence.calibrated,
            charts.margin_curve,
            coincidence.margin_curve,
            scores.differences,
        ],
    ),
    "search": ("Find my metric", [coincidence.search]),
    "headroom": ("Hybrid headroom", [systems.headroom]),
    "remarks": ("Remarks", [evaluators.reasons, evaluators.comments, evaluators.skips]),
}


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    # Tables, and rows of charts.
    parts: list[Table | list[Chart]]


def sections(reports: Sequence[Report]) -> list[Section]:
    """Only those that have something to show."""
    found = [
        Section(key, title, [shown for part in parts for shown in _combine(reports, part)])
        for key, (title, parts) in OUTLINE.items()
    ]
    return [section for section in found if section.parts]


def all_tables(reports: Sequence[Report]) -> list[Table]:
    return [part for section in sections(reports) for part in section.parts if isinstance(part, Table)]


def all_charts(reports: Sequence[Report]) -> list[Chart]:
    rows = [row for part in charts.ROWS for row in _combine(reports, part)]
    return [chart for row in rows if isinstance(row, list) for chart in row]


def _combine(reports: Sequence[Report], part: Part) -> Iterator[Table | list[Chart]]:
    """Several campaigns share one table where its columns allow, and otherwise each has its own."""
    made = [(place, report.campaign.name, _made(part, report)) for place, report in enumerate(reports, 1)]
    made = [(place, name, one) for place, name, one in made if (one.rows if isinstance(one, Table) else one)]
    tables = [(name, one) for _, name, one in made if isinstance(one, Table)]
    if len(reports) == 1:
        yield from (one for _, _, one in made)
    elif tables and all(table.columns == tables[0][1].columns for _, table in tables):
        yield _stack(tables)
    else:
        for place, name, one in made:
            if isinstance(one, Table):
                yield replace(one, key=f"{one.key}-{place}", title=f"{one.title}: {name}")
            else:
                yield [replace(c, key=f"{c.key}-{place}", title=f"{c.title}: {name}") for c in one]


def _made(part: Part, report: Report) -> Table | list[Chart]:
    """A table may go into a paper on its own, so it says itself when it holds only one domain."""
    made, domain = part(report), report.options.domain
    if domain and isinstance(made, Table):
        return replace(made, explanation=f"Only the domain “{domain}” is counted. {made.explanation}")
    return made


def _stack(tables: list[tuple[str, Table]]) -> Table:
    first = tables[0][1]
    # Sentences that only some campaigns' explanations have are kept too.
    sentences = dict.fromkeys(s for _, table in tables for s in table.explanation.rstrip(". ").split(". "))
    return replace(
        first,
        explanation=f"{'. '.join(sentences)}.",
        columns=[Column("Campaign"), *first.columns],
        rows=[[Cell(name), *row] for name, table in tables for row in table.rows],
        labels=first.labels + 1,
        runs=(0, *(length + 1 for length in first.runs)),
    )
