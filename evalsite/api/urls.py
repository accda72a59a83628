from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path
from django.views.generic import TemplateView

from . import errors, pages, schema
from .routes import router

docs = login_not_required(TemplateView.as_view(template_name="api/docs.html"))
urlpatterns = [
    path("api/", pages.tokens, name="api_tokens"),
    path("api/tokens/<int:pk>/revoke/", pages.revoke_token, name="api_token_revoke"),
    path("api/docs/", docs, name="api_docs"),
    path("api/v1/schema/", schema.serve, name="api_schema"),
    path("api/v1/", include(router.urls)),
    re_path(r"^api/v1/", errors.unknown_address, name="api_unknown"),
]
