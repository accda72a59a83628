"""The page that lists the items behind a count."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ..layout.markup import table_markup
from ..sentences.cards import make_cards
from ..sentences.cross_table import cross_table
from ..sentences.selection import SHOW, Filters, Selection
from ..tables.cross_tables import tie_rule
from .pages import still_computing
from .scope import Scope, scoped

PER_PAGE = 20


@scoped
def sentences(request: HttpRequest, scope: Scope) -> HttpResponse:
    if not (reports := scope.reports()):
        return still_computing(request)
    report = reports[0]
    filters = Filters(report, request.GET)
    selection = Selection(report, filters.chosen())
    keys, total = selection.find()
    page = Paginator(range(len(keys)), PER_PAGE).get_page(request.GET.get("page"))
    table = cross_table(selection)
    context = {
        "scope": scope,
        "report": report,
        "filters": filters,
        "title": SHOW[selection.show] if selection.show else "Sentences",
        "metric": report.data["metrics"].get(selection.metric),
        "show": selection.show,
        "total": total,
        "unit": _unit(selection),
        "page": page,
        "cards": make_cards(selection, keys[list(page)]),
        "tie_rule": tie_rule(report, selection.calibrated),
        "cross_table": table,
        "cross_markup": table and table_markup(table),
    }
    return render(request, "reports/sentences.html", context)


def _unit(selection: Selection) -> str:
    """What the total counts, or nothing where it counts items."""
    if "reason" in selection.chosen:
        return "judgment"
    if selection.view != "all" or selection.show == "identical":
        return ""
    return {"comments": "comment", "skips": "skip", "repeats": "repeat"}.get(selection.show, "judgment")
