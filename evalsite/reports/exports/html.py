"""The report as one file that needs no server, script or network."""

from collections.abc import Sequence
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from ..layout.overview import overviews
from ..layout.sections import lay_out
from ..outline import OUTLINE
from ..report import Report

STYLE_SHEETS = ("css/tokens.css", "css/site.css", "css/report.css")


def document(reports: Sequence[Report]) -> str:
    style = "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLE_SHEETS)
    sections = [lay_out(reports, key, standalone=True) for key in OUTLINE]
    context = {"reports": reports, "overviews": overviews(reports), "sections": sections, "style": style}
    return render_to_string("reports/standalone.html", context)
