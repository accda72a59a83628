from django.urls import include, path, re_path

from . import errors, pages, schema
from .routes import router

urlpatterns = [
    path("api/", pages.tokens, name="api_tokens"),
    path("api/tokens/<int:pk>/revoke/", pages.revoke_token, name="api_token_revoke"),
    path("api/docs/", pages.docs, name="api_docs"),
    path("api/v1/schema/", schema.serve, name="api_schema"),
    path("api/v1/", include(router.urls)),
    re_path(r"^api/v1/", errors.unknown_address, name="api_unknown"),
]
