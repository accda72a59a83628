from typing import Any

from django import forms

from assessments.uploads.forms import JudgmentsForm
from metrics.learned.runs import Quote
from metrics.scoring.registry import MetricInfo


class CombinationForm(forms.Form):
    name = forms.CharField(max_length=100)
    parts = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick two or more metrics."}
    )

    def __init__(self, metrics: dict[str, MetricInfo], data: Any = None) -> None:
        super().__init__(data, prefix="combination")
        choices = [(key, metric.label) for key, metric in metrics.items()]
        self.fields["parts"].choices = choices  # type: ignore[attr-defined]
        for key, label in choices:
            widget = forms.NumberInput({"aria-label": f"Weight of {label}", "placeholder": 1})
            self.fields[f"weight-{key}"] = forms.FloatField(required=False, widget=widget)

    def rows(self) -> list[tuple[Any, forms.BoundField]]:
        """Each metric's checkbox and weight."""
        return [(box, self[f"weight-{box.data['value']}"]) for box in self["parts"]]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        weights = [data.get(f"weight-{key}") for key in data.get("parts", [])]
        return data | {"weights": [1 if weight is None else weight for weight in weights]}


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


class StartForm(forms.Form):
    cap = forms.IntegerField(
        label="Cap on calls", min_value=1, required=False, help_text="To try it on a random sample first."
    )

    def __init__(self, quote: Quote, data: Any = None) -> None:
        super().__init__(data, initial={"cap": quote.cap})
        if quote.cap:
            self.fields["cap"].required = True
            self.fields["cap"].help_text = (
                f"It never makes more. Any beyond {quote.calls:,} only repeat calls that failed. "
                "With fewer, it scores a random sample, and you can go on later."
            )


class TaggerFromDiskForm(forms.Form):
    language = forms.CharField(max_length=35, help_text="The code of the language that it tags, such as eu.")
    path = forms.CharField(
        max_length=1000,
        help_text="On the server: a .udpipe file, or a spaCy pipeline's folder, wheel or package name.",
    )
