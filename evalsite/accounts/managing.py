"""Creating accounts, whose an admin may change, and their names, in which case makes no difference."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from assessments.errors import InvalidFields
from assessments.validation import assign


def create_account(username: str, is_staff: bool) -> User:
    """It has no password until its owner follows a password link."""
    account = User(is_staff=is_staff)
    assign(account, {"username": User.normalize_username(username)})
    if problem := clash(account.username):
        raise InvalidFields({"username": problem})
    account.set_unusable_password()
    account.save()
    return account


def another_account(admin: Any, pk: int) -> User:
    if pk == admin.pk:  # So the site always keeps an admin.
        raise PermissionDenied("Only another admin can change your account.")
    return get_object_or_404(User, pk=pk)


def spellings(name: str) -> list[str]:
    """The stored names that differ from this one by case at most. SQLite itself would fold only ASCII."""
    folded = User.normalize_username(name).casefold()
    return [known for known in User.objects.values_list("username", flat=True) if known.casefold() == folded]


def clash(name: str) -> str:
    """Why a new account cannot have this name, or nothing."""
    taken = spellings(name)
    return f"An account named {taken[0]} already exists." if taken else ""


def as_stored(name: str) -> str:
    """Where an older site has both "lena" and "Lena", each goes by its exact name."""
    found = spellings(name)
    return found[0] if len(found) == 1 else name
