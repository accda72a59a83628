"""The people of a campaign: their links, their quotas, and leaving them out."""

import re
import secrets
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

from django.conf import settings
from django.db import transaction

from assessments import protocols
from assessments.errors import InputError, InvalidFields
from assessments.formats.tables.writing import guard, write_csv
from assessments.models import Campaign, Evaluator
from assessments.models.campaigns import ERASED_NAME, NUMBERED_NAME, is_anonymous, new_token
from assessments.reuse import following
from assessments.validation import assign, check_quota, tidy_names

from . import seats, shares

MAX_EVALUATORS = 10_000


def parse(text: str) -> list[str] | int:
    """People as they are typed: their names, one a line, or just how many."""
    return int(text) if re.fullmatch(r"-?\d{1,200}", text.strip()) else text.splitlines()


@transaction.atomic
def add(campaign: Campaign, names: Sequence[str] | int) -> list[Evaluator]:
    """Add evaluators by name, or a number of them as "Evaluator 1" and so on."""
    if not isinstance(names, int):
        names = tidy_names(names, "evaluators")
    elif names < 0:
        raise InvalidFields({"evaluators": "The number cannot be negative."})
    campaign.touch()
    taken = set(campaign.evaluators.values_list("name", flat=True))
    if len(taken) + (names if isinstance(names, int) else len(names)) > MAX_EVALUATORS:
        raise InputError(f"A campaign can have at most {MAX_EVALUATORS:,} evaluators.")
    if isinstance(names, int):
        names = list(islice(unused_names(NUMBERED_NAME, taken), names))
    wanted = set(names)
    known = [
        one for one in campaign.evaluators.filter(reused__gt=0) if one.name in wanted and one.is_stand_in
    ]
    for one in known:
        reissue(one)
        names = [name for name in names if name != one.name]
    if clash := next((name for name in names if name in taken), None):
        raise InputError(f"There is already an evaluator called {clash}.")
    shares.redeal(campaign.pk)
    return known + Evaluator.objects.bulk_create(Evaluator(campaign=campaign, name=name) for name in names)


def link(evaluator: Evaluator) -> str | None:
    return public_address("judge", evaluator.token)


def public_address(view: str, token: str | None) -> str | None:
    # Not by `reverse`, since loading the views would slow a command down.
    return token and f"{settings.SITE_URL}/{view}/{token}/"


def links_csv(campaign: Campaign) -> str:
    people = campaign.evaluators.exclude(token=None).order_by("pk")
    return "".join(write_csv(["evaluator", "url"], ([guard(person.name), link(person)] for person in people)))


def active_time_csv(campaign: Campaign) -> str:
    """What each person did, for paying them."""
    setup = protocols.named(campaign.protocol).setup
    header = ["evaluator", f"{setup.task_word}s_answered", "judgments", "active_minutes", "left_out"]
    rows = [
        [guard(one.name), one.answered, one.judged - one.reused]
        + [round(one.active_seconds / 60, 2), int(one.left_out)]
        + [getattr(one, field) for field in setup.paid_totals.values()]
        for one in campaign.evaluators.filter(home=None).order_by("pk")
        if not one.is_stand_in
    ]
    return "".join(write_csv([*header, *setup.paid_totals], rows))


def revoke(evaluator: Evaluator) -> None:
    _change_and_release(evaluator, token=None)


@transaction.atomic
def reissue(evaluator: Evaluator) -> None:
    """Replace the link. The old one stops working, and the work goes on from where it was."""
    if evaluator.token is None:
        shares.redeal(evaluator.campaign_id)
    evaluator.token = new_token()
    Evaluator.objects.filter(pk=evaluator.pk).update(token=evaluator.token)


@transaction.atomic
def change(evaluator: Evaluator, **values: Any) -> None:
    """Their name, or their quota."""
    check_quota(values.get("quota"))
    evaluator.campaign.touch()
    if values.get("name", evaluator.name) != evaluator.name and not following.gave_all(
        evaluator, values["name"]
    ):
        following.part(evaluator)
    changed = assign(evaluator, values)
    if evaluator.campaign.evaluators.filter(name=evaluator.name).exclude(pk=evaluator.pk).exists():
        raise InvalidFields({"name": "Another evaluator has this name."})
    evaluator.save(update_fields=changed & {"name"})
    if "quota" in changed:
        set_quota(evaluator, evaluator.quota)


def set_quota(evaluator: Evaluator, quota: int | None) -> None:
    _change_and_release(evaluator, quota=quota, finished=False)


@transaction.atomic
def set_left_out(evaluator: Evaluator, left_out: bool) -> None:
    """Stop or resume counting someone. Their judgments stay; their items return to the pool meanwhile."""
    campaign = evaluator.campaign
    campaign.touch()
    if evaluator.home and not left_out:
        following.release(evaluator, evaluator.home)
    was_out = evaluator.left_out
    if left_out and not was_out:
        following.part(evaluator)
    shown = evaluator.showings.filter(item__isnull=False).values_list("item", flat=True)
    judged = evaluator.judgments.values_list("item", flat=True)
    with seats.recounting_if_seated(campaign, {*shown, *judged}):
        _change_and_release(evaluator, left_out=left_out)
    if was_out and not left_out:
        following.rejoin(evaluator)
    seats.count_reused(campaign)
    following.left_out(evaluator)


@transaction.atomic
def delete(evaluator: Evaluator) -> None:
    """Remove someone who has no judgments. The tasks that they hold or skipped return to the pool."""
    evaluator.campaign.touch()  # An answer on its way is either stored by now, or will find no link.
    if evaluator.judgments.exists() or evaluator.waiting.exists() or following.given_by([evaluator]).exists():
        raise InputError(f"{evaluator} has judgments, so cannot be deleted. Leave them out instead.")
    set_left_out(evaluator, True)
    evaluator.delete()


@transaction.atomic
def erase_name(evaluator: Evaluator) -> None:
    """Also wherever their judgments are reused."""
    following.part(evaluator)
    for one in [evaluator, *following.namesakes(evaluator)]:
        if one is evaluator or not is_anonymous(one.name):
            _erase_name(one)


def _erase_name(evaluator: Evaluator) -> None:
    evaluator.campaign.touch()
    taken = set(evaluator.campaign.evaluators.values_list("name", flat=True))
    evaluator.name = next(unused_names(ERASED_NAME, taken))
    # A digest would still confirm a guessed id. A random one keeps their place under the crowd's cap.
    evaluator.participant = evaluator.participant and secrets.token_hex(32)
    evaluator.save(update_fields=["name", "participant"])


@transaction.atomic
def _change_and_release(evaluator: Evaluator, **fields: object) -> None:
    row = Evaluator.objects.filter(pk=evaluator.pk)
    shares.redeal(evaluator.campaign_id)
    seats.release(evaluator.campaign, row)
    row.update(**fields)
    evaluator.refresh_from_db()


def unused_names(stem: str, taken: set[str]) -> Iterator[str]:
    return (name for number in count(1) if (name := f"{stem} {number}") not in taken)
