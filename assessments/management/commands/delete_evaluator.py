from assessments.campaigns import evaluators
from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument, campaign_named


class Command(SiteCommand):
    help = "Delete an evaluator who has no judgments."
    arguments = [argument("campaign"), argument("evaluator")]

    def run(self, campaign: str, evaluator: str) -> str:
        found = campaign_named(campaign)
        if not (person := found.evaluators.filter(name=evaluator).first()):
            raise InputError(f"'{found}' has no evaluator named '{evaluator}'.")
        evaluators.delete(person)
        return f"Deleted {evaluator}."
