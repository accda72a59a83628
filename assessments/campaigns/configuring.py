"""Creating a campaign, and changing one that runs."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

from django.contrib.humanize.templatetags.humanize import apnumber
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list
from django.utils.translation import gettext_noop

from assessments import protocols
from assessments.errors import InputError, InvalidFields
from assessments.judging import crowd
from assessments.models import Campaign, TestSet, Translation
from assessments.models.campaigns import PROTOCOLS
from assessments.reuse import matching
from assessments.texts import naming
from assessments.validation import assign, check_quota, tidy_names
from assessments.words import count

from . import plans, sampling, seats, shares
from .evaluators import add as add_evaluators

# What may change while a campaign runs, and all that is chosen at its start.
SETTINGS = [
    *("name", "instructions", "language", "show_context", "reasons"),
    *("check_rate", "repeat_rate", "quota", "max_participants", "completion_code", "completion_url"),
    *("categories", "weights"),
]
OPTIONS = [
    *SETTINGS,
    *("baseline", "sampling", "seed", "overlap", "show_identical", "prompt", "adaptive", "auto_stop"),
    *("protocol", "side_by_side"),
]
MAX_REASONS = 20
USUAL_REASONS = [
    gettext_noop("meaning"),
    gettext_noop("grammar"),
    gettext_noop("terminology"),
    gettext_noop("style"),
]


@transaction.atomic
def create(
    test_set: TestSet,
    owner: Any = None,
    *,
    systems: Collection[Translation] | None = None,
    baseline: Translation | None = None,
    sample_size: int | None = None,
    evaluators: Sequence[str] | int = 2,
    reuse: Collection[Campaign] = (),
    **options: Any,
) -> Campaign:
    """Open a campaign, by default on every system and segment, or on the sample of those that it reuses."""
    if not test_set.has_texts:
        raise InputError("This test set has no texts, so there is nothing to show evaluators.")
    earlier = _in_order(reuse)
    campaign = Campaign(test_set=test_set, owner=owner, baseline=baseline, earlier_sample=bool(earlier))
    if earlier and earlier[0].test_set == test_set:
        campaign.seed, campaign.sampling = earlier[0].seed, earlier[0].sampling
    assign(campaign, {"protocol": options.pop("protocol", campaign.protocol)})
    _set(
        campaign,
        owner,
        {"reasons": USUAL_REASONS, **protocols.named(campaign.protocol).setup.defaults, **options},
    )
    compared = _compared(campaign, test_set.systems if systems is None else systems, sample_size)
    if campaign.max_participants:
        crowd.set_link(campaign, enabled=True)
    matching.check(campaign, earlier)
    campaign.reuses.set(earlier)
    add_evaluators(campaign, evaluators)  # First, since reused judgments go to whoever has their name.
    plans.widen(campaign, compared, sample_size or matching.usual_size(campaign, earlier))
    campaign.refresh_from_db()
    return campaign


@transaction.atomic
def change(campaign: Campaign, user: Any = None, **settings: Any) -> None:
    changed = _set(campaign, user, settings)
    campaign.touch()
    if {"check_rate", "repeat_rate", "max_participants"} & changed:
        shares.redeal(campaign.pk)
    if "quota" in changed:
        shares.recall(campaign)
        seats.release(campaign, campaign.evaluators.filter(quota=None))
    if "max_participants" in changed and not campaign.open_token:
        crowd.set_link(campaign, enabled=campaign.max_participants > 0)


def own_options() -> dict[str, list[str]]:
    """The options that not every protocol has, each with those that do."""
    found: dict[str, list[str]] = {}
    for name in PROTOCOLS:
        for option in protocols.named(name).setup.options:
            found.setdefault(option, []).append(name)
    return found


def outsiders(campaign: Campaign) -> QuerySet[Translation]:
    """The systems and references that it could add."""
    return campaign.test_set.contenders.exclude(pk__in=campaign.systems.all())


def widen(campaign: Campaign, systems: Collection[Translation] = (), sample_size: int | None = None) -> None:
    """Add systems or segments to a running campaign."""
    size, most = len(campaign.sample()), campaign.test_set.segment_count
    if sample_size is not None and not size <= sample_size <= most:
        raise InvalidFields({"sample_size": f"The sample can have from {size:,} to {most:,} segments."})
    if not size:
        raise InputError("This campaign was imported, so it has no sample to widen.")
    plans.widen(campaign, systems, sample_size or size)


def workload(
    campaign: Campaign, systems: Collection[Translation], sample_size: int | None
) -> tuple[str, int]:
    compared = len(_compared(campaign, systems, sample_size))
    return protocols.named(campaign.protocol).setup.workload(campaign, compared, sample_size)


def saving(
    campaign: Campaign, systems: Collection[Translation], sample_size: int | None, reuse: Collection[Campaign]
) -> tuple[str, int]:
    """What reusing these spares, in words, and how much is left. The campaign need not be saved yet."""
    compared, earlier = _compared(campaign, systems, sample_size), _in_order(reuse)
    matching.check(campaign, earlier)
    size, first = (
        sample_size or matching.usual_size(campaign, earlier),
        matching.earlier_sample(campaign, earlier),
    )
    ids, sample = [system.pk for system in compared], sampling.draw(campaign, size, first)
    taken, total = protocols.named(campaign.protocol).saving(campaign, ids, sample, earlier)
    return f"{taken:,} of {total:,} are already judged", total - taken


def cost(
    campaign: Campaign,
    systems: Collection[Translation],
    sample_size: int | None,
    people: Sequence[str] | int,
    reuse: Collection[Campaign] = (),
) -> str:
    """What a campaign will take, in words. It need not be saved yet."""
    if reuse:  # Who can take what is left depends on who judged before, which the campaign's page works out.
        text, left = saving(campaign, systems, sample_size, reuse)
        noun = protocols.named(campaign.protocol).rows_are.removesuffix("s")
        return (
            f"{text}. That leaves {count(left, noun)}." if left else f"{text}, so nobody needs to be asked."
        )
    (text, total), overlap = workload(campaign, systems, sample_size), campaign.overlap
    places = (people if isinstance(people, int) else len(people)) + campaign.max_participants
    needed = overlap
    if campaign.quota and not campaign.adaptive:
        needed = max(overlap, math.ceil(total * 100 / (campaign.real_percent * campaign.quota)))
    if places < needed:
        return f"{text}. That needs at least {count(needed, 'evaluator')}."
    return f"{text}, about {-(-total // places):,} for each evaluator."


def _set(campaign: Campaign, user: Any, values: dict[str, Any]) -> set[str]:
    """Check and save the values. Returns the fields that changed."""
    check_quota(values.get("quota"))
    if "reasons" in values:
        values["reasons"] = tidy_names(values["reasons"], "reasons")
        if len(values["reasons"]) > MAX_REASONS:
            raise InvalidFields({"reasons": f"Offer at most {MAX_REASONS} reasons."})
    if (url := values.get("completion_url", "").strip()) and not re.match(r"(?i)https?:", url):
        if re.match(r"[\w.+-]+:", url):
            raise InvalidFields({"completion_url": "Enter a valid URL."})
        values["completion_url"] = f"https://{url}"
    if "categories" in values:
        values["categories"] = tidy_names(map(_tidy_path, values["categories"]), "categories")
    if "weights" in values:
        values["weights"] = {_tidy_path(key): weight for key, weight in values["weights"].items()}
    changed = assign(campaign, values)
    _refuse_foreign_options(campaign)
    if "name" in changed:  # Otherwise it stays, though another owner may have chosen the same since.
        try:
            naming.rename(campaign, campaign.name, user)
        except InputError as error:
            raise InvalidFields({"name": str(error)}) from None
    campaign.save(update_fields=changed)  # Only these, since answers change the row's counters meanwhile.
    protocols.named(campaign.protocol).setup.apply(campaign, changed)
    return changed


def _in_order(campaigns: Collection[Campaign]) -> list[Campaign]:
    return sorted(set(campaigns), key=lambda campaign: campaign.pk)


def _tidy_path(name: str) -> str:
    return "/".join(part.strip() for part in unicodedata.normalize("NFC", name).split("/"))


def _refuse_foreign_options(campaign: Campaign) -> None:
    blank, problems = Campaign(), {}
    for option, names in own_options().items():
        if campaign.protocol not in names and getattr(campaign, option) != getattr(blank, option):
            others = get_text_list([*names], "and")
            problems[option] = f"Only {others} campaigns have this, and this one is {campaign.protocol}."
    if problems:
        raise InvalidFields(problems)


def _compared(
    campaign: Campaign, systems: Collection[Translation], sample_size: int | None
) -> set[Translation]:
    """The systems with the baseline, if they and the other options make a plan."""
    test_set, problems = campaign.test_set, {}
    compared = {*systems, *filter(None, [campaign.baseline])}
    if len(compared) < (fewest := protocols.named(campaign.protocol).setup.fewest_systems):
        problems["systems"] = f"A campaign needs at least {apnumber(fewest)} system{pluralize(fewest)}."
    if sample_size is not None and sample_size < 1:
        problems["sample_size"] = "A sample has at least one segment."
    if (sample_size or 0) > test_set.segment_count:
        problems["sample_size"] = f"The test set has only {test_set.segment_count:,} segments."
    if campaign.prompt != Campaign.Prompt.SOURCE and not test_set.references.exists():
        problems["prompt"] = "This test set has no reference."
    if campaign.baseline and campaign.is_sequential:
        problems["baseline"] = "Finding the best system needs every system against every other."
    if problems:
        raise InvalidFields(problems)
    return compared
