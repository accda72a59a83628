from typing import Any

from assessments.errors import InputError
from assessments.management.base import argument, owner_named, test_set_named
from assessments.management.commands import import_test_set
from assessments.texts.naming import free_name
from evalsite.projects.members import create_project
from evalsite.projects.models import Project


class Command(import_test_set.Command):
    help = "Make a project of test sets that are there, or of files with several language pairs."
    makes_project = True
    arguments = [
        argument("--test-sets", nargs="+", action="extend", metavar="NAME", help="in place of files"),
        *import_test_set.Command.arguments,
    ]

    def run(self, **options: Any) -> str:
        owner, names = owner_named(options["owner"]), options["test_sets"]
        name = free_name(Project, options["name"], owner)
        if bool(names) == any(options[given] for given in ("files", "source", "reference", "system")):
            raise InputError("Give either --test-sets, or the files to import.")
        if not names:
            return super().run(**options)
        test_sets = {test_set_named(one): None for one in names}
        if not options["preview"]:
            create_project(name, test_sets, owner)
        return f"{'Would create' if options['preview'] else 'Created'} '{name}'. Test sets: {len(test_sets)}."
