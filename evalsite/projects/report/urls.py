from django.urls import path

from evalsite.reports.urls import View, below
from evalsite.reports.views.scope import public

from . import views

SHARED = "shared/results/<slug:token>/"
PAGES = [(f"_{name}", route, view) for name, route, view in below(views.scoped, views.page, views.status)]
ACTIONS: list[tuple[str, str, View]] = [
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
