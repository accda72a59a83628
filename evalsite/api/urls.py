from django.urls import include, path, re_path

from . import errors, pages, routing
from .endpoints import (
    accounts,
    campaigns,
    evaluators,
    jobs,
    judgments,
    reports,
    scores,
    taggers,
    test_sets,
    uploads,
)

GROUPS = [test_sets, uploads, scores, campaigns, evaluators, judgments, reports, taggers, jobs, accounts]
CALLS = routing.urls()

urlpatterns = [
    path("api/", pages.tokens, name="api_tokens"),
    path("api/tokens/<int:pk>/revoke/", pages.revoke_token, name="api_token_revoke"),
    path("api/docs/", pages.docs, name="api_docs"),
    path("api/v1/schema/", pages.schema, name="api_schema"),
    path("api/v1/", include(CALLS)),
    re_path(r"^api/v1/", errors.unknown_address, name="api_unknown"),
]
