from assessments.management.base import OWNER, SiteCommand, argument, owner_named, test_set_named
from evalsite.projects.members import create_project


class Command(SiteCommand):
    help = "Make a project of several test sets."
    arguments = [
        argument("name"),
        argument("--test-sets", nargs="+", action="extend", required=True, metavar="NAME"),
        OWNER,
    ]

    def run(self, name: str, test_sets: list[str], owner: str | None) -> str:
        project = create_project(name, [test_set_named(one) for one in test_sets], owner_named(owner))
        return f"Created '{project}'. Test sets: {project.members.count()}."
