"""Creating a campaign, changing its settings and widening it."""

from functools import partial
from typing import Any

from django import forms
from django.db.models import Case, When

from assessments import access, protocols
from assessments.analysis.weights import CATEGORIES, WEIGHTS
from assessments.campaigns import configuring
from assessments.errors import InputError, InvalidFields
from assessments.models import Campaign, TestSet, Translation
from assessments.models.campaigns import MOST_SIDE_BY_SIDE, PROTOCOLS, with_progress
from assessments.reuse import matching
from assessments.validation import MAX_QUOTA

from .fields import NamesField, PeopleField, WeightsField

# Counting tasks reads every segment, so for a larger test set only the chosen protocol is costed.
MOST_SEGMENTS_TO_COMPARE = 20_000
# Of earlier campaigns: how many the form offers, and how many small ones it costs before they are ticked.
MOST_OFFERED, MOST_COSTED, MOST_JUDGMENTS_TO_COST = 12, 3, 20_000
LABELS = {
    "protocol": "What evaluators are asked",
    "side_by_side": "Translations side by side",
    "categories": "Categories of error",
    "weights": "Weights of errors",
    "baseline": "Pairs",
    "sampling": "Sample by",
    "show_identical": "Show pairs whose two translations are identical",
    "adaptive": "Adaptive: ask mostly about the pairs that decide which system is best",
    "auto_stop": "Close by itself once the best system is settled",
    "language": "Language of the evaluators' pages",
    "prompt": "Above the translations, show",
    "show_context": "Let evaluators open the surrounding segments",
    "check_rate": "Attention checks (%)",
    "repeat_rate": "Planned repeats (%)",
    "quota": "Quota",
    "max_participants": "Places for a crowd",
    "completion_url": "Completion address",
}
HELP_TEXTS = {
    "side_by_side": "More make fewer tasks, and need a wider screen.",
    "categories": "Such as Style or Accuracy/Omission. Empty for MQM's. Fixed once evaluators begin.",
    "weights": "For a severity, a category or severity/category. They can change later. The usual: "
    + ", ".join(f"{name} {weight:g}" for name, weight in WEIGHTS.items())
    + ".",
    "overlap": "How many different people judge each item.",
    "seed": "The same seed draws the same sample.",
    "instructions": "Markdown. Leave empty for the standard instructions. Do not name the systems.",
    "adaptive": "Finds the winner with fewer judgments, and says less about the other ranks.",
    "check_rate": "Damaged copies of translations, hidden among the real ones. 10 suits strangers.",
    "repeat_rate": "Shown again later, with the order reversed, to measure self-consistency. 5 is enough.",
    "quota": "The most pairs or tasks for one evaluator, checks and repeats included. Empty for no limit.",
    "max_participants": "Above 0, one open link admits up to this many people, as from Prolific.",
    "completion_code": "Shown to each person who finishes.",
    "completion_url": "Each person who finishes is sent there.",
}


def _label(text: Translation) -> str:
    return f"{text} (reference)" if text.is_reference else text.name


