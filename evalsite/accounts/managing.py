"""Creating accounts, and whose an admin may change."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from assessments.errors import InvalidFields
from assessments.validation import assign
from evalsite.accounts import names


def create_account(username: str, is_staff: bool) -> User:
    """It has no password until its owner follows a password link."""
    account = User(is_staff=is_staff)
    assign(account, {"username": User.normalize_username(username)})
    if clash := names.clash(account.username):
        raise InvalidFields({"username": clash})
    account.set_unusable_password()
    account.save()
    return account


def another_account(admin: Any, pk: int) -> User:
    if pk == admin.pk:  # So the site always keeps an admin.
        raise PermissionDenied("Only another admin can change your account.")
    return get_object_or_404(User, pk=pk)
