"""Each system's errors, as tables and charts."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from assessments.analysis.figures import ErrorFigures, ErrorTally, SystemErrors
from assessments.words import count

from ..charts import Chart
from ..figures import Data, Finding
from ..report import Report
from ..tables.table import Cell, Heading, Kind, LazyRows, Table, share
from ..wording.phrases import finding, listing, percent
from .detail_figures import details_in

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RATE = "Per 100 segments"
# More columns than this are left to the table of details.
MOST_ACROSS = 12
NONE: ErrorFigures = {
    "severities": [],
    "categories": [],
    "weightless": [],
    "kinds": [],
    "same_segments": True,
    "systems": [],
}


def errors_in(data: Data) -> ErrorFigures:
    """With the systems in the order of the ranking."""
    errors, order = details_in(data)["errors"] or NONE, [row["system"] for row in data["ranking"]]
    return errors | {"systems": sorted(errors["systems"], key=lambda row: order.index(row["system"]))}


def top_categories(errors: ErrorFigures) -> list[str]:
    return [name for name in errors["categories"] if "/" not in name]


def by_severity(report: Report) -> Table:
    errors = errors_in(report.data)
    titles = [*(name.capitalize() for name in errors["severities"]), "All"]
    table = Table(
        "errors",
        "Errors by severity",
        "A count has every evaluator's marks, so it grows with the number of ratings. A rate does not: it "
        "takes the mean over each segment's evaluators first. Brackets hold 95% intervals."
        + _caveats(errors),
        [
            Heading("System"),
            Heading("Ratings", Kind.COUNT),
            Heading("Without an error", Kind.COUNT),
            *(Heading(title, Kind.COUNT, "Errors") for title in titles),
            *(Heading(title, Kind.RATE, RATE) for title in titles),
        ],
    )
    for row in errors["systems"]:
        name = row["system"]
        table.add(
            name,
            Cell(row["ratings"], link=report.link(show="ratings", system=name)),
            Cell(
                row["clean"], share(row["clean"], row["ratings"]), link=report.link(show="clean", system=name)
            ),
            *_counts(report, row, system=name),
            *(own["per_100"] for own in row["severities"].values()),
            Cell(row["per_100"], interval=row["per_100_interval"]),
        )
    return table


def by_category(report: Report) -> Table:
    explanation = "Errors per 100 segments, of any severity."
    return _across(report, "errors-by-category", "Errors by category", explanation, "per_100", Kind.RATE)


def points(report: Report) -> Table:
    explanation = "The weights of a category's errors, for an average segment. Lower is better."
    return _across(report, "error-points", "What each category costs", explanation, "points", Kind.NUMBER)


def in_detail(report: Report) -> Table:
    errors = errors_in(report.data)

    def row(system: SystemErrors, name: str) -> list[Any]:
        tally, (top, _, under) = system["categories"][name], name.partition("/")
        counts = _counts(report, tally, system=system["system"], category=name)
        return [
            system["system"],
            top,
            Cell(under or "All", strong=not under),
            *counts,
            tally["per_100"],
            tally["points"],
        ]

    return Table(
        "errors-in-detail",
        "Errors by sub-category and severity",
        "A top category includes its sub-categories, and any errors that were given none. Points are the "
        "errors' weights, for an average segment.",
        [
            *map(Heading, ("System", "Category", "Sub-category")),
            *(Heading(name.capitalize(), Kind.COUNT, "Errors") for name in (*errors["severities"], "all")),
            Heading(RATE, Kind.RATE),
            Heading("Points", Kind.NUMBER),
        ],
        LazyRows(row, [(system, name) for system in errors["systems"] for name in system["categories"]]),
        labels=3,
        runs=(0, 1, 2),
    )


def _across(
    report: Report, key: str, title: str, explanation: str, figure: Literal["per_100", "points"], kind: Kind
) -> Table:
    errors = errors_in(report.data)
    names = (every := top_categories(errors))[:MOST_ACROSS]
    if len(every) > len(names):
        explanation += f" These are the {len(names)} commonest of {len(every):,} categories."
    table = Table(key, title, explanation, [Heading("System"), *(Heading(n, kind) for n in (*names, "All"))])

    def cell(tally: ErrorTally | None, **query: str) -> Cell:
        if not tally:
            return Cell(0.0)
        return Cell(
            tally[figure], link=report.link(show="errors", **query), hint=count(tally["count"], "error")
        )

    for row in errors["systems"] if names else []:
        name = row["system"]
        cells = [cell(row["categories"].get(top), system=name, category=top) for top in names]
        table.add(name, *cells, cell(row, system=name))
    return table


def _counts(report: Report, tally: ErrorTally, **query: str) -> list[Cell]:
    counts = [(own["count"], {"severity": name}) for name, own in tally["severities"].items()]
    return [
        Cell(n, link=report.link(show="errors", **query, **more))
        for n, more in (*counts, (tally["count"], {}))
    ]


def _caveats(errors: ErrorFigures) -> str:
    said = ""
    if names := errors["weightless"]:
        said += f" Errors of {listing(names)} are counted here, but cost no points."
    if not errors["same_segments"]:
        said += " The systems were rated on different segments, which the rates do not allow for."
    return said


def error_findings(data: Data) -> list[Finding]:
    errors = errors_in(data)
    if not (rows := errors["systems"]):
        return []
    if not (total := sum(row["count"] for row in rows)):
        return [finding("errors", "No error was marked.")]

    grave = [name for name in ("major", "critical") if name in errors["severities"]]
    serious = sum(row["severities"][name]["count"] for row in rows for name in grave)
    sentences = []
    for top in errors["categories"][:1]:
        own = sum(row["categories"][top]["count"] for row in rows if top in row["categories"])
        sentences.append(f"The commonest category is {top}, with {percent(own / total)}.")
    fewest, most = (pick(rows, key=lambda row: row["per_100"]) for pick in (min, max))
    if fewest is not most:
        sentences.append(
            f"Errors per 100 segments run from {fewest['per_100']:,.1f} for {fewest['system']} to "
            f"{most['per_100']:,.1f} for {most['system']}."
        )
    headline = (
        f"Evaluators marked {count(total, 'error')}, {percent(serious / total)} of them {' or '.join(grave)}."
    )
    return [finding("errors", headline, *sentences)]


@dataclass(frozen=True)
class ErrorChart(Chart):
    def draw(self) -> "Figure":
        from .error_drawing import draw  # matplotlib would slow every command's start.

        errors = errors_in(self.data)
        return draw(self.data, errors, top_categories(errors))


def charts(report: Report) -> list[Chart]:
    errors = errors_in(report.data)
    by, kind = ("category and severity", "errors") if errors["categories"] else ("severity", "severities")
    chart = ErrorChart("errors-chart", f"Each system's errors by {by}", kind, report.data)
    return [chart] if errors["kinds"] else []
