from assessments.management.base import CONFIRMATION, SiteCommand, argument, test_set_named
from assessments.texts import changes


class Command(SiteCommand):
    help = "Remove a system or a reference, with its scores and judgments."
    arguments = [argument("test_set"), argument("name"), CONFIRMATION]

    def run(self, test_set: str, name: str, judgments: int) -> str:
        changes.remove(translation := test_set_named(test_set).translation_named(name), judgments)
        return f"Removed {translation} from '{translation.test_set}'."
