"""Evaluators, and the leads with whom a study is shared."""

from typing import Any

from django import forms

from assessments import access
from assessments.models import Campaign, Evaluator, TestSet
from assessments.validation import MAX_QUOTA

from .fields import PeopleField


class AddEvaluatorsForm(forms.Form):
    evaluators = PeopleField(label="New evaluators", initial="1")


class EvaluatorForm(forms.ModelForm):
    quota = forms.IntegerField(
        required=False,
        widget=forms.NumberInput({"min": 1, "max": MAX_QUOTA}),
        help_text="The most pairs that this person gets. Empty for the campaign's quota.",
    )

    class Meta:
        model = Evaluator
        fields = ["name", "quota"]


class LeadsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj}{' (admin)' if obj.is_staff else ''}{'' if obj.is_active else ' (disabled)'}"


class ShareForm(forms.Form):
    shared_with: Any = LeadsField(None, label="Leads", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, *args: Any, instance: TestSet | Campaign, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["shared_with"] = list(instance.shared_with.all())
        field: Any = self.fields["shared_with"]
        field.queryset = access.possible_colleagues(instance)
