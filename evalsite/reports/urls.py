from django.urls import path

from .views import actions, pages
from .views.scope import public
from .views.sentences import sentences

CAMPAIGN, SEVERAL, SHARED = "campaigns/<int:pk>/report/", "reports/", "shared/<slug:token>/"

urlpatterns = [
    path(CAMPAIGN, pages.page, name="report"),
    path(f"{CAMPAIGN}status/", pages.status, name="report_status"),
    path(f"{CAMPAIGN}tables/<str:key>/", pages.table, name="report_table"),
    path(f"{CAMPAIGN}charts/<str:key>/", pages.chart, name="report_chart"),
    path(f"{CAMPAIGN}files/<str:key>.<slug:extension>", pages.download, name="report_file"),
    path(f"{CAMPAIGN}sentences/", sentences, name="report_sentences"),
    path(f"{CAMPAIGN}save-metric/", actions.save_metric, name="report_save_metric"),
    path(f"{CAMPAIGN}share/", actions.share, name="report_share"),
    path("share-links/<int:pk>/revoke/", actions.revoke, name="report_revoke"),
    path(SEVERAL, pages.page, name="compare_reports"),
    path(f"{SEVERAL}status/", pages.status, name="compare_status"),
    path(f"{SEVERAL}tables/<str:key>/", pages.table, name="compare_table"),
    path(f"{SEVERAL}charts/<str:key>/", pages.chart, name="compare_chart"),
    path(f"{SEVERAL}files/<str:key>.<slug:extension>", pages.download, name="compare_file"),
    path(SHARED, public(pages.page), name="shared_report"),
    path(f"{SHARED}status/", public(pages.status), name="shared_status"),
    path(f"{SHARED}tables/<str:key>/", public(pages.table), name="shared_table"),
    path(f"{SHARED}charts/<str:key>/", public(pages.chart), name="shared_chart"),
    path(f"{SHARED}files/<str:key>.<slug:extension>", public(pages.download), name="shared_file"),
    path(f"{SHARED}sentences/", public(sentences), name="shared_sentences"),
    # Last, since any word fits them.
    path(f"{CAMPAIGN}<slug:section>/", pages.page, name="report_section"),
    path(f"{SEVERAL}<slug:section>/", pages.page, name="compare_section"),
    path(f"{SHARED}<slug:section>/", public(pages.page), name="shared_section"),
]
