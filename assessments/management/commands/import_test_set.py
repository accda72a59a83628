from typing import Any

from assessments.formats.archives import load_all
from assessments.formats.columns import Role
from assessments.management.arguments import READING, file_option, files_argument, read_arguments
from assessments.management.base import OWNER, SiteCommand, argument, owner_named
from assessments.models import TestSet
from assessments.texts.naming import free_name
from assessments.texts.storing import import_test_set


class Command(SiteCommand):
    help = "Import a test set from text files, or from a table, an XML file, an archive or a folder."
    arguments = [
        argument("name"),
        files_argument("files or folders whose roles are guessed"),
        argument("--languages", default="", help="source and target, such as en-de"),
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
        corpus = read_arguments(files, options, self.stderr)
        if not options["preview"]:
            import_test_set(name, corpus, owner)
        return (
            f"{'Would import' if options['preview'] else 'Imported'} '{name}' "
            f"({corpus.source_language}-{corpus.target_language}). Segments: {len(corpus.source)}, "
            f"references: {len(corpus.references)}, systems: {len(corpus.systems)}."
        )
