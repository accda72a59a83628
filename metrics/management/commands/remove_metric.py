from assessments.management.base import SiteCommand, argument
from metrics.learned import adding


class Command(SiteCommand):
    help = "Remove a learned metric. Its scores stay on their test sets."
    arguments = [argument("name")]

    def run(self, name: str) -> str:
        adding.remove(adding.named(name))
        return f"Removed {name}."
