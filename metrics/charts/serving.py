"""Serves a chart to templates/metrics/chart.html."""

from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def chart_response(request: HttpRequest, figure: "Figure", name: str) -> HttpResponse:
    """An SVG to show, in `?theme=dark` too, or with `?download=svg` or `pdf` a file to keep."""
    from .plotting import CONTENT_TYPES, render

    download = request.GET.get("download", "")
    kind = download if download in CONTENT_TYPES else "svg"
    image = render(figure, kind, dark=request.GET.get("theme") == "dark")
    disposition = content_disposition_header(bool(download), f"{slugify(name) or 'chart'}.{kind}")
    return HttpResponse(image, CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})
