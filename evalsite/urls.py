from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from evalsite.accounts import views as accounts
from evalsite.archive import views as archive
from evalsite.operations.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("login/", accounts.Login.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("setup/<str:token>/", accounts.first_admin, name="first_admin"),
    path("password/", accounts.PasswordChange.as_view(), name="password_change"),
    path("password/<str:uidb64>/<str:token>/", accounts.PasswordSet.as_view(), name="password_set"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/policy/", accounts.change_policy, name="policy"),
    path("accounts/<int:pk>/", accounts.change_account, name="account_change"),
    path("api/", accounts.tokens, name="api_tokens"),
    path("api/tokens/<int:pk>/revoke/", accounts.revoke_token, name="api_token_revoke"),
    path("test-sets/new/", archive.upload_test_set, name="upload_test_set"),
    path("test-sets/<int:pk>/study.zip", archive.export_study, name="export_study"),
    path("studies/import/", archive.import_study, name="import_study"),
    path("studies/import/<int:pk>/", archive.study_upload, name="study_upload"),
    path("", include("assessments.urls")),
    path("", include("metrics.urls")),
    path("", include("evalsite.api.urls")),  # Last: it answers for every unknown address under /api/v1/.
    path("", include("evalsite.projects.urls")),
    path("", include("evalsite.projects.report.urls")),
    path("", include("evalsite.reports.urls")),
]
