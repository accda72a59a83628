"""Admins, leads and their tokens."""

from typing import Any

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access
from assessments.models import Policy as StoredPolicy
from evalsite.accounts import links, managing

from .. import models
from ..bodies import Input
from ..paging import PageQuery, page, page_of
from ..routing import call


class Account(serializers.Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField()
    is_admin = serializers.BooleanField(source="is_staff")
    is_active = serializers.BooleanField()
    last_login = serializers.DateTimeField(allow_null=True)


class Invitation(serializers.Serializer):
    account = Account()
    password_link = serializers.CharField(help_text="Where they choose a password. It works once.")


class NewAccount(Input):
    username = serializers.CharField(max_length=150)
    is_admin = serializers.BooleanField(source="is_staff", default=False)


class AccountChanges(Input):
    is_admin = serializers.BooleanField(source="is_staff", required=False)
    is_active = serializers.BooleanField(required=False)


class Policy(Input):
    leads_upload = serializers.BooleanField(help_text="Whether leads may upload test sets and systems.")


class Token(serializers.ModelSerializer):
    class Meta:
        model = models.Token
        fields = ["id", "name", "created", "last_used"]


@call("GET", "me/", returns=Account)
def get_me(request: Request) -> Any:
    """See whose token this is."""
    return request.user


@call("GET", "me/tokens/", query=PageQuery, returns=page_of(Token))
def list_tokens(request: Request, **query: Any) -> Any:
    """List your tokens. Only the page makes new ones, so that revoking a leaked token ends its use."""
    return page(request, models.Token.objects.filter(user=request.user.pk), **query)


@call("DELETE", "me/tokens/<int:pk>/")
def revoke_token(request: Request, pk: int) -> None:
    """Revoke one of your tokens."""
    get_object_or_404(models.Token, pk=pk, user=request.user).delete()


@call("GET", "accounts/", query=PageQuery, returns=page_of(Account), admin=True)
def list_accounts(request: Request, **query: Any) -> Any:
    """List the accounts."""
    return page(request, User.objects.all(), **query)


@call("POST", "accounts/", json=NewAccount, returns=Invitation, status=201, admin=True)
def create_account(request: Request, **values: Any) -> Any:
    """Create an account."""
    account = managing.create_account(**values)
    return {"account": account, "password_link": links.password_link(account)}


@call("PATCH", "accounts/<int:pk>/", json=AccountChanges, returns=Account, admin=True)
def change_account(request: Request, pk: int, **values: Any) -> Any:
    """Change an account's role, or disable it and with it its tokens."""
    account = managing.another_account(request.user, pk)
    User.objects.filter(pk=pk).update(**values)
    account.refresh_from_db()
    return account


@call("POST", "accounts/<int:pk>/password-reset/", returns=Invitation, admin=True)
def reset_password(request: Request, pk: int) -> Any:
    """Cancel an account's password, and get a link that sets a new one."""
    account = managing.another_account(request.user, pk)
    return {"account": account, "password_link": links.reset_password(account)}


@call("GET", "policy/", returns=Policy)
def get_policy(request: Request) -> Any:
    """See what leads may do on this site."""
    return StoredPolicy.current()


@call("PUT", "policy/", json=Policy, returns=Policy, admin=True)
def change_policy(request: Request, leads_upload: bool) -> Any:
    """Change what leads may do."""
    access.let_leads_upload(leads_upload)
    return StoredPolicy.current()
