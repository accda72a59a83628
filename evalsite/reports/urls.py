from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path

from .views import actions, pages, parts
from .views.scope import public, scoped

View = Callable[..., HttpResponse]
CAMPAIGN, SEVERAL, SHARED = "campaigns/<int:pk>/report/", "reports/", "shared/<slug:token>/"


def below(scoped: Callable[[View], View], page: View, status: View) -> list[tuple[str, str, View]]:
    """The names, routes and views under any report's address. A section comes last, since any word fits."""
    return [
        ("status", "status/", status),
        ("table", "tables/<str:key>/", scoped(parts.table)),
        ("chart", "charts/<str:key>/", scoped(parts.chart)),
        ("file", "files/<str:key>.<slug:extension>", scoped(parts.download)),
        ("section", "<slug:section>/", page),
    ]


BELOW = below(scoped, pages.page, pages.status)
urlpatterns = [
    path(CAMPAIGN, pages.page, name="report"),
    path(f"{CAMPAIGN}sentences/", pages.sentences, name="report_sentences"),
    path(f"{CAMPAIGN}save-metric/", actions.save_metric, name="report_save_metric"),
    path(f"{CAMPAIGN}share/", actions.share, name="report_share"),
    *(path(CAMPAIGN + route, view, name=f"report_{name}") for name, route, view in BELOW),
    path("share-links/<int:pk>/revoke/", actions.revoke, name="report_revoke"),
    path(SEVERAL, pages.page, name="compare_reports"),
    *(path(SEVERAL + route, view, name=f"compare_{name}") for name, route, view in BELOW),
    path(SHARED, public(pages.page), name="shared_report"),
    path(f"{SHARED}sentences/", public(pages.sentences), name="shared_sentences"),
    *(path(SHARED + route, public(view), name=f"shared_{name}") for name, route, view in BELOW),
]
