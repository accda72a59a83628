from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments import jobs
from assessments.campaigns import plans
from assessments.errors import InputError
from assessments.formats.files import load
from assessments.forms.campaigns import CampaignForm
from assessments.management.lookups import add_owner_option, owner_named, test_set_named, translation_named
from assessments.models import Campaign


class Command(BaseCommand):
    help = "Create and open a campaign. `links` prints its evaluators' links."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name")
        add("--test-set", required=True)
        add(
            "--systems",
            nargs="+",
            action="extend",
            metavar="NAME",
            help="references too; default: all systems",
        )
        add("--baseline", metavar="NAME", help="compare each system with this one only")
        add("--sample", dest="sample_size", type=int, metavar="N", help="segments; default: all")
        add("--sampling", choices=Campaign.Sampling.values)
        add("--overlap", type=int, default=2)
        add("--evaluators", nargs="+", metavar="N", help="a number, or names; default: the overlap")
        add("--seed", type=int)
        add("--instructions", metavar="FILE", help="Markdown")
        add("--prompt", choices=Campaign.Prompt.values, help="what stands above the translations")
        add("--language", help="of the evaluators' pages; default: each browser's")
        for switch in ("--show-identical", "--show-context", "--adaptive", "--auto-stop"):
            add(switch, action="store_true")
        for number in ("--check-rate", "--repeat-rate", "--quota", "--max-participants"):
            add(number, type=int, metavar="N")
        add("--completion-code")
        add("--completion-url")
        add_owner_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"])
        values = {key: options[key] for key in CampaignForm.base_fields if options.get(key) is not None}
        values["evaluators"] = "\n".join(options["evaluators"] or [str(options["overlap"])])
        if "systems" in values:
            values["systems"] = [translation_named(test_set, name).pk for name in values["systems"]]
        if "baseline" in values:
            values["baseline"] = translation_named(test_set, values["baseline"]).pk
        if "instructions" in values:
            values["instructions"] = load(values["instructions"]).text()
        form = CampaignForm.filled(values, test_set=test_set, owner=owner_named(options["owner"])).check()
        campaign = form.save()
        if job := plans.planning(campaign):
            jobs.run_pending(key=job.key)
        if failed := plans.planning(campaign):
            raise InputError(f"Preparing the items failed: {failed.message}")
        self.stderr.write(f"Opened '{campaign}' with seed {campaign.seed}: {form.cost()}", str)
        if hidden := plans.hidden_identical_count(campaign):
            self.stderr.write(f"{hidden:,} items have identical translations and will not be shown.", str)
