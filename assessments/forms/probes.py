from typing import Any

from django import forms

from assessments.models import Campaign, Line, Probe, Verdict
from assessments.texts.identical import are_identical

from .base import Form

MAX_PROBES = 200
MAX_TEXT = 100_000


class ProbeForm(Form, forms.ModelForm):
    """A practice pair or an attention check. Each side is a system's translation, or the lead's own text."""

    kind = forms.ChoiceField(
        choices=[(kind.value, kind.label) for kind in Probe.BY_LEAD],
    )
    system1: Any = forms.ModelChoiceField(
        None, label="Translation A", required=False, empty_label="My own text"
    )
    system2: Any = forms.ModelChoiceField(
        None, label="Translation B", required=False, empty_label="My own text"
    )
    expected = forms.TypedChoiceField(
        label="The right answer",
        coerce=int,
        choices=[(Verdict.SYSTEM1, "A is better"), (Verdict.TIED, "Tied"), (Verdict.SYSTEM2, "B is better")],
    )

    class Meta:
        model = Probe
        fields = ["kind", "segment", "text1", "text2", "expected", "explanation"]
        labels = {"segment": "Segment number", "text1": "Own text for A", "text2": "Own text for B"}
        help_texts = {"explanation": "Shown after a practice pair. Sides are random, so quote the words."}
        widgets = dict.fromkeys(["text1", "text2", "explanation"], forms.Textarea({"rows": 2, "dir": "auto"}))

    def __init__(self, *args: Any, campaign: Campaign, **options: Any) -> None:
        options["instance"] = Probe(campaign=campaign, kind=Probe.Kind.PRACTICE)
        super().__init__(*args, **options)
        self.campaign = campaign
        fields: Any = self.fields
        fields["system1"].queryset = fields["system2"].queryset = campaign.test_set.translations.order_by(
            "pk"
        )

    def clean_segment(self) -> int:
        number: int = self.cleaned_data["segment"]
        if not self.campaign.test_set.segments.filter(number=number).exists():
            raise forms.ValidationError(f"The test set has no segment {number}.")
        references = Line.objects.filter(translation__in=self.campaign.shown_references(), number=number)
        if self.campaign.prompt == Campaign.Prompt.REFERENCE and not references.exclude(text="").exists():
            raise forms.ValidationError("This segment has no reference to show.")
        return number

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if self.campaign.probes.filter(kind__in=Probe.BY_LEAD).count() >= MAX_PROBES:
            raise forms.ValidationError(f"A campaign can have at most {MAX_PROBES} such pairs.")
        for side in "12":
            system, text = data[f"system{side}"], data[f"text{side}"]
            if bool(system) == bool(text):
                self.add_error(f"text{side}", "Choose a translation or write a text, one of the two.")
            elif len(text) > MAX_TEXT:
                self.add_error(f"text{side}", f"Keep it under {MAX_TEXT:,} characters.")
            elif system:
                data[f"text{side}"] = system.lines.get(number=data["segment"]).text
        if (
            not self.errors
            and are_identical(data["text1"], data["text2"])
            and data["expected"] != Verdict.TIED
        ):
            self.add_error("expected", "The two texts are identical, so neither is better.")
        return data
