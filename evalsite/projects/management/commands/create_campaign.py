from argparse import BooleanOptionalAction
from typing import Any

from assessments import jobs, protocols
from assessments.campaigns import configuring, evaluators, plans
from assessments.errors import InputError
from assessments.formats.files import File, load
from assessments.formats.typology import read_categories, read_weights
from assessments.management.base import (
    OWNER,
    SiteCommand,
    argument,
    campaign_named,
    owner_named,
    test_set_named,
)
from assessments.models import Campaign
from assessments.models.campaigns import PROTOCOLS
from evalsite.projects.campaigns import People, start
from evalsite.projects.members import member_named, members_of, project_named

SWITCHES = ("show-identical", "adaptive", "auto-stop")
NUMBERS = ("check-rate", "repeat-rate", "quota", "max-participants")
READERS: dict[str, Any] = {"instructions": File.text, "categories": read_categories, "weights": read_weights}


class Command(SiteCommand):
    help = "Create and open a campaign. `links` prints its evaluators' links."
    arguments = [
        argument("name"),
        argument(
            "--test-set", action="append", metavar="NAME", help="with --project, repeat it to take only some"
        ),
        argument("--project", metavar="NAME", help="start one on each of its test sets, or on none"),
        argument("--protocol", choices=PROTOCOLS, help="what evaluators are asked; default: pairwise"),
        argument(
            "--side-by-side", type=int, metavar="N", help="translations in a rating task, 1 to 5; default: 2"
        ),
        argument(
            "--systems",
            nargs="+",
            action="extend",
            metavar="NAME",
            help="references too; default: all systems",
        ),
        argument("--baseline", metavar="NAME", help="compare each system with this one only"),
        argument(
            "--sample",
            dest="sample_size",
            type=int,
            metavar="N",
            help="segments; default: all, or the sample of --reuse",
        ),
        argument(
            "--reuse",
            nargs="+",
            action="extend",
            metavar="CAMPAIGN",
            help="take over their judgments of the same texts",
        ),
        argument("--sampling", choices=Campaign.Sampling.values),
        argument("--overlap", type=int, default=2),
        argument(
            "--evaluators",
            nargs="+",
            metavar="N",
            help="a number, or names; default: the overlap. In a project also en-de=Ana,Ben",
        ),
        argument("--categories", metavar="FILE", help="of errors in MQM, one a line"),
        argument("--weights", metavar="FILE", help="of errors in MQM, in lines such as 'major = 10'"),
        argument("--seed", type=int),
        argument("--instructions", metavar="FILE", help="Markdown"),
        argument("--prompt", choices=Campaign.Prompt.values, help="what stands above the translations"),
        argument("--language", help="of the evaluators' pages; default: each browser's"),
        argument("--show-context", action=BooleanOptionalAction, help="default: only for ratings"),
        *(argument(f"--{name}", action="store_true") for name in SWITCHES),
        *(argument(f"--{name}", type=int, metavar="N") for name in NUMBERS),
        argument("--completion-code"),
        argument("--completion-url"),
        OWNER,
    ]

    def run(self, **options: Any) -> None:
        if not (options["test_set"] or options["project"]):
            raise InputError("Give --test-set or --project.")
        values = {key: options[key] for key in configuring.OPTIONS if options.get(key) is not None}
        for name in READERS.keys() & values.keys():
            values[name] = READERS[name](load(values[name]))
        values["sample_size"], values["owner"] = options["sample_size"], owner_named(options["owner"])
        values["reuse"] = [campaign_named(name) for name in options["reuse"] or []]
        for campaign, people in (_on_project if options["project"] else _on_test_set)(options, values):
            if job := plans.planning(campaign):
                jobs.run_pending(key=job.key)
            if failed := plans.planning(campaign):
                raise InputError(f"Preparing the items failed: {failed.message}")
            size = values["sample_size"] and min(values["sample_size"], campaign.test_set.segment_count)
            cost = configuring.cost(campaign, campaign.systems.all(), size, people, campaign.reuses.all())
            self.note(f"Opened '{campaign}' with seed {campaign.seed}: {cost}")
            if hidden := protocols.named(campaign.protocol).setup.hidden_count(campaign):
                self.note(f"{hidden:,} items have identical translations and will not be shown.")


def _on_test_set(options: dict[str, Any], values: dict[str, Any]) -> list[tuple[Campaign, People]]:
    if len(options["test_set"]) > 1:
        raise InputError("A campaign has one test set. For several, give --project too.")
    test_set, people = test_set_named(*options["test_set"]), _people(options["evaluators"], options)
    systems = [test_set.translation_named(name) for name in options["systems"] or []] or test_set.systems
    if "baseline" in values:
        values["baseline"] = test_set.translation_named(values["baseline"])
    return [(configuring.create(test_set, systems=systems, evaluators=people, **values), people)]


def _on_project(options: dict[str, Any], values: dict[str, Any]) -> list[tuple[Campaign, People]]:
    project, typed = project_named(options["project"]), options["evaluators"] or []
    every = members_of(project)
    chosen = [member_named(every, name) for name in options["test_set"] or []]
    usual = _people([text for text in typed if "=" not in text], options)
    people = dict.fromkeys(chosen or (member for member in every if member.test_set.has_texts), usual)
    for name, _, names in (text.rpartition("=") for text in typed if "=" in text):
        people[member_named(list(people), name)] = _people(names.split(","), options)
    return list(
        zip(start(project, people, systems=options["systems"], **values), people.values(), strict=True)
    )


def _people(typed: list[str] | None, options: dict[str, Any]) -> People:
    return evaluators.parse("\n".join(typed or [str(options["overlap"])]))
