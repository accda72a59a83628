"""What a report is about: a project, or one test set."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from assessments import access
from assessments.models import Campaign, TestSet
from evalsite.reports.store import LAYOUT as CAMPAIGN_LAYOUT
from metrics.runs.scores import scoring_state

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
    def of_project(cls, project: Project) -> "Subject":
        members = project.members.filter(test_set__ready=True).select_related("test_set", "campaign")
        return cls(project, list(members))

    @classmethod
    def of_test_set(cls, test_set: TestSet, campaigns: QuerySet[Campaign]) -> "Subject":
        """The people's result is that of one of those campaigns, if it has any."""
        own = campaigns.filter(test_set=test_set).annotate(given=Sum("evaluators__judged", default=0))
        return cls(test_set, [Member(test_set=test_set, campaign=own.order_by("given", "pk").last())])

    @classmethod
    def visible(cls, user: Any, kind: str, pk: int) -> "Subject":
        if kind == "project":
            return cls.of_project(
                get_object_or_404(access.owned_or_given(Project.objects.all(), user), pk=pk)
            )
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
        """A test set's link shows no campaign but its owner's."""
        if link.test_set:
            return cls.of_test_set(
                link.test_set, access.existing_campaigns().filter(owner=link.test_set.owner)
            )
        assert link.project
        return cls.of_project(link.project)

    @classmethod
    def called(
        cls, project_id: int | None = None, test_set_id: int | None = None, campaign_id: int | None = None
    ) -> "Subject | None":
        """From its `call`. None if it has been deleted since."""
        if project_id:
            return next(map(cls.of_project, Project.objects.filter(pk=project_id)), None)
        test_set = TestSet.objects.filter(pk=test_set_id or 0).first()
        return cls.of_test_set(test_set, Campaign.objects.filter(pk=campaign_id or 0)) if test_set else None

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
        return (
            self.key if self.kind == "project" else {**self.key, "campaign_id": self.members[0].campaign_id}
        )

    @property
    def links(self) -> QuerySet[ReportLink]:
        return ReportLink.objects.filter(**self.key).order_by("pk")

    def is_managed_by(self, user: Any) -> bool:
        return bool(user.is_staff or user.pk == self.about.owner_id)

    @cached_property
    def parts(self) -> list[Part]:
        """Test sets that have the same name are told apart by their owners."""
        uses = Counter(member.test_set.name for member in self.members)
        return [
            Part(
                f"{test_set.owner or ''}/{test_set}" if uses[test_set.name] > 1 else test_set.name,
                test_set,
                member.campaign,
                _names(member),
            )
            for member in self.members
            for test_set in [member.test_set]
        ]

    @cached_property
    def era(self) -> str:
        """How the stamp begins of every report that may be shown, even as out of date."""
        made_of = [(one.test_set_id, one.test_set.edition, one.campaign_id) for one in self.members]
        return _digest(LAYOUT, CAMPAIGN_LAYOUT, made_of)

    @cached_property
    def stamp(self) -> str:
        """It takes as many queries for thirty test sets as for one."""
        test_sets, campaigns = (
            [one.test_set_id for one in self.members],
            [one.campaign_id or 0 for one in self.members],
        )
        facts = "name", "owner", "source_language", "target_language", "segment_count", "has_texts"
        states = "name", "revision", "state", "planned", "adaptive", "auto_stop", "simulated"
        matches = Match.objects.filter(member__in=[one.pk for one in self.members if one.pk])
        return self.era + _digest(
            [*TestSet.objects.filter(pk__in=test_sets).order_by("pk").values_list(*facts)],
            [*Campaign.objects.filter(pk__in=campaigns).order_by("pk").values_list(*states)],
            [*matches.order_by("pk").values_list()],
            scoring_state(test_sets),
        )


def _names(member: Member) -> dict[str, str]:
    matched = dict(member.matches.values_list("system__name", "name")) if member.pk else {}
    own = member.test_set.systems.values_list("name", flat=True)
    return {system: name for system in own if (name := matched.get(system, system))}


def _digest(*values: object) -> str:
    return hashlib.sha1(repr(values).encode()).hexdigest()
