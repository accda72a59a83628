from typing import Any

from django.db import transaction

from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument, campaign_named, test_set_named
from assessments.texts.naming import rename
from evalsite.projects import members
from evalsite.projects.matching import names_in
from evalsite.projects.models import Project

SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}


class Command(SiteCommand):
    help = "Change a project, and list its test sets, campaigns and systems."
    arguments = [
        argument("name"),
        argument("--rename", metavar="NAME"),
        argument("--add", metavar="TEST_SET", **SEVERAL),
        argument("--remove", metavar="TEST_SET", help="from the project only", **SEVERAL),
        argument("--people", metavar="CAMPAIGN", help="gives the people's result on its test set", **SEVERAL),
        argument(
            "--match",
            nargs=3,
            action="append",
            default=[],
            metavar=("TEST_SET", "SYSTEM", "NAME"),
            help="what the project calls a system; '' leaves it out",
        ),
        argument("--unmatch", metavar="TEST_SET", help="undo the corrections of its names", **SEVERAL),
        argument("--delete", action="store_true", help="the project; its test sets and campaigns stay"),
    ]

    def run(self, name: str, delete: bool, **changes: Any) -> str:
        project = members.project_named(name)
        if delete:
            if any(changes.values()):
                raise InputError("--delete takes no other option.")
            project.delete()
            return f"Deleted '{project}'. Its test sets and campaigns stay."
        if any(value not in (None, []) for value in changes.values()):
            _change(project, changes)
        shown = members.members_of(project)
        lines, names = [project.name], names_in(shown)
        for member in shown:
            called = (own if own == to else f"{own} as {to}" for own, to in names[member.pk].items())
            lines.append(f"{member.test_set} ({member.test_set.languages}): {', '.join(called)}")
            for one in member.campaigns:
                done = f"{vars(one)['judged']:,}" + f" of {one.planned:,}" * bool(one.planned)
                lines.append(f"  {one}: {one.state}, {done}" + ", in the report" * (one == member.people))
        return "\n".join(lines)


@transaction.atomic
def _change(project: Project, changes: dict[str, Any]) -> None:
    if changes["rename"] is not None:
        rename(project, changes["rename"])
    members.add_test_sets(project, map(test_set_named, changes["add"]))
    shown = members.members_of(project)
    for campaign in map(campaign_named, changes["people"]):
        member = next((one for one in shown if one.test_set_id == campaign.test_set_id), None)
        members.choose_campaign(member or members.member_named(shown, campaign.test_set.name), campaign)
    for name in changes["unmatch"]:
        members.member_named(shown, name).matches.all().delete()
    wanted: dict[Any, dict[str, str]] = {}
    for name, system, called in changes["match"]:
        wanted.setdefault(members.member_named(shown, name), {})[system] = called
    for member, names in wanted.items():
        members.correct_names(member, names)
    for member in {members.member_named(shown, name) for name in changes["remove"]}:
        member.delete()
