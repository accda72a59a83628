from assessments.management.base import SiteCommand, argument, test_set_named
from assessments.texts.naming import set_languages


class Command(SiteCommand):
    help = "Correct a test set's languages. Its scores are computed again."
    arguments = [argument("test_set"), argument("languages", help="source and target, such as en-de")]

    def run(self, test_set: str, languages: str) -> str:
        set_languages(found := test_set_named(test_set), languages)
        return f"'{found}' is now {found.source_language} → {found.target_language}."
