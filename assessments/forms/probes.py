from typing import Any

from django import forms

from assessments.models import Campaign, Probe, Verdict


class ProbeForm(forms.ModelForm):
    """A practice pair or an attention check. Each side is a system's translation, or the lead's own text."""

    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in Probe.BY_LEAD])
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
        fields: Any = self.fields
        fields["system1"].queryset = fields["system2"].queryset = campaign.test_set.translations.order_by(
            "pk"
        )
