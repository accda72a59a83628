from assessments.errors import InputError
from assessments.formats.files import load
from assessments.formats.glossaries.writing import write_glossary
from assessments.management.base import SiteCommand, argument, test_set_named
from assessments.texts import glossaries


class Command(SiteCommand):
    help = "Give a test set a glossary, print the one that it has as CSV, or remove it."
    arguments = [
        argument("test_set"),
        argument("file", nargs="?", help="CSV, TSV, XLSX or TBX; it replaces the present glossary"),
        argument("--encoding", default="", help="of the file, if it is detected wrongly"),
        argument("--remove", action="store_true"),
    ]

    def run(self, test_set: str, file: str | None, encoding: str, remove: bool) -> str | None:
        found = test_set_named(test_set)
        if file and remove:
            raise InputError("Give a file or --remove, not both.")
        if remove:
            glossaries.remove_glossary(found)
            return f"Removed the glossary of '{found}'."
        if file:
            glossary = glossaries.set_glossary(found, load(file, encoding=encoding))
            for note in glossary.notes:
                self.note(f"Warning: {note}")
            return glossaries.announcement(glossary)
        for piece in write_glossary(glossaries.required_glossary(found, with_terms=True).load()):
            self.stdout.write(piece, ending="")
        return None
