from django.contrib.auth.models import User

from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument
from evalsite.accounts.links import reset_password
from evalsite.accounts.managing import as_stored


class Command(SiteCommand):
    help = "Cancel an account's password, and print the one-time link that sets a new one."
    arguments = [argument("username")]

    def run(self, username: str) -> str:
        user = User.objects.filter(username=as_stored(username)).first()
        if user is None:
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            raise InputError(f"No account is named {username}. There are: {names or 'none'}.")
        return reset_password(user)
