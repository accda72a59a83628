"""Creating a campaign, and changing one that runs."""

import math
from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.db import IntegrityError, transaction
from django.template.defaultfilters import pluralize
from django.utils.translation import gettext_noop

from assessments.campaigns import evaluators, plans, seats, shares
from assessments.errors import InputError
from assessments.judging import crowd
from assessments.models import Campaign, TestSet, Translation
from assessments.texts.naming import is_taken

from .base import Form, NamesField, PeopleField, QuotaField

MAX_REASONS = 20
USUAL_REASONS = [
    gettext_noop("meaning"),
    gettext_noop("grammar"),
    gettext_noop("terminology"),
    gettext_noop("style"),
]
LABELS = {
    "baseline": "Pairs",
    "sampling": "Sample by",
    "show_identical": "Show pairs whose two translations are identical",
    "adaptive": "Adaptive: ask mostly about the pairs that decide which system is best",
    "auto_stop": "Close by itself once the best system is settled",
    "language": "Language of the evaluators' pages",
    "prompt": "Above the translations, show",
    "show_context": "Let evaluators open the surrounding segments",
    "check_rate": "Attention checks (% of pairs)",
    "repeat_rate": "Planned repeats (% of pairs)",
    "quota": "Quota",
    "max_participants": "Places for a crowd",
    "completion_url": "Completion address",
}
HELP_TEXTS = {
    "overlap": "How many different people judge each item.",
    "seed": "The same seed draws the same sample.",
    "instructions": "Markdown. Leave empty for the standard instructions. Do not name the systems.",
    "adaptive": "Finds the winner with fewer judgments, and says less about the other ranks.",
    "check_rate": "Hidden pairs of a translation and a damaged copy. 10 suits strangers.",
    "repeat_rate": "Pairs shown again later, sides swapped, to measure self-consistency. 5 is enough.",
    "quota": "The most pairs that one evaluator gets, checks and repeats included. Empty for no limit.",
    "max_participants": "Above 0, one open link admits up to this many people, as from Prolific.",
    "completion_code": "Shown to each person who finishes.",
    "completion_url": "Each person who finishes is sent there.",
}


def _label(text: Translation) -> str:
    return f"{text} (reference)" if text.is_reference else text.name


