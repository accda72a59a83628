"""The report's sections as the HTML templates take them."""

from collections.abc import Callable, Sequence
from typing import Any

from .charts import Chart
from .markup import table_markup
from .outline import sections
from .report import Report
from .tables.table import Table

# A longer table scrolls within the page, and is fetched only when opened if it is folded.
TALL = 24
MOST_ROWS_ON_PAGE = 600
CHARTS_AT_ONCE = 2


def lay_out(reports: Sequence[Report], embed: Callable[[Chart], str] | None = None) -> list[dict[str, Any]]:
    """With `embed`, which turns a chart into a data address, nothing is left to fetch later."""

    def block(part: Table | list[Chart]) -> dict[str, Any]:
        if isinstance(part, Table):
            return table_block(part, whole=True) if embed else table_block(part, later=part.folded)
        shown = [
            {"chart": chart, "source": embed and embed(chart)} for chart in part if not chart.download_only
        ]
        at_once = len(shown) if embed else CHARTS_AT_ONCE
        downloads = [chart for chart in part if chart.download_only]
        return {"charts": shown[:at_once], "more_charts": shown[at_once:], "downloads": downloads}

    return [
        {"key": s.key, "title": s.title, "blocks": [block(part) for part in s.parts]}
        for s in sections(reports)
    ]


def table_block(table: Table, later: bool = False, whole: bool = False) -> dict[str, Any]:
    tall = len(table.rows) > TALL
    shown = len(table.rows) if whole else min(len(table.rows), MOST_ROWS_ON_PAGE)
    return {
        "table": table,
        "markup": "" if later and tall else table_markup(table, shown),
        "tall": tall,
        "folded": len(table.rows) > MOST_ROWS_ON_PAGE if whole else table.folded,
        "shown": shown if shown < len(table.rows) else None,
    }
