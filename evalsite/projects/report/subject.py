"""What a report is about: a project, or one test set."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from assessments import access
from assessments.models import Campaign, TestSet
from evalsite.reports.store import LAYOUT as CAMPAIGN_LAYOUT
from metrics.runs.scores import scoring_state

from ..access import managed_projects, visible_projects
from ..matching import names_in
from ..members import choose, members_of, with_sizes
from ..models import Match, Member, Project, ReportLink

# Raise this whenever the stored figures change in shape or meaning. Others are never served.
LAYOUT = 1


class Part(NamedTuple):
    name: str
    test_set: TestSet
    campaign: Campaign | None
    names: dict[str, str]  # what each system is called in the report; one that is left out is not here


@dataclass(frozen=True)
class Subject:
    """It is read once, so make a new one for each request."""

    about: Project | TestSet
    members: list[Member]

    @classmethod
    def of_project(cls, project: Project, user: Any = None) -> "Subject":
        return cls(project, members_of(project, user))

    @classmethod
    def of_test_set(cls, test_set: TestSet, campaigns: QuerySet[Campaign]) -> "Subject":
        """The people's result is that of one of those campaigns, chosen as in a project."""
        member = Member(test_set=test_set)
        member.people = choose(with_sizes(campaigns.filter(test_set=test_set)), member)
        return cls(test_set, [member])

    @classmethod
    def visible(cls, user: Any, kind: str, pk: int) -> "Subject":
        if kind == "project":
            return cls.of_project(get_object_or_404(visible_projects(user), pk=pk), user)
        test_set = get_object_or_404(access.visible_test_sets(user), pk=pk)
        return cls.of_test_set(test_set, access.visible_campaigns(user))

    @classmethod
    def managed(cls, user: Any, kind: str, pk: int) -> "Subject":
        subject = cls.visible(user, kind, pk)
        if not subject.is_managed_by(user):
            raise Http404
        return subject

    @classmethod
    def linked(cls, link: ReportLink) -> "Subject":
        """A link passes on only what the owner may share, and not what they were given.

        An admin may share any campaign, but another lead's goes along only where the project has chosen it.
        """
        about = link.project or link.test_set
        assert about
        managed = access.managed_campaigns(about.owner) if about.owner else access.existing_campaigns()
        own = Q(owner=about.owner) | Q(owner=None) if about.owner else Q(owner=None) | Q(owner__is_staff=True)
        if isinstance(about, TestSet):
            return cls.of_test_set(about, managed.filter(own))
        test_sets = access.managed_test_sets(about.owner) if about.owner else TestSet.objects.all()
        members = members_of(about)
        kept = test_sets.in_bulk([member.test_set_id for member in members])
        passed = managed.filter(own | Q(pk__in=about.members.values("campaign")))
        judged = passed.in_bulk([member.people.pk for member in members if member.people])
        for member in members:
            member.people = judged.get(member.people.pk) if member.people else None
        return cls(about, [member for member in members if member.test_set_id in kept])

    @classmethod
    def called(cls, kind: str, pk: int, made_of: list[list[int]]) -> "Subject | None":
        """From its `call`. None if it has been deleted since."""
        about = (Project if kind == "project" else TestSet).objects.filter(pk=pk).first()
        if not isinstance(about, Project | TestSet):
            return None
        chosen = {row[0]: row[1] for row in made_of}
        campaigns = access.existing_campaigns().in_bulk(chosen.values())
        every = members_of(about) if isinstance(about, Project) else [Member(test_set=about)]
        members = [member for member in every if member.test_set_id in chosen]
        for member in members:
            member.people = campaigns.get(chosen[member.test_set_id])
        return cls(about, members)

    @property
    def kind(self) -> str:
        return "project" if isinstance(self.about, Project) else "test_set"

    @property
    def name(self) -> str:
        return self.about.name

    @property
    def url(self) -> str:
        return reverse(f"{self.kind}_report", args=[self.about.pk])

    @property
    def key(self) -> dict[str, Any]:
        """Picks its stored reports and its links."""
        return {f"{self.kind}_id": self.about.pk}

    @property
    def call(self) -> dict[str, Any]:
        """The arguments of a job."""
        return {"kind": self.kind, "pk": self.about.pk, "made_of": self._made_of}

    @property
    def _made_of(self) -> list[list[int]]:
        """Readers can differ in the test sets and the campaigns that they may see."""
        return [[member.test_set_id, member.people.pk if member.people else 0] for member in self.members]

    @property
    def links(self) -> QuerySet[ReportLink]:
        return ReportLink.objects.filter(**self.key).order_by("pk")

    def missing_from(self, other: "Subject") -> list[str]:
        """The names of its test sets and campaigns that the other lacks."""
        has = {one for member in other.members for one in (member.test_set, member.people)}
        mine = (one for member in self.members for one in (member.test_set, member.people))
        return [one.name for one in mine if one and one not in has]

    def is_managed_by(self, user: Any) -> bool:
        managed = managed_projects if self.kind == "project" else access.managed_test_sets
        return managed(user).filter(pk=self.about.pk).exists()

    @cached_property
    def parts(self) -> list[Part]:
        """Test sets that have the same name are told apart by their owners."""
        matched = names_in(self.members) if self.kind == "project" else {}
        uses = Counter(member.test_set.name for member in self.members)
        return [
            Part(
                f"{test_set.owner or ''}/{test_set}" if uses[test_set.name] > 1 else test_set.name,
                test_set,
                member.people,
                matched[member.pk] if member.pk else _own_names(test_set),
            )
            for member in self.members
            for test_set in [member.test_set]
        ]

    @cached_property
    def era(self) -> str:
        """How the stamp begins of every report that may be shown, even as out of date.

        A name that the lead has changed, or a system left out, must not be seen in an older one.
        """
        editions = [one.test_set.edition for one in self.members]
        matches = Match.objects.filter(member__in=[one.pk for one in self.members if one.pk]).order_by("pk")
        return _digest(LAYOUT, CAMPAIGN_LAYOUT, self._made_of, editions, [*matches.values_list()])

    @cached_property
    def stamp(self) -> str:
        """It takes as many queries for thirty test sets as for one."""
        test_sets, campaigns = ([row[at] for row in self._made_of] for at in range(2))
        facts = "name", "owner", "source_language", "target_language", "segment_count", "has_texts"
        states = "name", "revision", "state", "planned", "adaptive", "auto_stop", "simulated"
        return self.era + _digest(
            [*TestSet.objects.filter(pk__in=test_sets).order_by("pk").values_list(*facts)],
            [*Campaign.objects.filter(pk__in=campaigns).order_by("pk").values_list(*states)],
            scoring_state(test_sets),
        )


def _own_names(test_set: TestSet) -> dict[str, str]:
    return {name: name for name in test_set.translations.values_list("name", flat=True)}


def _digest(*values: object) -> str:
    return hashlib.sha1(repr(values).encode()).hexdigest()
