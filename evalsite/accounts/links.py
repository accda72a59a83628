"""One-time links, which stand in for a default password and for a mail server."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from evalsite.api.models import Token


def site_has_admin() -> bool:
    return User.objects.filter(is_staff=True, is_active=True).exists()


def first_admin_link() -> str:
    return settings.SITE_URL + reverse("first_admin", args=[_first_admin_token()])


def opens_first_admin(token: str) -> bool:
    return constant_time_compare(token, _first_admin_token()) and not site_has_admin()


def reset_password(user: User) -> str:
    """Cancel the password, and with it every session, API token and earlier link. Returns the new link."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    Token.objects.filter(user=user).delete()
    return password_link(user)


def password_link(user: User) -> str:
    """Where `user` can choose a password. It works once, and for three days."""
    user_id = urlsafe_base64_encode(force_bytes(user.pk))
    return settings.SITE_URL + reverse(
        "password_set", args=[user_id, default_token_generator.make_token(user)]
    )


def _first_admin_token() -> str:
    # A new account changes the token, so that a used link never works again.
    newest = User.objects.order_by("pk").values_list("date_joined", flat=True).last()
    return salted_hmac("first admin", str(newest), algorithm="sha256").hexdigest()[:32]
