"""Importing a file of judgments into a campaign: all of it or none, and nothing twice."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from assessments import protocols
from assessments.access import visible_campaigns
from assessments.bulk import insert_rows
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Key
from assessments.formats.files import File
from assessments.formats.judgments.reading import read_judgments
from assessments.formats.judgments.records import JudgmentFile
from assessments.formats.languages import UNKNOWN, parse_languages
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.names import tidy
from assessments.formats.tables.grid import shorten
from assessments.formats.test_sets.reading import Choices, Progress, Reading, read_test_set
from assessments.models import Campaign, Evaluator, Import, Segment, TestSet, Translation
from assessments.models.campaigns import PROTOCOLS
from assessments.texts.deletion import check_not_abandoned, hidden_test_set, unused_name
from assessments.texts.naming import free_name, is_taken, rename
from assessments.texts.storing import hidden_texts, reveal, stored_test_set

from .merging import Merge
from .recognising import CORRECTED_ONE_IN

TRIES = 3
AT_WORK_FOR = timedelta(minutes=5)


@dataclass
class Imported:
    campaign: Campaign
    read: int
    added: int
    repeats: int  # those of the added that are a person's second or later judgment of an item
    notes: list[str]

    @classmethod
    def by(cls, merge: Merge, found: JudgmentFile) -> "Imported":
        notes = found.notes + merge.notes
        return cls(merge.campaign, len(found.judgments), len(merge.new), merge.repeats, notes)

    def __str__(self) -> str:
        what = protocols.named(self.campaign.protocol).rows_are
        sentences = [f"Added {self.added:,} of {self.read:,} {what} to '{self.campaign.name}'."]
        if self.added < self.read:
            sentences.append(f"Already there: {self.read - self.added:,}.")
        if self.repeats:
            sentences.append(f"Repeats, which only measure self-consistency: {self.repeats:,}.")
        return " ".join(sentences + self.notes)


def import_judgments(
    campaign: Campaign | str,
    file: File,
    test_set: TestSet | None = None,
    owner: Any = None,
    languages: str = "",
    taken_as: dict[str, str] | None = None,
) -> Imported:
    """Into a campaign, or a new one of the given name. Without a test set, that has only the file's texts.

    `taken_as` is for a file whose texts made the test set: see `Reading.taken_as`.
    """
    record = Import(file_name=shorten(PurePosixPath(file.name).name, 190), owner=owner)
    if isinstance(campaign, Campaign):
        if test_set and test_set != campaign.test_set:
            raise InputError(f"'{campaign}' is a campaign on '{campaign.test_set}', not on '{test_set}'.")
        competing = campaign.compared_systems().filter(is_reference=True)
        stored = replace(stored_test_set(campaign.test_set, languages, competing), taken_as=taken_as or {})
        found = _read(file, stored, campaign.test_set, owner, campaign.protocol)
        if found.protocol != campaign.protocol:
            raise InputError(
                f"{file.name} is for the protocol {PROTOCOLS[found.protocol]}, but '{campaign}' uses "
                f"{PROTOCOLS[campaign.protocol]}. Import it into a new campaign."
            )
        return _into_existing(campaign, found, record)
    name = free_name(Campaign, campaign, owner)
    stored = replace(stored_test_set(test_set, languages), taken_as=taken_as or {})
    found = _read(file, stored, test_set, owner)
    if test_set is None and found.has_texts:
        reading = read_test_set([file], Choices(languages, normalize=False))
        done = import_with_texts(name, name, reading, owner)
        return replace(done, notes=list(dict.fromkeys(done.notes + reading.warnings)))
    if test_set is None:
        found.languages = parse_languages(languages) if languages else found.languages
    try:
        return _into_new(name, found, test_set, record)
    except IntegrityError:
        raise InputError(f"Another import took the name '{name}' meanwhile.") from None


def import_with_texts(
    name: str, campaign_name: str, reading: Reading, owner: Any, progress: Progress | None = None
) -> Imported:
    """A test set, and a campaign of the ratings that came with its texts. Both are seen, or neither."""
    with hidden_texts(name, reading.result(), owner, progress) as test_set:
        imported = import_rated(reading, test_set, owner)
        with transaction.atomic():
            rename(imported.campaign, campaign_name)
            reveal(test_set)
    return imported


def ratings_name(test_set: str, owner: Any) -> str:
    """For ratings that came with a test set. The user was not asked, so it must be a free one."""
    names = (f"{test_set[:180].strip()} ratings{f' {n}' * (n > 1)}" for n in count(1))
    return next(name for name in names if not is_taken(Campaign, tidy(name), owner))


def import_rated(reading: Reading, test_set: TestSet, owner: Any) -> Imported:
    """The ratings that came with a hidden test set, as a campaign that has yet to be named."""
    each: list[Imported] = []
    for file in reading.rated:
        into = each[0].campaign if each else unused_name()
        each.append(import_judgments(into, file, test_set, owner, taken_as=reading.taken_as(file)))
    each[0].campaign.test_set = test_set
    read, added, repeats = (
        sum(getattr(one, total) for one in each) for total in ("read", "added", "repeats")
    )
    return Imported(each[0].campaign, read, added, repeats, [note for one in each for note in one.notes])


def _read(
    file: File, stored: StoredTestSet, test_set: TestSet | None, user: Any, expected: str = ""
) -> JudgmentFile:
    """A file names systems, but since it was written a name may have come to mean other texts."""
    found = read_judgments(file, stored, expected)
    if test_set is None:
        return found
    if found.has_texts and not test_set.has_texts:
        raise InputError(
            f"'{test_set}' has no texts, so the segments of {file.name} cannot be found in it. "
            "Import the file into a new campaign without a test set: it brings its own."
        )
    reused = sorted(set(stored.name_notes) & set(stored.systems))
    if reused and _has_former_names(file, stored, found, test_set, user):
        raise InputError(
            f"{file.name} has judgments that are stored already, from before the name '{reused[0]}' passed "
            "to another system. They would count for the wrong one. Export them again, or put the present "
            "names into the file."
        )
    found.notes += [
        f"The texts or tags of '{text}' have been replaced. If these judgments are of its earlier texts, "
        "undo this import."
        for text in test_set.translations.filter(revision__gt=0, name__in=found.systems)
    ]
    return found


def _has_former_names(
    file: File, stored: StoredTestSet, found: JudgmentFile, test_set: TestSet, user: Any
) -> bool:
    """Whether, read by those, it is nearly all in a campaign already, and more so than by today's."""
    try:
        former = read_judgments(file, replace(stored, formerly=True, name_notes={}), found.protocol)
    except InputError:
        return False
    systems = dict(test_set.translations.values_list("name", "pk"))
    if not found.systems <= set(systems):
        return False
    campaigns = visible_campaigns(user) if user else Campaign.objects
    merge = protocols.named(found.protocol).merge
    for campaign in campaigns.filter(test_set=test_set, protocol=found.protocol):
        then, now = (len(merge(campaign, test_set, systems, each).new) for each in (former, found))
        if then < now and then <= len(found.judgments) // CORRECTED_ONE_IN:
            return True
    return False


