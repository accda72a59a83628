from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from evalsite.accounts import views

urlpatterns = [
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("setup/<str:token>/", views.first_admin, name="first_admin"),
    path("password/", views.PasswordChange.as_view(), name="password_change"),
    path("password/<str:uidb64>/<str:token>/", views.PasswordSet.as_view(), name="password_set"),
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/policy/", views.change_policy, name="policy"),
    path("accounts/<int:pk>/", views.change_account, name="account_change"),
]