class SettingsForm(forms.ModelForm):
    """What may change while a campaign runs."""

    reasons = NamesField(label="Reasons that evaluators can tick", help_text="One a line. Empty for none.")
    categories = NamesField(
        "\n".join([*CATEGORIES[:2], "…"]),
        label=LABELS["categories"],
        help_text=f"One a line. {HELP_TEXTS['categories']}",
    )
    weights = WeightsField(
        "major = 10\nminor/Style = 0.5",
        label=LABELS["weights"],
        help_text=f"One a line. {HELP_TEXTS['weights']}",
    )

    class Meta:
        model = Campaign
        fields = configuring.SETTINGS
        labels, help_texts = LABELS, HELP_TEXTS
        widgets = {"instructions": forms.Textarea({"rows": 4})}
        field_classes = {"completion_url": partial(forms.URLField, assume_scheme="https")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["quota"].widget.attrs.update(min=1, max=MAX_QUOTA)
        language: Any = self.fields["language"]
        language.choices = [("", "Each evaluator's browser decides"), *language.choices[1:]]
        if self.instance.pk:
            setup = protocols.named(self.instance.protocol).setup
            for name in (configuring.own_options().keys() - set(setup.options)) | setup.fixed_options(
                self.instance
            ):
                self.fields.pop(name, None)


class CampaignForm(SettingsForm):
    """A field with `protocols` is shown, and read, only while one of them is chosen."""

    protocol = forms.ChoiceField(
        choices=PROTOCOLS, required=False, widget=forms.RadioSelect, label=LABELS["protocol"]
    )
    side_by_side = forms.TypedChoiceField(
        choices=[(n, n) for n in range(1, MOST_SIDE_BY_SIDE + 1)],
        coerce=int,
        required=False,
        label=LABELS["side_by_side"],
        help_text=HELP_TEXTS["side_by_side"],
    )
    systems: Any = forms.ModelMultipleChoiceField(None, widget=forms.CheckboxSelectMultiple)
    sample_size = forms.IntegerField(
        min_value=1, required=False, help_text="Segments, the same for every system. Empty for all."
    )
    evaluators = PeopleField(initial="2")
    reuse: Any = forms.ModelMultipleChoiceField(
        Campaign.objects.none(),
        required=False,
        label="Reuse the judgments of",
        help_text="People are then asked only about what is new, and the earlier sample comes first. "
        "With no sample size, it is the sample. An evaluator with the same name is the same person.",
    )
    # `show_context` again, for the protocols that have it on by default.
    show_document = forms.BooleanField(
        initial=True, required=False, label="Let evaluators open the rest of the document"
    )

    class Meta(SettingsForm.Meta):
        fields = configuring.OPTIONS

    def __init__(self, *args: Any, test_set: TestSet, user: Any = None, **options: Any) -> None:
        super().__init__(*args, instance=Campaign(test_set=test_set, owner=user), **options)
        fields: Any = self.fields
        if user:
            fields["reuse"].queryset = access.visible_campaigns(user)
        self.offer_systems()
        fields["sampling"].choices = {
            **dict(Campaign.Sampling.choices),
            Campaign.Sampling.SEGMENTS: "At random",
        }
        fields["seed"].show_hidden_initial = False
        self.initial["reasons"] = configuring.USUAL_REASONS
        self.setups = {name: protocols.named(name).setup for name in PROTOCOLS}
        self.own = configuring.own_options()
        for name, setup in self.setups.items():
            self.own.setdefault(
                "show_document" if setup.defaults.get("show_context") else "show_context", []
            ).append(name)
        for name, names in self.own.items():
            fields[name].protocols = " ".join(names)

    def offer_systems(self) -> None:
        fields: Any = self.fields
        test_set = self.instance.test_set
        fields["systems"].queryset = fields["baseline"].queryset = test_set.contenders
        fields["systems"].label_from_instance = _label
        fields["baseline"].empty_label = "Every system against every other"
        fields["baseline"].label_from_instance = lambda system: f"Each against {_label(system)}"
        self.initial["systems"] = list(test_set.systems)

    def protocol_rows(self) -> list[tuple[Any, str]]:
        return [(radio, self.setups[radio.data["value"]].purpose) for radio in self["protocol"]]

    def earlier(self) -> list[Any]:
        """The judged campaigns in these languages: this test set's first, and of those the newest."""
        field: Any = self.fields["reuse"]
        test_set, ticked = self.instance.test_set, self["reuse"].value() or []
        same = {
            f"test_set__{name}": getattr(test_set, name) for name in ("source_language", "target_language")
        }
        judged: Any = with_progress(field.queryset.filter(test_set__has_texts=True, **same))
        found = judged.filter(judged__gt=0)
        offered: list[Any] = list(
            found.order_by(Case(When(test_set=test_set, then=0), default=1), "-pk")[:MOST_OFFERED]
        )
        for one in offered:
            one.is_ticked = str(one.pk) in ticked
        return offered

    def offers(self) -> list[tuple[Campaign, int]]:
        """The same, each with the size of its sample."""
        return [(one, len(matching.sample_of(one))) for one in self.earlier()]

    def savings(self) -> dict[int, str]:
        """For each of them, what it would spare alone, or why it cannot be used."""
        self.is_valid()
        found, costed = {}, 0
        for one in self.earlier():
            try:
                campaign, systems, size = self._plan(self.cleaned_data["protocol"])
                found[one.pk] = (
                    matching.SEQUENTIAL if campaign.is_sequential else matching.obstacle(campaign, one)
                )
                is_small = max(one.judged, campaign.test_set.segment_count) <= MOST_JUDGMENTS_TO_COST
                if not found[one.pk] and is_small and (costed := costed + 1) <= MOST_COSTED:
                    found[one.pk] = f"{configuring.saving(campaign, systems, size, [one])[0]}."
            except InvalidFields as error:
                found[one.pk] = error.problems.get("reuse", "").removeprefix(f"'{one}' cannot be reused. ")
            except InputError:
                found[one.pk] = ""
        return found

    def clean(self) -> dict[str, Any]:
        self.typed = self.cleaned_data
        protocol = self.typed.get("protocol") or self.initial["protocol"]
        for name, names in self.own.items():
            if protocol not in names:
                self.errors.pop(name, None)
        return self._values_for(protocol)

    def cost(self) -> str:
        """What the campaign will take, in words; empty while its numbers are not valid."""
        self.is_valid()
        try:
            return configuring.cost(
                *self._plan(self.cleaned_data["protocol"]),
                self.typed.get("evaluators", 0),
                self.typed.get("reuse", ()),
            )
        except InvalidFields as error:
            return error.problems.get("reuse", "")
        except InputError:
            return ""

    def workloads(self) -> dict[str, str]:
        """What each protocol would take, or why it cannot be had."""
        if self.segment_count() > MOST_SEGMENTS_TO_COMPARE:
            return {}
        self.is_valid()
        by_kind: dict[type, str] = {}  # Presets cost the same.
        for name, setup in self.setups.items():
            if type(setup) not in by_kind:
                by_kind[type(setup)] = self.workload_or_refusal(name)
        return {name: by_kind[type(setup)] for name, setup in self.setups.items()}

    def segment_count(self) -> int:
        return int(self.instance.test_set.segment_count)

    def workload(self, protocol: str) -> str:
        return configuring.workload(*self._plan(protocol))[0]

    def workload_or_refusal(self, protocol: str) -> str:
        try:
            return self.workload(protocol)
        except InvalidFields as error:
            return " ".join(error.problems.values())
        except InputError as error:
            return str(error)

    def _values_for(self, protocol: str) -> dict[str, Any]:
        values = {
            name: value for name, value in self.typed.items() if protocol in self.own.get(name, [protocol])
        }
        if not values.get("side_by_side"):
            values.pop("side_by_side", None)
        if "show_document" in values:
            values["show_context"] = values.pop("show_document")
        return values | {"protocol": protocol}

    def options_for(self, protocol: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """What is typed so far, and those of the values that are a campaign's own fields."""
        if not {"systems", "sample_size", "overlap", "baseline"} <= self.typed.keys():
            raise InputError("")
        values = self._values_for(protocol)
        options = {name: values[name] for name in configuring.OPTIONS if name in values.keys() - self.errors}
        return values, options

    def _plan(self, protocol: str) -> tuple[Campaign, Any, int | None]:
        values, options = self.options_for(protocol)
        campaign = Campaign(test_set=self.instance.test_set, owner=self.instance.owner, **options)
        return campaign, values["systems"], values["sample_size"]


class WidenForm(forms.Form):
    """More systems or more segments for a running campaign."""

    systems: Any = forms.ModelMultipleChoiceField(
        None, label="Add systems", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, campaign: Campaign, **options: Any) -> None:
        super().__init__(*args, **options)
        self.size = len(campaign.sample())
        systems: Any = self.fields["systems"]
        systems.queryset = configuring.outsiders(campaign)
        systems.label_from_instance = _label
        self.fields["sample_size"] = forms.IntegerField(
            initial=self.size,
            min_value=self.size,
            max_value=campaign.test_set.segment_count,
            help_text="A larger sample keeps every segment that it has now.",
        )
