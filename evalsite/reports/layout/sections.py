"""The report's sections as the HTML templates take them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.paginator import Paginator
from django.template.loader import render_to_string

from ..charts import Drawing
from ..outline import OUTLINE, gloss, parts
from ..report import Report
from ..tables.table import Table
from .markup import table_markup
from .overview import QUESTIONS, overviews

FIRST_PAGE = "findings"
PAGES = {
    FIRST_PAGE: "Findings",
    **{key: title for key, (title, _) in OUTLINE.items()},
    "methods": "Methods",
    "export": "Export",
}
# A longer table scrolls within the page, and is fetched only when opened if it is folded.
TALL = 36
ROWS_AT_ONCE = 600
CHARTS_AT_ONCE = 2
STYLE_SHEETS = ("css/tokens.css", "css/site.css", "css/report.css")


def style_sheet() -> str:
    return "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLE_SHEETS)


def html_file(reports: Sequence[Report]) -> str:
    """The report as one file that needs no server, script or network."""
    keys = [key for key in OUTLINE if any(report.has_section(report.campaign, key) for report in reports)]
    sections = [lay_out(reports, key, standalone=True) for key in keys]
    context = {
        "reports": reports,
        "overviews": overviews(reports),
        "sections": sections,
        "style": style_sheet(),
    }
    name = ", ".join(report.campaign.name for report in reports)
    return render_to_string("reports/standalone.html", {**context, "name": name})


def lay_out(reports: Sequence[Report], key: str, standalone: bool = False) -> dict[str, Any]:
    """One section, of a page or of a `standalone` file that holds all its rows and charts."""

    blocks = blocks_of(parts(reports, key), standalone)
    return {
        "key": key,
        "title": PAGES[key],
        "findings": [
            {**finding, "report": report}
            for report in reports
            for finding in report.data["findings"]
            # A file has the three answers at its top.
            if finding["section"] == key and not (standalone and finding["kind"] in QUESTIONS)
        ],
        "gloss": gloss(reports, key) if blocks and not standalone else "",
        "blocks": blocks,
    }


def blocks_of(made: Iterable[Table | Sequence[Drawing]], standalone: bool) -> list[dict[str, Any]]:
    def block(part: Table | Sequence[Drawing]) -> dict[str, Any]:
        if isinstance(part, Table):
            return _whole_table(part) if standalone else table_block(part, later=part.folded)
        shown = [chart for chart in part if not chart.download_only]
        at_once = len(shown) if standalone else CHARTS_AT_ONCE
        downloads = [chart for chart in part if chart.download_only]
        return {"charts": shown[:at_once], "more_charts": shown[at_once:], "downloads": downloads}

    return [block(part) for part in made]


def table_block(table: Table, later: bool = False, page: int | str = 1) -> dict[str, Any]:
    tall = len(table.rows) > TALL
    block = {"table": table, "tall": tall, "folded": table.folded}
    if later and tall:
        return block
    pages = Paginator(table.rows, ROWS_AT_ONCE)
    shown = pages.get_page(page)
    return block | {
        "markup": table_markup(replace(table, rows=list(shown))),
        "page": shown,
        "page_numbers": list(pages.get_elided_page_range(shown.number)),
    }


def _whole_table(table: Table) -> dict[str, Any]:
    rows = len(table.rows)
    return {"table": table, "tall": rows > TALL, "folded": rows > ROWS_AT_ONCE, "markup": table_markup(table)}
