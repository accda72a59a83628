from assessments.campaigns import evaluators
from assessments.errors import InputError
from assessments.judging import crowd
from assessments.management.base import SiteCommand, argument, campaign_named
from evalsite.projects.campaigns import links_csv
from evalsite.projects.members import members_of, project_named


class Command(SiteCommand):
    help = "Print each evaluator's link, as CSV."
    arguments = [
        argument("campaign", nargs="?"),
        argument("--project", metavar="NAME", help="those of all its campaigns that are not closed"),
    ]

    def run(self, campaign: str | None, project: str | None) -> None:
        if project and not campaign:
            return self.stdout.write(links_csv(members_of(project_named(project))), ending="")
        if project or not campaign:
            raise InputError("Name a campaign, or give --project.")
        self.stdout.write(evaluators.links_csv(found := campaign_named(campaign)), ending="")
        if open_link := crowd.link(found):
            self.note(f"Open link: {open_link}")
