from typing import Any

from assessments.formats.archives import load_all
from assessments.formats.columns import Role
from assessments.formats.test_sets.reading import Reading
from assessments.imports.releases import check_release, import_release
from assessments.management.arguments import READING, file_option, files_argument, read_all
from assessments.management.base import OWNER, SiteCommand, argument, owner_named
from assessments.models import TestSet
from assessments.texts.naming import free_name
from assessments.texts.storing import import_test_set


class Command(SiteCommand):
    help = (
        "Import a test set from text files, or from a table, an XML file, an archive or a folder. "
        "Several language pairs make a project."
    )
    makes_project = False  # Even of one pair.
    arguments = [
        argument("name"),
        files_argument("files or folders whose roles are guessed"),
        argument(
            "--languages", default="", help="source and target, such as en-de; for a project en-de,en-fr"
        ),
        argument(
            "--texts-only", action="store_true", help="leave out the ratings that a project's files have"
        ),
        argument("--source", metavar="FILE"),
        argument("--documents", metavar="FILE", help="a domain, a tab and a document on each line"),
        argument("--glossary", metavar="FILE", help="terms for the checks: CSV, TSV, XLSX or TBX"),
        file_option("reference", "a reference, named after the file, or NAME=FILE"),
        OWNER,
        *READING,
    ]

    def run(self, **options: Any) -> str:
        owner = owner_named(options["owner"])
        name = free_name(TestSet, options["name"], owner)
        given = [
            (options["source"], Role.SOURCE),
            (options["documents"], Role.DOCUMENT),
            (options["glossary"], Role.GLOSSARY),
            *((path, Role.REFERENCE) for path in options["reference"]),
            *((path, "") for path in options["files"]),
        ]
        files = [file for path, role in given if path for file in load_all(path, role)]
        readings = read_all(files, options, self.stderr, as_project=self.makes_project)
        check_release(readings)
        if len(readings) > 1 or self.makes_project:
            return self.import_project(name, readings, owner, options)
        [reading] = readings
        if reading.ratings:
            self.note(
                f"There are also {reading.ratings:,} ratings. import_judgments makes a campaign of them."
            )
        if not options["preview"]:
            import_test_set(name, reading.result(), owner)
        return f"{'Would import' if options['preview'] else 'Imported'} '{name}' {_described(reading)}"

    def import_project(self, name: str, readings: list[Reading], owner: Any, options: dict[str, Any]) -> str:
        lines = [f"Test set {_described(reading)}" for reading in readings]
        if options["preview"]:
            return "\n".join([f"Would import the project '{name}'.", *lines])
        release = import_release(name, readings, owner, options["texts_only"])
        return "\n".join(map(str, [release, *lines, *release.ratings]))


def _described(reading: Reading) -> str:
    corpus = reading.result()
    return (
        f"({corpus.source_language}-{corpus.target_language}). Segments: {len(corpus.source)}, "
        f"references: {len(corpus.references)}, systems: {len(corpus.systems)}."
    )
