"""The API's addresses, and their OpenAPI description."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import JsonResponse
from django.urls import include, path, re_path
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView
from drf_spectacular.generators import SchemaGenerator
from rest_framework.routers import SimpleRouter

from . import errors, judging
from .describing import tag
from .endpoints import (
    accounts,
    campaigns,
    evaluators,
    gates,
    glossaries,
    jobs,
    judgments,
    learned_metrics,
    marks,
    projects,
    reports,
    results,
    scores,
    taggers,
    test_sets,
    uploads,
)

GROUPS = [
    test_sets,
    uploads,
    glossaries,
    scores,
    marks,
    learned_metrics,
    gates,
    campaigns,
    evaluators,
    judgments,
    projects,
    reports,
    results,
    taggers,
    jobs,
    accounts,
]

router = SimpleRouter(use_regex_path=False)
for prefix, viewset in [
    ("test-sets", test_sets.TestSetViewSet),
    ("test-sets/<int:pk>/systems", test_sets.SystemViewSet),
    ("test-sets", glossaries.GlossaryViewSet),
    ("translations", test_sets.TranslationViewSet),
    ("", uploads.ImportingViewSet),
    ("uploads", uploads.UploadViewSet),
    ("test-sets", scores.ScoreViewSet),
    ("test-sets", marks.MarkViewSet),
    ("test-sets/<int:pk>/metrics", scores.MetricViewSet),
    ("learned-metrics", learned_metrics.LearnedMetricViewSet),
    ("test-sets/<int:pk>/runs", learned_metrics.TestSetRunViewSet),
    ("runs", learned_metrics.RunViewSet),
    ("test-sets", gates.GateViewSet),
    ("campaigns", campaigns.CampaignViewSet),
    ("campaigns/<int:pk>/probes", campaigns.ProbeViewSet),
    ("campaigns/<int:pk>/evaluators", evaluators.CampaignEvaluatorViewSet),
    ("evaluators", evaluators.EvaluatorViewSet),
    ("campaigns/<int:pk>/judgments", judgments.JudgmentViewSet),
    ("campaigns", judgments.RecordViewSet),
    ("imports", judgments.ImportViewSet),
    ("", reports.ReportViewSet),
    ("campaigns/<int:pk>/report/links", reports.ShareLinkViewSet),
    ("projects/<int:pk>/report", results.ProjectReportViewSet),
    ("test-sets/<int:pk>/report", results.TestSetReportViewSet),
    ("projects", projects.ProjectViewSet),
    ("projects/<int:pk>/test-sets", projects.MemberViewSet),
    ("taggers", taggers.TaggerViewSet),
    ("jobs", jobs.JobViewSet),
    ("", accounts.SiteViewSet),
    ("me/tokens", accounts.TokenViewSet),
    ("accounts", accounts.AccountViewSet),
]:
    router.register(prefix, viewset, basename=viewset.__name__)


@cache
def openapi() -> dict[str, Any]:
    patterns = [path("api/v1/", include([*router.urls, *judging.DESCRIBED]))]
    schema = SchemaGenerator(patterns=patterns).get_schema(public=True)
    schema["components"]["securitySchemes"][judging.SCHEME] = judging.SECURITY
    schema["components"]["schemas"] |= judging.COMPONENTS
    schema["tags"] = [
        {"name": tag(each.__name__), "description": each.__doc__} for each in [*GROUPS, judging]
    ]
    return schema


schema = login_not_required(require_safe(lambda request: JsonResponse(openapi())))
docs = login_not_required(TemplateView.as_view(template_name="api/docs.html"))
urlpatterns = [
    path("api/docs/", docs, name="api_docs"),
    path("api/v1/schema/", schema, name="api_schema"),
    path("api/v1/", include(router.urls)),
    re_path(r"^api/v1/", errors.unknown_address, name="api_unknown"),
]