def _into_new(name: str, found: JudgmentFile, test_set: TestSet | None, record: Import) -> Imported:
    """The campaign is written under a hidden test set, so that it needs no long transaction."""
    owner, record.simulated = record.owner, "simulated" in found.design
    source, target = (code or UNKNOWN for code in found.languages)
    with hidden_test_set(
        name="" if test_set else free_name(TestSet, name, owner),
        source_language=source,
        target_language=target,
        has_texts=False,
        owner=owner,
    ) as holder:
        test_set = test_set or holder
        campaign = Campaign.objects.create(
            name=unused_name(),
            test_set=holder,
            owner=owner,
            state=Campaign.State.CLOSED,
            protocol=found.protocol,
            **found.settings,
            **dict.fromkeys(found.design, True),
        )
        merge = _compare(campaign, test_set, found)
        merge.write(record)
        with transaction.atomic():
            check_not_abandoned(holder.created)
            TestSet.including_unready.filter(pk=holder.pk).update(ready=test_set is holder)
            Campaign.objects.filter(pk=campaign.pk).update(name=name, test_set=test_set)
    campaign.refresh_from_db()
    return Imported.by(merge, found)


def _into_existing(campaign: Campaign, found: JudgmentFile, record: Import) -> Imported:
    """The slow part, finding what is new, runs outside the transaction. Constraints catch a race."""
    if len(found.judgments) > limits.JUDGMENTS_WHILE_JUDGING and _would_stall_evaluators(campaign):
        raise InputError(
            f"People are judging, and would have to wait for more than {limits.JUDGMENTS_WHILE_JUDGING:,} "
            "judgments to be added. Import them into a new campaign, or when nobody is judging."
        )
    simulated_itself = campaign.simulated and not campaign.imports.filter(simulated=True).exists()
    record.simulated = "simulated" in found.design and not simulated_itself
    for _ in range(TRIES):
        try:
            merge = _merge(campaign, found, record)
        except IntegrityError:
            continue
        campaign.refresh_from_db()
        return Imported.by(merge, found)
    raise InputError("The campaign kept changing during the import. Pause it and try again.")


def _would_stall_evaluators(campaign: Campaign) -> bool:
    """A merge is one transaction. It locks the campaign, and on SQLite the whole database."""
    waiting = Evaluator.objects.all() if connection.vendor == "sqlite" else campaign.evaluators.all()
    return waiting.filter(last_seen__gt=timezone.now() - AT_WORK_FOR).exists()


def _merge(campaign: Campaign, found: JudgmentFile, record: Import) -> Merge:
    merge = _compare(campaign, campaign.test_set, found)
    with transaction.atomic():
        campaign.touch()
        merge.write(record)
        if "simulated" in found.design:
            Campaign.objects.filter(pk=campaign.pk).update(simulated=True)
    return merge


def _compare(campaign: Campaign, test_set: TestSet, found: JudgmentFile) -> Merge:
    systems = _systems(test_set, found)
    merge: Merge = protocols.named(campaign.protocol).merge(campaign, test_set, systems, found)
    return merge


def _systems(test_set: TestSet, found: JudgmentFile) -> dict[str, int]:
    """Each system's id. A test set without texts grows to hold whatever was judged."""
    if not test_set.has_texts:
        names = found.systems
        limits.check(len(names), limits.COLUMNS, "The file", "systems")
        last = max(found.judgments.column("segment"))
        with transaction.atomic():
            _remember_ids(test_set, found.new_segments)
            for name in sorted(names):
                Translation.objects.get_or_create(test_set=test_set, name=name, ready=True)
            TestSet.including_unready.filter(pk=test_set.pk, segment_count__lt=last).update(
                segment_count=last
            )
    return dict(test_set.translations.values_list("name", "pk"))


def _remember_ids(test_set: TestSet, numbers: dict[Key, int]) -> None:
    """So that a later file with these ids means the same segments."""
    wanted = {(number, *key) for key, number in numbers.items()}
    later = test_set.segments.filter(number__gte=min(numbers.values(), default=limits.SEGMENTS + 1))
    stored = set(later.values_list("number", "document", "label"))
    if stored - wanted:
        raise InputError("Another import added segments meanwhile. Import the file again.")
    rows = ((test_set.pk, "", *row) for row in sorted(wanted - stored))
    insert_rows(Segment, ["test_set", "source", "number", "document", "label"], rows)
