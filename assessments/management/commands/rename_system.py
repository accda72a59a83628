from assessments.management.base import SiteCommand, argument, test_set_named
from assessments.texts.naming import rename_translation


class Command(SiteCommand):
    help = "Give a system or a reference another name. It keeps its scores and judgments."
    arguments = [argument("test_set"), argument("system"), argument("new_name")]

    def run(self, test_set: str, system: str, new_name: str) -> str:
        rename_translation(found := test_set_named(test_set).translation_named(system), new_name)
        return f"It is now called '{found}'."
