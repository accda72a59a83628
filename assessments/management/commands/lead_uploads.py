from assessments.access import let_leads_upload
from assessments.management.base import SiteCommand, argument
from assessments.models import Policy


class Command(SiteCommand):
    help = "Say whether leads may upload test sets and systems, or switch that on or off."
    arguments = [argument("switch", nargs="?", choices=["on", "off"])]

    def run(self, switch: str | None) -> str:
        if switch:
            let_leads_upload(switch == "on")
        return "Leads can upload." if Policy.current().leads_upload else "Only admins can upload."
