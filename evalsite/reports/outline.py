"""The order of the report, for one campaign or for several side by side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from . import charts
from .charts import Chart
from .options import Options
from .report import Report
from .tables import coincidence, cross_tables, evaluators, pairs, scores
from .tables.table import Cell, Heading, LazyRows, Table

Part = Callable[[Report], Table] | Callable[[Report], list[Chart]]

OWN = None  # Where a protocol's own tables go.
OUTLINE: dict[str, tuple[str, list[Part | None]]] = {
    "systems": ("Systems", [OWN, charts.of_systems]),
    "errors": ("Errors", [OWN]),
    "evaluators": ("Evaluators", [OWN, evaluators.each_two]),
    "metrics": (
        "Metrics",
        [
            coincidence.overall,
            scores.recommendation,
            scores.accuracies,
            cross_tables.overall,
            cross_tables.calibrated,
            coincidence.calibrated,
            coincidence.by_pair,
            cross_tables.by_pair,
            scores.system_level,
            charts.scatter_plots,
            scores.contradictions,
            scores.full_scores,
            scores.judged_scores,
            charts.margin_curve,
            coincidence.margin_curve,
            scores.differences,
        ],
    ),
    "search": ("Find my metric", [coincidence.search]),
    "headroom": ("Hybrid headroom", [pairs.headroom]),
    "remarks": ("Remarks", [OWN]),
}


def table_sections(reports: Sequence[Report]) -> Iterator[tuple[str, list[Table]]]:
    """With their titles, for a file without charts. Only those that have something to show."""
    for key, (title, _) in OUTLINE.items():
        if made := list(parts(reports, key)):
            yield title, [part for part in made if isinstance(part, Table)]


def all_tables(reports: Sequence[Report]) -> Iterator[Table]:
    return (part for key in OUTLINE for part in parts(reports, key) if isinstance(part, Table))


def all_charts(reports: Sequence[Report]) -> list[Chart]:
    every = charts.ROWS | {part: key for report in reports for part, key in report.own_charts.items()}
    rows = [row for part, key in every.items() for row in _combine(reports, part, key)]
    return [chart for row in rows if isinstance(row, list) for chart in row]


def gloss(reports: Sequence[Report], key: str) -> str:
    """For a section whose tables name metrics."""
    return max(report.gloss for report in reports) if key in ("metrics", "search", "headroom") else ""


def parts(reports: Sequence[Report], key: str) -> Iterator[Table | list[Chart]]:
    """An exported table may go into a paper on its own, so it says what a page says once for all."""
    exported = not any(report.home for report in reports)
    for part in dict.fromkeys(part for report in reports for part in _outline(report, key)):
        for made in _combine(reports, part, key):
            if exported and isinstance(made, Table):
                said = [made.explanation.rstrip(), gloss(reports, key), _conditions(made.options)]
                made.explanation = " ".join(filter(None, said))
            yield made


def _outline(report: Report, key: str) -> list[Part]:
    if not report.has_section(report.campaign, key):
        return []
    return [part for entry in OUTLINE[key][1] for part in ([entry] if entry else report.own_tables[key])]


def _conditions(options: Sequence[Options]) -> str:
    domain, *others = {chosen.domain for chosen in options}
    counted = f"Only the domain “{domain}” is counted." if domain else "All domains are counted."
    if others:
        counted = "A campaign with a domain in brackets is limited to it."
    return f"{counted} The metrics' tie margin is {options[0].percent}%."


def _combine(reports: Sequence[Report], part: Part, key: str) -> Iterator[Table | list[Chart]]:
    """Several campaigns share one table where its columns allow, and otherwise each has its own."""
    made = [(at, r.name, _made(part, r)) for at, r in enumerate(reports, 1) if part in _outline(r, key)]
    made = [(place, name, one) for place, name, one in made if (one.rows if isinstance(one, Table) else one)]
    tables = [(name, one) for _, name, one in made if isinstance(one, Table)]
    if len(reports) == 1:
        yield from (one for _, _, one in made)
    elif tables and all(table.columns == tables[0][1].columns for _, table in tables):
        stacked = _stack(tables)
        # Another protocol's table may have the same key.
        is_shared = all(part in _outline(report, key) for report in reports)
        yield stacked if is_shared else replace(stacked, key=f"{stacked.key}-{made[0][0]}")
    else:
        for place, name, one in made:
            if isinstance(one, Table):
                yield replace(one, key=f"{one.key}-{place}", title=f"{one.title}: {name}")
            else:
                yield [replace(c, key=f"{c.key}-{place}", title=f"{c.title}: {name}") for c in one]


def _made(part: Part, report: Report) -> Table | list[Chart]:
    made = part(report)
    if not isinstance(made, Table):
        return made
    if made.of_verdicts and (rule := report.terms["verdict_rule"]):
        made.explanation = f"{made.explanation.rstrip()} {rule}"
    return replace(made, options=[report.options] * len(made.rows))


def _stack(tables: list[tuple[str, Table]]) -> Table:
    first = tables[0][1]
    # Sentences that only some campaigns' explanations have are kept too.
    sentences = dict.fromkeys(s for _, table in tables for s in table.explanation.rstrip(". ").split(". "))
    return replace(
        first,
        explanation=f"{'. '.join(sentences)}.",
        columns=[Heading("Campaign"), *first.columns],
        rows=LazyRows(
            lambda name, rows, at: [Cell(name), *rows[at]],
            [(name, table.rows, at) for name, table in tables for at in range(len(table.rows))],
        ),
        options=[options for _, table in tables for options in table.options],
        labels=first.labels + 1,
        runs=(0, *(length + 1 for length in first.runs)),
    )