class SettingsForm(Form, forms.ModelForm):
    """What may change while a campaign runs."""

    reasons = NamesField(
        label="Reasons that evaluators can tick",
        help_text="One a line. Empty for none.",
        initial=USUAL_REASONS,
    )
    quota = QuotaField(help_text=HELP_TEXTS["quota"])
    completion_url = forms.URLField(
        label=LABELS["completion_url"],
        help_text=HELP_TEXTS["completion_url"],
        required=False,
        max_length=500,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"])],
    )

    class Meta:
        model = Campaign
        fields = [
            *("name", "instructions", "language", "show_context", "reasons"),
            *("check_rate", "repeat_rate", "quota", "max_participants", "completion_code", "completion_url"),
        ]
        labels, help_texts = LABELS, HELP_TEXTS
        widgets = {"instructions": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, user: Any = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.user = user
        language: Any = self.fields["language"]
        language.choices = [("", "Each evaluator's browser decides"), *language.choices[1:]]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        owner = self.instance.owner
        # Of what the user cannot see, only the owner's own names stand in the way, as they must.
        owned = Campaign.objects.filter(name=name, owner=owner)
        taken = is_taken(Campaign, name, self.user or owner) or owned.exists()
        if taken and name != self.instance.name:  # Another owner may have chosen the same since.
            raise forms.ValidationError(f"There is already a campaign named '{name}'.")
        return name

    def clean_reasons(self) -> list[str]:
        reasons: list[str] = self.cleaned_data["reasons"]
        if len(reasons) > MAX_REASONS:
            raise forms.ValidationError(f"Offer at most {MAX_REASONS} reasons.")
        return reasons

    @transaction.atomic
    def save(self, commit: bool = True) -> Campaign:
        campaign: Campaign = self.instance
        try:
            # Only these fields, since verdicts change the row's counters meanwhile.
            campaign.save(update_fields=self.Meta.fields if campaign.pk else None)
        except IntegrityError:
            raise InputError(f"There is already a campaign named '{campaign.name}'.") from None
        campaign.touch()
        if {"check_rate", "repeat_rate", "max_participants"} & set(self.changed_data):
            shares.redeal(campaign.pk)
        if "quota" in self.changed_data:
            shares.recall(campaign)
            seats.release(campaign, campaign.evaluators.filter(quota=None))
        if "max_participants" in self.changed_data and not campaign.open_token:
            crowd.set_link(campaign, enabled=campaign.max_participants > 0)
        return campaign


class CampaignForm(SettingsForm):
    systems: Any = forms.ModelMultipleChoiceField(None, widget=forms.CheckboxSelectMultiple)
    sample_size = forms.IntegerField(
        min_value=1, required=False, help_text="Segments, the same for every pair. Empty for all."
    )
    evaluators = PeopleField(initial="2")

    class Meta(SettingsForm.Meta):
        fields = [
            *SettingsForm.Meta.fields,
            *("baseline", "sampling", "seed", "overlap", "show_identical", "prompt", "adaptive", "auto_stop"),
        ]

    def __init__(self, *args: Any, test_set: TestSet, owner: Any = None, **options: Any) -> None:
        super().__init__(*args, instance=Campaign(test_set=test_set, owner=owner), **options)
        self.test_set = test_set
        fields: Any = self.fields
        fields["systems"].queryset = fields["baseline"].queryset = test_set.contenders
        fields["systems"].label_from_instance = _label
        fields["baseline"].empty_label = "Every system against every other"
        fields["baseline"].label_from_instance = lambda system: f"Each against {_label(system)}"
        fields["seed"].show_hidden_initial = False
        self.initial.update(systems=list(test_set.systems), reasons=USUAL_REASONS)

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if not self.test_set.has_texts:
            raise forms.ValidationError("This test set has no texts, so there is nothing to show evaluators.")
        if "systems" in data:
            data["systems"] = {*data["systems"], *filter(None, [data.get("baseline")])}
            if len(data["systems"]) < 2:
                self.add_error("systems", "A campaign needs at least two systems.")
        if (data.get("sample_size") or 0) > self.test_set.segment_count:
            self.add_error("sample_size", f"The test set has only {self.test_set.segment_count:,} segments.")
        if data.get("prompt", "source") != Campaign.Prompt.SOURCE and not self.test_set.references.exists():
            self.add_error("prompt", "This test set has no reference.")
        if data.get("baseline") and (data.get("adaptive") or data.get("auto_stop")):
            self.add_error("baseline", "Finding the best system needs every system against every other.")
        return data

    def cost(self) -> str:
        """What the campaign will take, in words; empty while its numbers are not valid."""
        self.is_valid()
        data = self.cleaned_data
        if not {"systems", "sample_size", "overlap", "baseline"} <= data.keys():
            return ""
        systems, overlap = len(data["systems"]), data["overlap"]
        pairs = systems - 1 if data["baseline"] else systems * (systems - 1) // 2
        segments = data["sample_size"] or self.test_set.segment_count
        total = pairs * segments * overlap
        cost = f"{pairs:,} pair{pluralize(pairs)} × {segments:,} segment{pluralize(segments)} × {overlap} = "
        cost += f"{'at most ' if data.get('adaptive') else ''}{total:,} judgment{pluralize(total)}"
        people = data.get("evaluators", 0)
        people = (people if isinstance(people, int) else len(people)) + data.get("max_participants", 0)
        real_percent = 100 - data.get("check_rate", 0) - data.get("repeat_rate", 0)
        needed = overlap
        if data.get("quota") and not data.get("adaptive"):
            needed = max(overlap, math.ceil(total * 100 / (real_percent * data["quota"])))
        if people < needed:
            return f"{cost}. That needs at least {needed:,} evaluator{pluralize(needed)}."
        return f"{cost}, about {-(-total // people):,} for each evaluator."

    @transaction.atomic
    def save(self, commit: bool = True) -> Campaign:
        campaign = super().save()
        plans.widen(campaign, self.cleaned_data["systems"], self.cleaned_data["sample_size"])
        evaluators.add(campaign, self.cleaned_data["evaluators"])
        campaign.refresh_from_db()
        return campaign


class WidenForm(Form, forms.Form):
    """More systems or more segments for a running campaign."""

    systems: Any = forms.ModelMultipleChoiceField(
        None, label="Add systems", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, campaign: Campaign, **options: Any) -> None:
        super().__init__(*args, **options)
        self.campaign, self.size = campaign, len(campaign.sample())
        systems: Any = self.fields["systems"]
        systems.queryset = campaign.test_set.contenders.exclude(pk__in=campaign.systems.all())
        systems.label_from_instance = _label
        self.fields["sample_size"] = forms.IntegerField(
            initial=self.size,
            min_value=self.size,
            max_value=campaign.test_set.segment_count,
            help_text="A larger sample keeps every segment that it has now.",
        )

    def save(self) -> None:
        if not self.size:
            raise InputError("This campaign was imported, so it has no sample to widen.")
        plans.widen(self.campaign, self.cleaned_data["systems"], self.cleaned_data["sample_size"])
