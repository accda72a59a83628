from assessments.management.base import SiteCommand, argument, test_set_named
from assessments.texts.naming import rename


class Command(SiteCommand):
    help = "Give a test set another name."
    arguments = [argument("test_set"), argument("new_name")]

    def run(self, test_set: str, new_name: str) -> str:
        rename(found := test_set_named(test_set), new_name)
        return f"It is now called '{found}'."
