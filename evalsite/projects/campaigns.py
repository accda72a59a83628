"""The same campaign on each test set of a project, and the links of all its campaigns."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import transaction

from assessments.campaigns import configuring, evaluators
from assessments.errors import InputError, InvalidFields
from assessments.formats.languages import same_language
from assessments.formats.tables.grid import shorten
from assessments.formats.tables.writing import guard, write_csv
from assessments.judging import crowd
from assessments.models import Campaign, Evaluator, TestSet, Translation
from assessments.models.campaigns import new_seed

from .matching import key, names_in
from .members import members_of
from .models import Member, Project

People = Sequence[str] | int


class Plan(NamedTuple):
    """What differs from one test set to the next."""

    member: Member
    systems: list[Translation]
    baseline: Translation | None
    sample_size: int | None
    reuse: list[Campaign]


def contenders(project: Project) -> dict[int, dict[str, Translation]]:
    """By member's id, its systems and references under the project's names."""
    members = members_of(project)
    names = names_in(members)
    by_test_set = {member.test_set_id: member.pk for member in members}
    found: dict[int, dict[str, Translation]] = {member.pk: {} for member in members}
    for text in Translation.objects.filter(test_set__in=by_test_set).order_by("is_reference", "pk"):
        if name := names[pk := by_test_set[text.test_set_id]].get(text.name):
            found[pk][name] = text
    return found


def plans_for(
    project: Project,
    members: Sequence[Member],
    systems: Collection[str] | None = None,
    baseline: str | None = None,
    sample_size: int | None = None,
    reuse: Collection[Campaign] = (),
) -> list[Plan]:
    """Each takes those of the systems that it has, and all its segments if the sample is larger."""
    if not members:
        raise InputError("There is no test set with texts to show evaluators.")
    every = contenders(project)
    known = dict.fromkeys(name for own in every.values() for name in own)
    if unknown := [name for name in systems or () if key(name) not in map(key, known)]:
        listed = shorten(", ".join(known), 600)
        raise InvalidFields({"systems": f"No test set has '{unknown[0]}'. They have: {listed}."})
    plans = []
    for member in members:
        test_set, own = member.test_set, every[member.pk]
        chosen = [text for text in own.values() if not text.is_reference]
        if systems is not None:
            chosen = [text for name in systems if (text := _called(name, own))]
        against = _called(baseline, own) if baseline else None
        if baseline and against is None:
            raise InvalidFields({"baseline": f"'{test_set}' does not have '{baseline}'."})
        earlier = [one for one in reuse if _serves(one.test_set, test_set, members)]
        size = sample_size and min(sample_size, test_set.segment_count)
        plans.append(Plan(member, chosen, against, size, earlier))
    if unused := [one for one in reuse if not any(one in plan.reuse for plan in plans)]:
        raise InvalidFields({"reuse": f"No test set is in the languages of '{unused[0]}'."})
    return plans


def _called(name: str, own: Mapping[str, Translation]) -> Translation | None:
    return own.get(name) or next((text for called, text in own.items() if key(called) == key(name)), None)


def _serves(earlier: TestSet, test_set: TestSet, members: Sequence[Member]) -> bool:
    if any(member.test_set == earlier for member in members):
        return earlier == test_set
    return all(map(same_language, earlier.languages, test_set.languages))


@transaction.atomic
def start(
    project: Project, people: Mapping[Member, People], name: str, owner: Any = None, **options: Any
) -> list[Campaign]:
    """On each of these members, with its own evaluators: all or none. They belong to the project's owner."""
    differing = {field: options.pop(field) for field in Plan._fields if field in options}
    if not differing.get("reuse"):
        options.setdefault("seed", new_seed())  # Pairs that share a source then share a sample.
    uses = Counter(member.test_set.languages for member in people)
    started = []
    for member, *values in plans_for(project, list(people), **differing):
        test_set = member.test_set
        own: dict[str, Any] = dict(zip(Plan._fields[1:], values, strict=True))
        label = str(test_set.languages) if uses[test_set.languages] == 1 else test_set.name
        own |= {"name": name.strip() and f"{name.strip()} {label}", "evaluators": people[member]}
        with about(test_set):
            started.append(configuring.create(test_set, owner or project.owner, **own, **options))
    return started


@contextmanager
def about(test_set: TestSet) -> Iterator[None]:
    """Says which test set a refusal is about."""
    try:
        yield
    except InvalidFields as error:
        raise InvalidFields(
            {field: f"{test_set}: {text}" for field, text in error.problems.items()}
        ) from None
    except InputError as error:
        raise InputError(f"{test_set}: {error}", error.command_hint) from None


def running(members: Sequence[Member]) -> list[Campaign]:
    return [one for member in members for one in member.campaigns if one.state != Campaign.State.CLOSED]


def links_csv(members: Sequence[Member]) -> str:
    """Of the campaigns that are not closed. An open link has no evaluator."""
    links: dict[int, list[tuple[str, str | None]]] = {campaign.pk: [] for campaign in running(members)}
    for person in Evaluator.objects.filter(campaign__in=links).exclude(token=None).order_by("pk"):
        links[person.campaign_id].append((person.name, evaluators.link(person)))
    rows = (
        [guard(one.test_set.name), str(one.test_set.languages), guard(one.name), guard(name), link]
        for one in running(members)
        for name, link in [*links[one.pk], ("", crowd.link(one))]
        if link
    )
    return "".join(write_csv(["test_set", "languages", "campaign", "evaluator", "url"], rows))
