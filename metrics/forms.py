from typing import Any

from django import forms

from assessments.importing.forms import JudgmentsForm
from metrics.scoring.registry import MetricInfo


class CombinationForm(forms.Form):
    name = forms.CharField(max_length=100)
    parts = forms.MultipleChoiceField(label="Mean of", widget=forms.CheckboxSelectMultiple)

    def __init__(self, metrics: dict[str, MetricInfo], data: Any = None) -> None:
        super().__init__(data, prefix="combination")
        choices = [(key, metric.label) for key, metric in metrics.items()]
        self.fields["parts"].choices = choices  # type: ignore[attr-defined]


class OutsideScoresForm(forms.Form):
    prefix = "outside"

    name = forms.CharField(max_length=100, help_text="Use a name again to add or replace systems' scores.")
    file = forms.FileField(
        help_text="What COMET or MetricX writes, a .seg.score file, or a table of system, segment and score.",
        # The chosen file stays when the form comes back with a question or an error.
        widget=forms.FileInput({"hx-preserve": True}),
    )
    better = forms.ChoiceField(
        label="A better translation scores",
        choices=[("", "Higher, or lower for MetricX"), ("higher", "Higher"), ("lower", "Lower")],
        required=False,
    )
    encoding = JudgmentsForm.base_fields["encoding"]


class TaggerFromDiskForm(forms.Form):
    language = forms.CharField(max_length=35, help_text="The code of the language that it tags, such as eu.")
    path = forms.CharField(
        max_length=1000,
        help_text="On the server: a .udpipe file, or a spaCy pipeline's folder, wheel or package name.",
    )
