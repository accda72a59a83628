from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments import jobs
from assessments.campaigns import configuring, evaluators, plans
from assessments.errors import InputError
from assessments.formats.files import load
from assessments.management.lookups import add_owner_option, owner_named, test_set_named, translation_named
from assessments.models import Campaign
from assessments.protocols.pairwise import planning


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
        values = {key: options[key] for key in configuring.OPTIONS if options.get(key) is not None}
        people = evaluators.parse("\n".join(options["evaluators"] or [str(options["overlap"])]))
        systems = [translation_named(test_set, name) for name in options["systems"] or []] or test_set.systems
        if "baseline" in values:
            values["baseline"] = translation_named(test_set, values["baseline"])
        if "instructions" in values:
            values["instructions"] = load(values["instructions"]).text()
        size, owner = options["sample_size"], owner_named(options["owner"])
        campaign = configuring.create(
            test_set, owner, systems=systems, sample_size=size, evaluators=people, **values
        )
        if job := plans.planning(campaign):
            jobs.run_pending(key=job.key)
        if failed := plans.planning(campaign):
            raise InputError(f"Preparing the items failed: {failed.message}")
        cost = configuring.cost(campaign, systems, size, people)
        self.stderr.write(f"Opened '{campaign}' with seed {campaign.seed}: {cost}", str)
        if hidden := planning.hidden_identical_count(campaign):
            self.stderr.write(f"{hidden:,} items have identical translations and will not be shown.", str)
