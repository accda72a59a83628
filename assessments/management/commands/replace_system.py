from typing import Any

from assessments.formats.files import load
from assessments.management.arguments import READING, files_argument, read_arguments
from assessments.management.base import CONFIRMATION, SiteCommand, argument
from assessments.management.lookups import test_set_named, translation_named
from assessments.texts import changes
from assessments.texts.storing import stored_corpus


class Command(SiteCommand):
    help = "Give a system or a reference new texts. Verdicts stay on the segments that stay the same."
    arguments = [
        argument("test_set"),
        argument("replace", metavar="name"),
        files_argument("the new texts, in any format"),
        *READING,
        CONFIRMATION,
    ]

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        translation = translation_named(test_set, options["replace"])
        files = [load(path) for path in options["files"]]
        [new] = read_arguments(files, options, self.stderr, stored_corpus(test_set)).translations
        if options["preview"]:
            lost = changes.Loss(translation, new).judgments
            self.stdout.write(f"Would replace {translation}. Judgments that this would delete: {lost:,}.")
            return
        changes.replace(translation, new, options["judgments"])
        self.stdout.write(f"Replaced {translation} in '{test_set}'.")
