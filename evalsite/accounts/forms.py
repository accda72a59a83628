from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.models import User

from assessments.ratelimit import Limit, client_address
from evalsite.accounts import names

WINDOW = timedelta(minutes=15)
# Only failures count, and the tight limit is for one name at one address, so neither a
# classroom behind one address nor the owner of a name that is being guessed is locked out.
FAILURES_BY_NAME_AND_ADDRESS = Limit("login name and address", 10, WINDOW)
FAILURES_BY_ADDRESS = Limit("login address", 300, WINDOW)


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        return names.as_stored(self.cleaned_data["username"])

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        address = client_address(self.request)
        name = self.cleaned_data.get("username", "")
        limits = {FAILURES_BY_NAME_AND_ADDRESS: f"{address} {name}", FAILURES_BY_ADDRESS: address}
        if not all(limit.allow(client) for limit, client in limits.items()):
            raise forms.ValidationError(
                "Too many failed attempts. Try again in 15 minutes.", code="rate_limited"
            )
        cleaned = super().clean()
        for limit, client in limits.items():
            limit.refund(client)
        return cleaned


class NewNameForm(forms.ModelForm):
    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if taken := names.spellings(name):
            raise forms.ValidationError(f"An account named {taken[0]} already exists.", code="unique")
        return name


class FirstAdminForm(NewNameForm, UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, instance=User(is_staff=True), **kwargs)


class AccountForm(NewNameForm):
    """A new account, which has no password until its owner follows a password link."""

    class Meta:
        model = User
        fields = ("username", "is_staff")
        labels = {"is_staff": "Admin"}
        help_texts = {
            "username": "Letters, digits and @ . + - _",
            "is_staff": "Admins see everything and manage accounts. Everyone else is a lead.",
        }

    def save(self, commit: bool = True) -> User:
        self.instance.set_unusable_password()
        return super().save(commit)
