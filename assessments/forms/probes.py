"""Practice and attention checks that a lead writes."""

from typing import Any

from django import forms

from assessments import protocols
from assessments.campaigns import known_answers
from assessments.models import Campaign, Probe, Verdict

from .fields import NamesField


def _text_field(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto"})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


def _system_field(label: str) -> Any:
    return forms.ModelChoiceField(None, label=label, required=False, empty_label="My own text")


class ProbeForm(forms.Form):
    """Practice or an attention check, with the fields that the campaign's protocol has."""

    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in Probe.BY_LEAD])
    segment = forms.IntegerField(label="Segment number", min_value=0)
    system1, text1 = _system_field("Translation A"), _text_field("Own text for A")
    system2, text2 = _system_field("Translation B"), _text_field("Own text for B")
    expected = forms.TypedChoiceField(
        label="The right answer",
        coerce=int,
        initial=Verdict.SYSTEM1,
        choices=[(Verdict.SYSTEM1, "A is better"), (Verdict.TIED, "Tied"), (Verdict.SYSTEM2, "B is better")],
    )
    system, text = _system_field("Translation"), _text_field("Own text")
    lowest = forms.FloatField(label="Lowest right score", min_value=0, max_value=100, required=False)
    highest = forms.FloatField(label="Highest right score", min_value=0, max_value=100, required=False)
    spans = NamesField(label="Errors to find")
    explanation = _text_field("Explanation", "Shown after practice.")

    def __init__(self, *args: Any, campaign: Campaign, **options: Any) -> None:
        super().__init__(*args, **options)
        setup = protocols.named(campaign.protocol).setup
        wanted = [*known_answers.FIELDS[:-1], *setup.probe_fields, known_answers.FIELDS[-1]]
        self.fields = {name: self.fields[name] for name in wanted}
        for name, help_text in setup.probe_help.items():
            self.fields[name].help_text = help_text
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = campaign.test_set.translations.order_by("pk")
