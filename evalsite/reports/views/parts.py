"""The tables, charts and files under any report's address, be it of campaigns or of a project."""

from typing import NamedTuple, Protocol

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from ..contents import Contents
from ..exports import CONTENT_TYPES, EXTENSIONS, write
from ..layout.sections import table_block


class Shown(NamedTuple):
    contents: Contents
    name: str  # that its files' names begin with
    out_of_date: bool
    query: str  # asks for this version again
    pinned: bool  # the request asked for this version, so the answer cannot change

    def file_name(self, key: str) -> str:
        return slugify(f"{self.name} {key} {'out of date' * self.out_of_date}")


class Showing(Protocol):
    def shown(self, travels: bool = False) -> Shown | None:
        """None while the report is still to be made. What `travels` as a file links to no page."""


def table(request: HttpRequest, scope: Showing, key: str) -> HttpResponse:
    if not (shown := scope.shown()):
        return render(request, "reports/table_pending.html", status=202)
    if not (found := shown.contents.find_table(key)):
        raise Http404
    part = table_block(found, page=request.GET.get("page", 1))
    return render(request, "reports/table_body.html", {"scope": scope, "query": shown.query, "part": part})


def chart(request: HttpRequest, scope: Showing, key: str) -> HttpResponse:
    if not ((shown := scope.shown()) and (found := shown.contents.find_chart(key))):
        raise Http404
    from metrics.charts import chart_response  # matplotlib would slow every command's start.

    response = chart_response(request, found.draw(), shown.file_name(key))
    if shown.pinned:
        response.headers["Cache-Control"] = "private, max-age=600"
    return response


def download(request: HttpRequest, scope: Showing, key: str, extension: str) -> HttpResponse:
    """`report.xlsx` is the whole report, and `ranking.csv` one table of it."""
    if not (file_format := next((name for name, known in EXTENSIONS.items() if known == extension), None)):
        raise Http404
    if not (shown := scope.shown(travels=True)):
        return still_computing(request)
    content = write(shown.contents, file_format, "" if key == "report" else key)
    disposition = content_disposition_header(True, f"{shown.file_name(key)}.{extension}")
    return HttpResponse(content, CONTENT_TYPES[file_format], headers={"Content-Disposition": disposition})


def still_computing(request: HttpRequest) -> HttpResponse:
    problem = "The report is being computed. This page tries again by itself."
    response = render(request, "reports/problem.html", {"problem": problem}, status=202)
    response.headers["Refresh"] = "3"
    return response
