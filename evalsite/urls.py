from django.urls import include, path

from evalsite.operations.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("evalsite.accounts.urls")),
    path("", include("assessments.urls")),
    path("", include("metrics.urls")),
    path("", include("assessments.uploads.urls")),
    path("", include("evalsite.archive.urls")),
    path("", include("evalsite.api.urls")),  # Last: it answers for every unknown address under /api/v1/.
    path("", include("evalsite.reports.urls")),
]
