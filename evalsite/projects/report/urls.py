from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path

from evalsite.reports.urls import BELOW
from evalsite.reports.views.scope import public

from . import views

SHARED = "shared/results/<slug:token>/"
VIEWS: dict[str, Callable[..., HttpResponse]] = {
    "status": views.status,
    "table": views.table,
    "chart": views.chart,
    "file": views.download,
    "section": views.page,
}
PAGES = [(f"_{name}", route, VIEWS[name]) for name, (route, _) in BELOW.items()]
ACTIONS: list[tuple[str, str, Callable[..., HttpResponse]]] = [
    ("_share", "share/", views.share),
    ("_revoke", "links/<int:link_id>/revoke/", views.revoke),
]

urlpatterns = [
    *(
        path(f"{folder}/<int:pk>/report/{route}", view, {"kind": kind}, name=f"{kind}_report{name}")
        for kind, folder in (("project", "projects"), ("test_set", "test-sets"))
        for name, route, view in [("", "", views.page), *ACTIONS, *PAGES]
    ),
    *(
        path(SHARED + route, public(view), name=f"shared_results{name}")
        for name, route, view in [("", "", views.page), *PAGES]
    ),
]
