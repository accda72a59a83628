"""The forms of a project's pages."""

from typing import Any

from django import forms

from assessments import access, protocols
from assessments.campaigns import configuring
from assessments.errors import InputError, InvalidFields
from assessments.forms.campaigns import MOST_COSTED, CampaignForm
from assessments.forms.fields import PeopleField
from assessments.models import Campaign
from assessments.words import count

from . import campaigns
from .models import Member, Project


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class TestSetsForm(forms.Form):
    test_sets: Any = forms.ModelMultipleChoiceField(None, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, user: Any, project: Project | None = None) -> None:
        super().__init__(data)
        field: Any = self.fields["test_sets"]
        offered = access.visible_test_sets((project and project.owner) or user)
        if project:
            offered = offered.exclude(pk__in=project.members.values("test_set"))
        field.queryset = offered.select_related("owner").order_by("name", "pk")
        field.label_from_instance = lambda one: (
            f"{one} ({one.languages})" + (f", by {one.owner}" if one.owner not in (None, user) else "")
        )


class NewProjectForm(TestSetsForm, NameForm):
    field_order = ["name"]


class CampaignsForm(CampaignForm):
    """Systems go by the project's names, and each test set has its own evaluators."""

    systems = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, help_text="Each test set takes those that it has."
    )
    baseline = forms.ChoiceField(label="Pairs", required=False)
    evaluators = None  # type: ignore[assignment]

    class Meta(CampaignForm.Meta):
        fields = [name for name in configuring.OPTIONS if name != "baseline"]

    def __init__(self, data: Any, project: Project, members: list[Member], user: Any, **options: Any) -> None:
        self.project, self.members = project, members
        super().__init__(data, test_set=members[0].test_set, user=project.owner or user, **options)
        self.fields["name"].help_text = "Each campaign is named so, followed by its languages."
        self.fields["sample_size"].help_text = "Segments of each test set. Empty for all."
        for member in members:
            self.fields[f"on_{member.pk}"] = forms.BooleanField(required=False, initial=True)
            self.fields[f"evaluators_{member.pk}"] = people = PeopleField(initial="2")
            people.help_text = ""
            people.widget.attrs.update({"rows": 3, "aria-label": f"Evaluators of {member.test_set}"})

    def offer_systems(self) -> None:
        every = campaigns.contenders(self.project)
        own = [every[member.pk] for member in self.members]
        texts = sorted((each for one in own for each in one.items()), key=lambda each: each[1].is_reference)
        labels = {name: f"{name} (reference)" if text.is_reference else name for name, text in texts}
        counts = {name: sum(name in one for one in own) for name in labels}
        fields: Any = self.fields
        fields["systems"].choices = {
            name: label if counts[name] == len(own) else f"{label}, in {counts[name]} of {len(own)}"
            for name, label in labels.items()
        }
        against = {name: f"Each against {label}" for name, label in labels.items()}
        fields["baseline"].choices = {"": "Every system against every other", **against}
        self.initial["systems"] = [name for name, text in texts if not text.is_reference]

    def rows(self) -> list[tuple[Member, Any, Any]]:
        return [(one, self[f"on_{one.pk}"], self[f"evaluators_{one.pk}"]) for one in self.members]

    def earlier(self) -> list[Any]:
        """Each test set's newest judged campaigns."""
        ticked = self["reuse"].value() or []
        judged: list[list[Any]] = [
            [c for c in member.campaigns if vars(c)["judged"]] for member in self.members
        ]
        offered = [campaign for own in judged for campaign in own[:MOST_COSTED]]
        for one in offered:
            one.is_ticked = str(one.pk) in ticked
        return offered

    def savings(self) -> dict[int, str]:
        """Those of the ticked ones are in each test set's cost."""
        return {}

    def people(self) -> dict[Member, campaigns.People]:
        ticked = [member for member in self.members if self.typed.get(f"on_{member.pk}")]
        if not ticked:
            raise InputError("Tick at least one test set.")
        return {member: self.typed.get(f"evaluators_{member.pk}", 0) for member in ticked}

    def start(self) -> list[Campaign]:
        own = ("on_", "evaluators_")
        values = {name: value for name, value in self.cleaned_data.items() if not name.startswith(own)}
        try:
            return campaigns.start(self.project, self.people(), **values)
        except InvalidFields as error:
            if "evaluators" in error.problems:
                raise InputError(error.problems["evaluators"]) from None
            raise

    def costs(self) -> dict[int, str]:
        """By member's id, in words."""
        self.is_valid()
        found = {member.pk: "" for member in self.members}
        try:
            for campaign, plan in self._plans(self.cleaned_data["protocol"]):
                people = self.people()[plan.member]
                cost = configuring.cost(campaign, plan.systems, plan.sample_size, people, plan.reuse)
                found[plan.member.pk] = cost
        except InputError:
            pass  # The total says why.
        return found

    def cost(self) -> str:
        self.is_valid()
        return self.workload_or_refusal(self.cleaned_data["protocol"])

    def segment_count(self) -> int:
        return sum(member.test_set.segment_count for member in self.members)

    def workload(self, protocol: str) -> str:
        total, plans = 0, self._plans(protocol)
        for campaign, plan in plans:
            with campaigns.about(campaign.test_set):
                if plan.reuse:
                    total += configuring.saving(campaign, plan.systems, plan.sample_size, plan.reuse)[1]
                else:
                    total += configuring.workload(campaign, plan.systems, plan.sample_size)[1]
        asked, first = protocols.named(protocol), plans[0][0]
        first.planned = total  # A campaign without a plan counts what was imported.
        is_reusing = any(plan.reuse for _, plan in plans)
        unit = asked.rows_are.removesuffix("s") if is_reusing else asked.setup.judgment_word(first)
        return f"At most {count(total, unit)} in {count(len(plans), 'campaign')}."

    def _plans(self, protocol: str) -> list[tuple[Campaign, campaigns.Plan]]:
        values, options = self.options_for(protocol)
        baseline = options.pop("baseline", None)
        plans = campaigns.plans_for(
            self.project,
            list(self.people()),
            values["systems"],
            baseline,
            values["sample_size"],
            values.get("reuse", ()),
        )
        owner = self.instance.owner
        return [
            (Campaign(test_set=plan.member.test_set, owner=owner, baseline=plan.baseline, **options), plan)
            for plan in plans
        ]
