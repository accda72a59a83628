from assessments.management.base import SiteCommand, argument
from evalsite.accounts.links import password_link
from evalsite.accounts.managing import create_account


class Command(SiteCommand):
    help = "Create a lead's or an admin's account, and print the one-time link that sets its password."
    arguments = [
        argument("username"),
        argument("--admin", action="store_true", help="make an admin, not a lead"),
    ]

    def run(self, username: str, admin: bool) -> str:
        return password_link(create_account(username, is_staff=admin))
