"""The report as one file that needs no server, script or network."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from ..charts import Chart
from ..layout.overview import overviews
from ..layout.sections import lay_out
from ..outline import OUTLINE
from ..report import Report

STYLE_SHEETS = ("css/tokens.css", "css/site.css", "css/report.css")


def document(reports: Sequence[Report]) -> str:
    style = "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLE_SHEETS)
    sections = [lay_out(reports, key, embed=_embedded) for key in OUTLINE]
    context = {"reports": reports, "overviews": overviews(reports), "sections": sections, "style": style}
    return render_to_string("reports/standalone.html", context)


def _embedded(chart: Chart) -> str:
    from metrics.charts import render  # matplotlib would slow every command's start.

    return f"data:image/svg+xml;base64,{b64encode(render(chart.draw())).decode()}"
